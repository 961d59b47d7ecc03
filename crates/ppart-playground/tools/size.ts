// `npm run size`: prints the bytes of the built site, with each file compressed alone at the highest level.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { site } from "./site.ts";

const files = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((file) => file.includes("."));

function sizes(pattern: RegExp): Record<string, number> {
  const contents = files.filter((file) => pattern.test(file)).map((file) => readFileSync(join(site, file)));
  const total = (pack: (bytes: Buffer) => Buffer): number =>
    contents.reduce((sum, bytes) => sum + pack(bytes).length, 0);
  return {
    plain: total((bytes) => bytes),
    gzip: total((bytes) => gzipSync(bytes, { level: 9 })),
    brotli: total((bytes) => brotliCompressSync(bytes)),
  };
}

console.table({ module: sizes(/\.wasm$/), page: sizes(/\.(html|css|js|svg)$/), pictures: sizes(/\.png$/) });
