// The playhead and its controls.

import { find, onClick } from "../dom.ts";

/** The most seconds that one frame moves on by. An effect that cannot keep up plays slowly, and skips nothing. */
const LONGEST_STEP = 0.1;

export class Timeline {
  readonly #slider = find("#time", HTMLInputElement);
  readonly #clock = find("#clock", HTMLElement);
  readonly #speed = find("#speed", HTMLSelectElement);
  readonly #button = onClick("#play", () => this.#setPlaying(!this.#isPlaying));
  #isPlaying = false;
  #time = 0;
  #length = 10;
  #hasJumped = true;

  constructor() {
    this.#slider.oninput = () => {
      this.#setPlaying(false);
      this.#time = this.#slider.valueAsNumber;
      this.jump();
      this.#show();
    };
  }

  get time(): number {
    return this.#time;
  }

  get isPlaying(): boolean {
    return this.#isPlaying;
  }

  /** Goes back to the start and plays. For a user who has asked for less motion, it waits half a second in. */
  restart(): void {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#setPlaying(!isStill);
    this.#time = isStill ? 0.5 : 0;
    this.jump();
    this.#show();
  }

  setLength(length: number): void {
    this.#length = length;
    this.#slider.max = String(length);
    if (this.#time > length) {
      this.#time = length;
      this.jump();
    }
    this.#show();
  }

  /** Has the next frame worked out from the start, and not from the last. */
  jump(): void {
    this.#hasJumped = true;
  }

  /** Lets some real seconds pass, and returns whether the frame at the new time is a jump. */
  tick(seconds: number): boolean {
    if (this.#isPlaying && !this.#hasJumped) {
      this.#time += Math.min(seconds, LONGEST_STEP) * Number(this.#speed.value);
      if (this.#time > this.#length) {
        this.#time = 0;
        this.jump();
      }
      this.#show();
    }
    const hasJumped = this.#hasJumped;
    this.#hasJumped = false;
    return hasJumped;
  }

  #setPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    this.#button.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  }

  #show(): void {
    const length = this.#length.toFixed(2);
    this.#slider.valueAsNumber = this.#time;
    this.#clock.textContent = `${this.#time.toFixed(2).padStart(length.length)} / ${length} s`;
  }
}
