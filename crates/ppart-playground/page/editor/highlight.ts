// Colours the text as the compiler's lexer says. Until its answer comes, the old colours move with the edits.

import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** The class of each `ppart_ide::Highlight`, in that enum's order. */
const MARKS = ["key", "keyword", "built-in", "name", "literal", "text", "block", "comment", "sign"].map((name) =>
  Decoration.mark({ class: name }),
);

export const setHighlights = StateEffect.define<Uint32Array>();

function decorate(numbers: Uint32Array): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (let index = 0; index < numbers.length; index += 3) {
    const [from = 0, to = 0, kind = 0] = numbers.subarray(index, index + 3);
    const mark = MARKS[kind];
    if (mark && from < to) builder.add(from, to, mark);
  }
  return builder.finish();
}

export const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const fresh = transaction.effects.find((effect) => effect.is(setHighlights));
    return fresh ? decorate(fresh.value) : old.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
