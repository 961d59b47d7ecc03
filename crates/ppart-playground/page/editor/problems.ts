// Shows errors and warnings: underlined in the text, and as a list under it.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { find, make } from "../dom.ts";
import type { Fix, Problem } from "../protocol.ts";
import { inline } from "./markdown.ts";

/** A message may quote the text, at any length. */
const LONGEST_MESSAGE = 400;

const list = find("#problems", HTMLElement);

export function shortened(message: string): string {
  return message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message;
}

function explain({ message, help }: Problem): (Node | string)[] {
  return [...inline(shortened(message)), help && ": ", make("span", { className: "help" }, ...inline(shortened(help)))];
}

/** The problems must be those of the view's present text. */
export function showProblems(view: EditorView, problems: Problem[]): void {
  const checked = view.state.doc;

  function apply({ edits }: Fix): void {
    // After an edit its places are wrong, and the next check is on its way.
    if (view.state.doc !== checked) return;
    view.dispatch({ changes: edits.map(({ range: [from, to], text }) => ({ from, to, insert: text })) });
  }

  function select([anchor]: Problem["range"]): void {
    find('[role="tab"][value="source"]', HTMLElement).click();
    view.dispatch({ selection: { anchor: Math.min(anchor, view.state.doc.length) }, scrollIntoView: true });
    view.focus();
  }

  const diagnostics = problems.map(
    (problem): Diagnostic => ({
      from: problem.range[0],
      to: problem.range[1],
      severity: problem.isError ? "error" : "warning",
      source: problem.code,
      message: problem.message,
      renderMessage: () => make("span", {}, ...explain(problem)),
      actions: problem.fixes.map((fix) => ({ name: shortened(fix.title), apply: () => apply(fix) })),
    }),
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));

  const rows = problems.map((problem) => {
    const line = `Line ${checked.lineAt(problem.range[0]).number}`;
    const fixes = problem.fixes.map((fix) =>
      make("button", { onclick: () => apply(fix) }, ...inline(shortened(fix.title))),
    );
    const place = make("button", { onclick: () => select(problem.range) }, line);
    return make("li", { className: problem.isError ? "error" : "warning" }, place, ...explain(problem), ...fixes);
  });
  list.replaceChildren(...rows);
}
