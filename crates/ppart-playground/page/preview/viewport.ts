// The picture, and the words and buttons that lie over it.

import { find, onClick } from "../dom.ts";
import { inline } from "../editor/markdown.ts";
import { shortened } from "../editor/problems.ts";
import type { Cue, Drawn } from "../protocol.ts";
import { Gestures } from "./gestures.ts";

export class Viewport {
  readonly #canvas = find("canvas", HTMLCanvasElement);
  readonly #context = this.#canvas.getContext("bitmaprenderer");
  readonly #counts = find("#counts", HTMLElement);
  readonly #status = find("#status", HTMLElement);
  readonly #words = find("#status span", HTMLElement);
  readonly #retry: HTMLButtonElement;
  readonly #grid = onClick("#grid", () => this.#grid.setAttribute("aria-pressed", String(!this.#hasGrid)));
  readonly #gestures = new Gestures(this.#canvas);
  #message: string | undefined;

  constructor(onFit: () => void, onRetry: () => void) {
    const fit = (): void => {
      this.#gestures.reset();
      onFit();
    };
    onClick("#fit", fit);
    this.#canvas.ondblclick = fit;
    this.#retry = onClick("#status button", onRetry);
  }

  get #hasGrid(): boolean {
    return this.#grid.getAttribute("aria-pressed") === "true";
  }

  /** The part of a cue that says how the effect is seen. */
  get view(): Omit<Cue, "time" | "isJump"> {
    return {
      size: [this.#canvas.clientWidth, this.#canvas.clientHeight],
      pixelRatio: devicePixelRatio,
      orbit: this.#gestures.orbit,
      hasGrid: this.#hasGrid,
    };
  }

  /** Returns whether that is a change. */
  setFlat(isFlat: boolean): boolean {
    if (isFlat === this.#gestures.isFlat) return false;
    this.#gestures.isFlat = isFlat;
    this.#gestures.reset();
    this.#grid.hidden = isFlat;
    return true;
  }

  show({ picture, live, leftOut, halvings }: Drawn): void {
    if (this.#canvas.width !== picture.width) this.#canvas.width = picture.width;
    if (this.#canvas.height !== picture.height) this.#canvas.height = picture.height;
    this.#context?.transferFromImageBitmap(picture);
    const facts = [`${live.toLocaleString("en")} particle${live === 1 ? "" : "s"}`];
    if (halvings > 0) facts.push(`1/${2 ** halvings} resolution`);
    if (leftOut > 0) facts.push(`${leftOut.toLocaleString("en")} too costly to draw`);
    this.#counts.textContent = facts.join(" · ");
  }

  clear(): void {
    this.#context?.transferFromImageBitmap(null);
    this.#counts.textContent = "";
    this.#gestures.reset();
  }

  say(message: string, canRetry: boolean): void {
    this.#retry.hidden = !canRetry;
    if (message === this.#message) return;
    this.#message = message;
    this.#status.hidden = message === "";
    this.#words.replaceChildren(...inline(shortened(message)));
  }
}
