// Completion and hover.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { LanguageApi, Source } from "../protocol.ts";
import type { Remote } from "../remote.ts";
import { markdown } from "./markdown.ts";

/** CodeMirror's icon for each `ppart_ide::CompletionKind`. */
const ICONS: Record<string, string> = {
  Key: "property",
  Keyword: "keyword",
  Choice: "enum",
  Declared: "variable",
  Input: "constant",
  Function: "function",
  Part: "property",
  Block: "class",
  Tag: "class",
};

/** A worker that fails gives no help here. The check that follows each edit is what reports it. */
export function assist(language: Remote<LanguageApi>, sourceOf: (state: EditorState) => Source): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\w.@["/]$/)) return null;
    const found = await language.call("complete", sourceOf(context.state), context.pos).catch(() => null);
    if (!found) return null;
    const options = found.items.map(({ label, text, kind, detail, markdown: about }) => ({
      label,
      apply: text,
      type: ICONS[kind] ?? "text",
      detail: detail ?? undefined,
      info: about ? () => markdown(about) : undefined,
    }));
    return { from: found.range[0], to: found.range[1], options, validFor: /^\w+$/ };
  }

  async function hover(view: EditorView, offset: number, side: number): Promise<Tooltip | null> {
    const under = Math.max(side < 0 ? offset - 1 : offset, 0);
    const found = await language.call("hover", sourceOf(view.state), under).catch(() => null);
    return found && { pos: found.range[0], end: found.range[1], create: () => ({ dom: markdown(found.markdown) }) };
  }

  return [autocompletion({ override: [complete] }), hoverTooltip(hover, { hideOnChange: true })];
}
