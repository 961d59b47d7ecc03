// A text with its name.

import type { Source } from "../protocol.ts";

export interface TextFile extends Source {
  /** It has no extension, and is safe in a file's name. */
  name: string;
}

export function safeName(name: string): string {
  return name.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 40) || "untitled";
}

export function isSame(first: TextFile, second: TextFile): boolean {
  return first.text === second.text && first.name === second.name && first.isFlat === second.isFlat;
}
