// The text editor, and the checks that follow each edit.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap } from "@codemirror/view";
import { find } from "../dom.ts";
import { oneAtATime } from "../latest.ts";
import { reasonOf } from "../notice.ts";
import type { Checked, LanguageApi, Problem, Source } from "../protocol.ts";
import { Interruption, type Remote } from "../remote.ts";
import { assist } from "./assist.ts";
import { highlights, setHighlights } from "./highlight.ts";
import { look } from "./look.ts";
import { showProblems } from "./problems.ts";

/** Milliseconds without typing before the text is checked, so that a half-typed word is not underlined. */
const CHECK_DELAY = 250;

interface Listeners {
  onEdit(text: string): void;
  /** It is called only if the source is still the editor's. */
  onCheck(source: Source, checked: Checked): void;
}

export class Editor {
  readonly #language: Remote<LanguageApi>;
  readonly #listeners: Listeners;
  readonly #extensions: Extension;
  readonly #view: EditorView;
  /** A new object for each version, so an answer is stale unless its source is this very one. */
  #source: Source = { text: "", isFlat: false };
  #checkTimer: number | undefined;

  constructor(language: Remote<LanguageApi>, listeners: Listeners) {
    this.#language = language;
    this.#listeners = listeners;
    this.#extensions = [
      keymap.of([...closeBracketsKeymap, ...historyKeymap, { key: "Tab", run: acceptCompletion }, indentWithTab]),
      look("Text"),
      history(),
      highlightActiveLine(),
      bracketMatching(),
      closeBrackets(),
      indentUnit.of("    "),
      EditorState.languageData.of(() => [
        { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "{", '"'] } },
      ]),
      highlights,
      assist(language, (state) => ({ text: state.doc.toString(), isFlat: this.#source.isFlat })),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.#change({ ...this.#source, text: state.doc.toString() }, CHECK_DELAY);
        listeners.onEdit(this.#source.text);
      }),
    ];
    this.#view = new EditorView({ parent: find("#source", HTMLElement), extensions: this.#extensions });
  }

  /** Starts on another text, with no history to undo. */
  open({ text, isFlat }: Source): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    showProblems(this.#view, []);
    // CodeMirror has made every line break an LF.
    this.#change({ text: this.#view.state.doc.toString(), isFlat }, 0);
  }

  setFlat(isFlat: boolean): void {
    this.#change({ ...this.#source, isFlat }, 0);
  }

  async format(): Promise<void> {
    const source = this.#source;
    const text = await this.#language.call("format", source);
    if (source !== this.#source || text === source.text) return;
    const { doc, selection } = this.#view.state;
    const formatted = this.#view.state.toText(text);
    const line = formatted.line(Math.min(doc.lineAt(selection.main.head).number, formatted.lines));
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: formatted }, selection: { anchor: line.to } });
  }

  #change(source: Source, checkDelay: number): void {
    this.#source = source;
    this.#language.interruptIfSlow();
    void this.#highlight();
    clearTimeout(this.#checkTimer);
    this.#checkTimer = window.setTimeout(this.#check, checkDelay);
  }

  readonly #highlight = oneAtATime(async () => {
    const source = this.#source;
    // The check reports a worker that fails.
    const numbers = await this.#language.call("highlight", source).catch(() => undefined);
    if (numbers && source === this.#source) this.#view.dispatch({ effects: setHighlights.of(numbers) });
  });

  readonly #check = oneAtATime(async () => {
    const source = this.#source;
    try {
      const checked = await this.#language.call("check", source);
      if (source !== this.#source) return;
      showProblems(this.#view, checked.problems);
      this.#listeners.onCheck(source, checked);
    } catch (error) {
      if (error instanceof Interruption || source !== this.#source) return;
      const message = "the text could not be checked";
      const problem: Problem = { range: [0, 0], isError: true, code: "", message, help: reasonOf(error), fixes: [] };
      showProblems(this.#view, [problem]);
    }
  });
}
