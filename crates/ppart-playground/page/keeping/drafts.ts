// Keeps what the user types. An opened text becomes a draft at its first edit, and only the user deletes a draft.

import { isSame, safeName, type TextFile } from "./file.ts";
import { keys, read, write } from "./storage.ts";

/** In `localStorage`, each draft has a key that starts with this. */
const DRAFT = "ppart-draft-";
/** In `sessionStorage`: what this tab has open, edited or not. */
const OPEN = "ppart-open";

export interface Draft {
  file: TextFile;
  /** It has none until it is edited. */
  key?: string;
  /** When it was last edited, in milliseconds since 1970. */
  time?: number;
}

/** Other pages on the same host share the storage, so nothing in it is trusted. */
function parse(json: string | undefined): Draft | undefined {
  try {
    const { file, key, time } = JSON.parse(json ?? "");
    if (typeof file.text !== "string") return undefined;
    return {
      file: { name: safeName(file.name), text: file.text, isFlat: file.isFlat === true },
      key: typeof key === "string" && key.startsWith(DRAFT) ? key : undefined,
      time: Number(time) || 0,
    };
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function allDrafts(): Draft[] {
  const stored = keys("localStorage").filter((key) => key.startsWith(DRAFT));
  const drafts = stored.flatMap((key) => parse(read("localStorage", key)) ?? []);
  return drafts.sort((first, second) => (second.time ?? 0) - (first.time ?? 0));
}

export function deleteDraft({ key }: Draft): void {
  if (key) write("localStorage", key, undefined);
}

/** What this tab had open before a reload, or else the latest draft. */
export function lastOpen(): Draft | undefined {
  return parse(read("sessionStorage", OPEN)) ?? allDrafts()[0];
}

export class OpenDraft {
  #draft: Draft;
  /** The version that is in `localStorage` under the draft's key, unless another tab has changed it since. */
  #stored: TextFile;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#stored = draft.file;
    write("sessionStorage", OPEN, JSON.stringify(draft));
  }

  get file(): TextFile {
    return this.#draft.file;
  }

  /** Whether the user has typed something that the browser would not store. */
  get isUnsaved(): boolean {
    return this.#stored !== this.#draft.file;
  }

  change(change: Partial<TextFile>): void {
    const key = this.#ownKey() ?? `${DRAFT}${Date.now()}-${Math.random().toString(36).slice(2)}`;
    this.#draft = { file: { ...this.file, ...change }, key, time: Date.now() };
    const json = JSON.stringify(this.#draft);
    // An older version must not be left there for a reload to open.
    if (!write("sessionStorage", OPEN, json)) write("sessionStorage", OPEN, undefined);
    if (write("localStorage", key, json)) this.#stored = this.file;
  }

  /** The draft's key, unless another tab has written there. Then the two versions go on as two drafts. */
  #ownKey(): string | undefined {
    const { key } = this.#draft;
    const found = key === undefined ? undefined : parse(read("localStorage", key));
    return !found || isSame(found.file, this.#stored) ? key : undefined;
  }
}
