// Builds the static site, and serves it.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

const crate = fileURLToPath(new URL("..", import.meta.url));
export const repository = resolve(crate, "../..");
const work = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "playground");
const generated = join(crate, "generated");
export const site = join(work, "site");

const TARGET = "wasm32-unknown-unknown";
/** The memory of each worker. An allocation past it fails, where it would otherwise take the tab down. */
const MEMORY_BYTES = 512 << 20;
/** The parser recurses as deep as brackets may nest. */
const STACK_BYTES = 4 << 20;

function cargo(command: string, ...rest: string[]): void {
  const env = { ...process.env };
  if (env.PPART_CROSS_RUST) {
    env.RUSTC = join(env.PPART_CROSS_RUST, "bin/rustc");
    // conda-forge's rustc looks for a C compiler of conda's own.
    env.CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER = "cc";
  }
  const options = ["--locked", "--config", "profile.toml", "--target-dir", work];
  try {
    execFileSync("cargo", [command, ...options, ...rest], { cwd: crate, env, stdio: "inherit" });
  } catch {
    console.error(`cargo failed. If it lacks the target, run: rustup target add ${TARGET}`);
    process.exit(1);
  }
}

function buildModule(): void {
  const link = [`--max-memory=${MEMORY_BYTES}`, `-zstack-size=${STACK_BYTES}`].map((flag) => `-Clink-arg=${flag}`);
  cargo("rustc", "-p", "ppart-playground", "--profile", "playground", "--target", TARGET, "--", ...link);
  const module = join(work, TARGET, "playground/ppart_playground.wasm");
  cargo("run", "-p", "ppart-playground-bindgen", "--profile", "bindgen", "--", module, generated);
}

export async function buildPage(): Promise<void> {
  rmSync(site, { recursive: true, force: true });
  mkdirSync(join(site, "pictures"), { recursive: true });
  await esbuild.build({
    absWorkingDir: join(crate, "page"),
    entryPoints: ["index.html", "icon.svg", "style.css", "main.ts", "workers/language.ts", "workers/stage.ts"],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  copyFileSync(join(generated, "ppart_playground_bg.wasm"), join(site, "ppart.wasm"));
  for (const file of readdirSync(join(repository, "examples/gallery")).filter((file) => file.endsWith(".peffect"))) {
    const picture = `${basename(file, ".peffect")}.png`;
    copyFileSync(join(repository, "book/src/pictures", picture), join(site, "pictures", picture));
  }
}

export async function build(): Promise<void> {
  buildModule();
  await buildPage();
}

/** Serves the site to this computer alone. Without a port, it takes the first free one from 8000 on. */
export async function serve(port?: number): Promise<{ url: string; close: () => Promise<void> }> {
  const context = await esbuild.context({});
  const served = await context.serve({ servedir: site, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, close: () => context.dispose() };
}
