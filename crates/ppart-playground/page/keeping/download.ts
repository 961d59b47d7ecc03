// Saves the text as a file. If it names files of the gallery, it is saved with them in a zip, so that it plays elsewhere.

import { strToU8, zipSync } from "fflate";
import { make } from "../dom.ts";
import { reasonOf, showNotice } from "../notice.ts";
import type { LanguageApi } from "../protocol.ts";
import type { Remote } from "../remote.ts";
import type { TextFile } from "./file.ts";

function save(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  // Some browsers read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

export async function download(file: TextFile, language: Remote<LanguageApi>): Promise<void> {
  try {
    const { isEffect, files } = await language.call("check", file);
    const named = new Map<string, Uint8Array>();
    for (const name of files) {
      const bytes = await language.call("galleryFile", name);
      if (bytes) named.set(name, bytes);
    }
    const extension = isEffect ? "peffect" : "ppart";
    if (named.size === 0) return save(`${file.name}.${extension}`, file.text);
    const own = `${file.name}${named.has(`${file.name}.${extension}`) ? "_2" : ""}.${extension}`;
    save(`${file.name}.zip`, new Uint8Array(zipSync(Object.fromEntries(named.set(own, strToU8(file.text))))));
  } catch (error) {
    save(`${file.name}.txt`, file.text);
    showNotice(`Only the text was saved, since its kind and its files are not known: ${reasonOf(error)}.`);
  }
}
