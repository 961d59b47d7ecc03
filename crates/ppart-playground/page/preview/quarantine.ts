// Keeps a text that has stalled or crashed the preview from playing by itself after a reload.
//
// A text is noted before it plays, and the note is removed once it has drawn a frame. A tab that dies leaves it behind.

import { read, write } from "../keeping/storage.ts";

const KEY = "ppart-quarantine";

export function isQuarantined(text: string): boolean {
  return read("localStorage", KEY) === text;
}

export function quarantine(text: string): void {
  write("localStorage", KEY, text);
}

export function release(text: string): void {
  if (isQuarantined(text)) write("localStorage", KEY, undefined);
}
