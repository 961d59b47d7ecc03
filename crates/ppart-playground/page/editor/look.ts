// What the editor and the listings share: a theme, line numbers and search.

import { defaultKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

const theme = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-content": { padding: "8px 0" },
    ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
    ".cm-gutters": { border: "none", backgroundColor: "var(--well)", color: "#5c6374" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px" },
    ".cm-activeLine": { backgroundColor: "#ffffff08" },
    "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "#2f4468" },
    ".cm-selectionMatch": { backgroundColor: "#ffffff18" },
    ".cm-panels, .cm-tooltip": { backgroundColor: "var(--raised)", color: "var(--text)" },
    ".cm-tooltip": { border: "1px solid var(--line)", borderRadius: "6px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxWidth: "min(420px, 90vw)" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "#3a4a6b" },
    ".cm-tooltip.cm-completionInfo": { padding: "0" },
    ".cm-completionDetail": { color: "var(--dim)", fontStyle: "normal" },
    ".cm-diagnostic": { maxWidth: "min(460px, 86vw)" },
  },
  { dark: true },
);

export function look(label: string): Extension {
  return [
    theme,
    lineNumbers(),
    drawSelection(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}
