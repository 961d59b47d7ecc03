// Shows the compiler's explanations. Their only marks are fenced blocks, backticks around code, and list items.

import { make } from "../dom.ts";

/** A line, with what is between backticks as code. */
export function inline(text: string): (Node | string)[] {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? make("code", {}, piece) : piece));
}

export function markdown(text: string): HTMLElement {
  const blocks = text.split(/^```.*$/m).flatMap((piece, index): HTMLElement[] => {
    if (index % 2 === 1) return [make("pre", {}, piece.trim())];
    const paragraphs = piece.split("\n\n").filter((paragraph) => paragraph.trim() !== "");
    return paragraphs.map((paragraph) => make("p", {}, ...inline(paragraph.trim().replace(/^- /gm, "• "))));
  });
  return make("div", { className: "markdown" }, ...blocks);
}
