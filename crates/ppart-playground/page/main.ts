// Joins the parts of the page.

import { find, onClick } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import { Tabs } from "./editor/tabs.ts";
import { Gallery } from "./gallery.ts";
import { download } from "./keeping/download.ts";
import { type Draft, lastOpen, OpenDraft } from "./keeping/drafts.ts";
import { safeName, type TextFile } from "./keeping/file.ts";
import { fileInLink, linkTo } from "./keeping/link.ts";
import { attempt, dismissNotice, showNotice } from "./notice.ts";
import { Preview } from "./preview/preview.ts";
import type { LanguageApi, StageApi } from "./protocol.ts";
import { Remote } from "./remote.ts";

const FIRST_EXAMPLE = "campfire";
const UNTITLED: TextFile = { name: "untitled", text: "", isFlat: false };

// `compileStreaming` would need a server that knows the type of a `.wasm`.
const module = fetch("ppart.wasm").then(async (response) => {
  if (!response.ok) throw new Error(`the server answered ${response.status} for ppart.wasm`);
  return WebAssembly.compile(await response.arrayBuffer());
});
const language = new Remote<LanguageApi>("workers/language.js", module);
const preview = new Preview(new Remote<StageApi>("workers/stage.js", module));
const tabs = new Tabs(language);
const gallery = new Gallery(language, (draft) => {
  dismissNotice();
  open(draft);
});
const editor = new Editor(language, {
  onEdit(text) {
    change({ text });
    preview.edit(file());
  },
  onCheck(source, { isEffect, problems }) {
    flatButton.hidden = isEffect;
    if (!problems.some((problem) => problem.isError)) tabs.setSource(source);
  },
});
const nameField = find("#name", HTMLInputElement);
const linkField = find("#link", HTMLInputElement);

/** There is none until the first text is known, or the user types. */
let current: OpenDraft | undefined;

function file(): TextFile {
  return current?.file ?? UNTITLED;
}

function open(draft: Draft): void {
  if (current?.isUnsaved && !confirm("This browser has not stored your text. Open another, and lose it?")) return;
  current = new OpenDraft(draft);
  nameField.value = draft.file.name;
  flatButton.setAttribute("aria-pressed", String(draft.file.isFlat));
  tabs.setSource(undefined);
  editor.open(draft.file);
  preview.open(draft.file);
}

function change(change: Partial<TextFile>): void {
  if (!current) {
    current = new OpenDraft({ file: UNTITLED });
    preview.open(UNTITLED);
  }
  current.change(change);
  if (current.isUnsaved) showNotice("This browser will not store your text. Download it, or delete some drafts.");
}

/** Opens what the address names, and takes that off the address so that a reload keeps later edits. */
async function openAddress(): Promise<void> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const example = fields.get("gallery");
  if (example === null && !fields.has("text")) return;
  await attempt("The link cannot be opened", async () => {
    open({ file: example === null ? await fileInLink(fields) : await gallery.example(example) });
    dismissNotice();
  });
  history.replaceState(null, "", location.pathname + location.search);
}

nameField.onchange = () => {
  nameField.value = safeName(nameField.value);
  change({ name: nameField.value });
};
const flatButton = onClick("#flat", () => {
  const isFlat = !file().isFlat;
  flatButton.setAttribute("aria-pressed", String(isFlat));
  change({ isFlat });
  editor.setFlat(isFlat);
  preview.edit(file());
});
onClick("#format", () => attempt("It cannot be formatted", () => editor.format()));
onClick("#download", () => download(file(), language));
onClick("#share", () =>
  attempt("It cannot be shared", async () => {
    linkField.value = await linkTo(file());
    copyButton.textContent = "Copy";
    find("#sharing", HTMLDialogElement).showModal();
  }),
);
linkField.onfocus = () => linkField.select();
const copyButton = onClick("#copy", async () => {
  try {
    await navigator.clipboard.writeText(linkField.value);
    copyButton.textContent = "Copied";
  } catch {
    copyButton.textContent = "Copy it by hand";
    linkField.focus();
  }
});
addEventListener("hashchange", openAddress);
addEventListener("beforeunload", (event) => {
  if (current?.isUnsaved) event.preventDefault();
});

// The gallery is fetched before any text can keep the worker busy.
const listed = attempt("The playground cannot start", async () => void (await gallery.list()));
await openAddress();
const last = current ? undefined : lastOpen();
if (last) open(last);
await listed;
if (!current) {
  await attempt("The playground cannot start", async () => open({ file: await gallery.example(FIRST_EXAMPLE) }));
}
