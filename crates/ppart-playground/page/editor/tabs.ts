// The tabs over the editor, and the listings that they show in its place.

import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { find, make } from "../dom.ts";
import { oneAtATime } from "../latest.ts";
import { reasonOf } from "../notice.ts";
import type { LanguageApi, ListingForm, Source } from "../protocol.ts";
import type { Remote } from "../remote.ts";
import { look } from "./look.ts";

/** One pattern serves all three listings. Each group's name is a class of the style sheet. */
const TOKENS = new MatchDecorator({
  regexp:
    /(?<comment>\/\/.*|\/\*.*?\*\/)|(?<block>^\w[\w ]*:$|@\w+)|(?<keyword>\b(?:fn|let|var|const|struct|if|else|for|loop|return)\b)|(?<literal>(?<![\w%])\d[\w.]*)|(?<key>\b\w+(?=\()|(?<== )[a-z_]{2,}\b)/g,
  decoration: ({ groups = {} }) => Decoration.mark({ class: Object.keys(groups).find((name) => groups[name]) }),
});

const colours = ViewPlugin.define(
  (view) => ({
    marks: TOKENS.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = TOKENS.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export class Tabs {
  readonly #language: Remote<LanguageApi>;
  readonly #panel = find("#listing", HTMLElement);
  readonly #emitters = find("#emitter", HTMLSelectElement);
  readonly #view = new EditorView({
    parent: this.#panel,
    extensions: [look("Compiled code"), colours, EditorState.readOnly.of(true), EditorView.editable.of(false)],
  });
  #tab: ListingForm | "source" = "source";
  /** The last one that had no errors. */
  #source: Source | undefined;

  constructor(language: Remote<LanguageApi>) {
    this.#language = language;
    this.#emitters.onchange = this.#refresh;
    const tabs = document.querySelectorAll<HTMLButtonElement>('[role="tab"]');
    for (const tab of tabs) {
      tab.onclick = () => {
        for (const other of tabs) other.setAttribute("aria-selected", String(other === tab));
        this.#select(tab.value as ListingForm | "source");
      };
    }
  }

  setSource(source: Source | undefined): void {
    this.#source = source;
    void this.#refresh();
  }

  #select(tab: ListingForm | "source"): void {
    this.#tab = tab;
    find("#source", HTMLElement).hidden = tab !== "source";
    find("#format", HTMLElement).hidden = tab !== "source";
    this.#panel.hidden = tab === "source";
    this.#emitters.hidden = true;
    this.#show("");
    void this.#refresh();
  }

  readonly #refresh = oneAtATime(async () => {
    const [tab, source] = [this.#tab, this.#source];
    if (tab === "source") return;
    if (!source) return this.#show("// There is a listing once the text has no errors.");
    try {
      const { emitters, emitter, text } = await this.#language.call("listing", source, tab, this.#emitters.value);
      if (tab !== this.#tab) return;
      this.#emitters.replaceChildren(...emitters.map((name) => make("option", { value: name }, name)));
      this.#emitters.value = emitter;
      this.#emitters.hidden = emitters.length < 2;
      this.#show(text);
    } catch (error) {
      this.#show(`// There is no listing: ${reasonOf(error)}.`);
    }
  });

  #show(text: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }
}
