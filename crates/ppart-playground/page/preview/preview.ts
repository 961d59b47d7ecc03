// Keeps the stage's worker playing the last good text, one request at a time.

import { find } from "../dom.ts";
import { reasonOf } from "../notice.ts";
import type { Source, StageApi, Summary } from "../protocol.ts";
import { Interruption, Refusal, type Remote, Unavailable } from "../remote.ts";
import { Params } from "./params.ts";
import { isQuarantined, quarantine, release } from "./quarantine.ts";
import { Timeline } from "./timeline.ts";
import { Viewport } from "./viewport.ts";

/** Milliseconds without typing before the text is compiled. */
const EDIT_DELAY = 150;

export class Preview {
  readonly #stage: Remote<StageApi>;
  readonly #section = find("#preview", HTMLElement);
  readonly #timeline = new Timeline();
  readonly #params = new Params();
  readonly #viewport = new Viewport(
    () => {
      this.#wantsFit = true;
    },
    () => this.#request(this.#held, 0),
  );

  /** A source that the worker has yet to be given, and the earliest time to do that. */
  #next: { source: Source; due: number } | undefined;
  /** What the worker is compiling. */
  #loading: Source | undefined;
  /** What the worker plays. */
  #loaded: Source | undefined;
  /** The last source that drew a frame, which a new worker goes back to. */
  #good: Source | undefined;
  /** A source that stalled or crashed, and that plays again only if the user says so. */
  #held: Source | undefined;
  /** Why the editor's text is not playing, and why the params or the frame were refused. */
  #textFault = "";
  #paramFault = "";
  #frameFault = "";

  /** It rises when another text is opened, and answers about the one before are then dropped. */
  #opening = 0;
  #isBusy = false;
  #wantsFit = true;
  /** The worker is new, or has seen nothing to aim the camera at. */
  #hasNoAim = true;
  /** The time and the view of the picture, as JSON. */
  #shown = "";
  #lastStep = 0;

  constructor(stage: Remote<StageApi>) {
    this.#stage = stage;
    // Leaving while a text loads at an ordinary pace says nothing against it.
    addEventListener("pagehide", () => {
      const source = this.#loading ?? this.#loaded;
      if (source && !stage.isSlow) release(source.text);
    });
  }

  /** Starts on another text, with nothing kept from the last. */
  open(source: Source): void {
    if (this.#opening++ === 0) requestAnimationFrame(this.#tick);
    this.#loaded = this.#good = this.#next = undefined;
    this.#textFault = this.#paramFault = this.#frameFault = "";
    this.#wantsFit = true;
    this.#stage.interruptIfSlow();
    this.#viewport.clear();
    this.#params.declare([]);
    this.#timeline.restart();
    if (isQuarantined(source.text)) {
      this.#held = source;
      this.#textFault = "This text stalled the preview last time, so it has not been started.";
    } else {
      this.#request(source, 0);
    }
  }

  edit(source: Source): void {
    this.#request(source, EDIT_DELAY);
  }

  #request(source: Source | undefined, delay: number): void {
    this.#next = source && { source, due: performance.now() + delay };
    this.#held = undefined;
  }

  readonly #tick = (now: number): void => {
    requestAnimationFrame(this.#tick);
    if (this.#next) this.#stage.interruptIfSlow();
    const step = this.#isBusy ? undefined : this.#nextStep(now);
    if (step) void this.#run(step);

    this.#section.setAttribute("aria-busy", String(this.#isBusy || this.#next !== undefined));
    const fault = this.#textFault || this.#paramFault || this.#frameFault;
    const waiting = this.#isBusy && !this.#good ? "Loading…" : "";
    const slow = this.#stage.isSlow ? "This is taking a long time. An edit will interrupt it." : "";
    this.#viewport.say(slow || fault || waiting, this.#held !== undefined);
  };

  #nextStep(now: number): (() => Promise<void>) | undefined {
    const next = this.#next;
    const good = this.#good;
    const seconds = (now - this.#lastStep) / 1000;
    this.#lastStep = now;
    if (next && next.due <= now) {
      this.#next = undefined;
      return () => this.#load(next.source);
    }
    if (!this.#loaded) return good && (() => this.#load(good));

    const isJump = this.#timeline.tick(seconds);
    const picture = JSON.stringify([this.#timeline.time, this.#viewport.view]);
    if (!isJump && picture === this.#shown && !this.#wantsFit && !this.#params.hasChanged) return undefined;
    this.#shown = picture;
    return () => this.#draw(isJump);
  }

  async #run(step: () => Promise<void>): Promise<void> {
    const [opening, loaded] = [this.#opening, this.#loaded];
    this.#isBusy = true;
    try {
      await step();
    } catch (error) {
      if (opening === this.#opening) this.#fail(error, this.#loading ?? loaded);
    }
    this.#loading = undefined;
    this.#isBusy = false;
  }

  async #load(source: Source): Promise<void> {
    const opening = this.#opening;
    this.#loading = source;
    if (source !== this.#good) quarantine(source.text);
    let summary: Summary;
    try {
      summary = await this.#stage.call("load", source);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      release(source.text);
      if (opening === this.#opening) this.#refuse(source, error.message);
      return;
    }
    if (opening !== this.#opening) return release(source.text);
    // Going back to the last good source does not clear the fault in the editor's.
    if (source !== this.#good) this.#textFault = "";
    this.#loaded = source;
    this.#paramFault = "";
    this.#params.declare(summary.params);
    this.#timeline.setLength(summary.length);
    this.#timeline.jump();
    if (this.#viewport.setFlat(summary.isFlat) || this.#hasNoAim) this.#wantsFit = true;
  }

  async #draw(isJump: boolean): Promise<void> {
    const source = this.#loaded;
    // While it is paused, a param's effect on particles that have been born shows only if they are born again.
    const replays = this.#params.hasChanged && !this.#timeline.isPlaying;
    const cue = { time: this.#timeline.time, isJump: isJump || replays, ...this.#viewport.view };
    if (this.#params.hasChanged) await this.#sendParams();
    if (this.#wantsFit) {
      this.#wantsFit = false;
      this.#hasNoAim = !(await this.#stage.call("fit"));
    }
    const drawn = await this.#stage.call("draw", cue);
    if (source && source !== this.#good) release(source.text);
    if (source !== this.#loaded) return drawn.picture.close();
    this.#good = source;
    this.#frameFault = "";
    this.#viewport.show(drawn);
  }

  async #sendParams(): Promise<void> {
    try {
      this.#timeline.setLength((await this.#stage.call("setParams", this.#params.take())).length);
      this.#paramFault = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#paramFault = `The params were not set: ${error.message}.`;
    }
  }

  #refuse(source: Source, reason: string): void {
    if (source === this.#good) this.#good = undefined;
    this.#textFault = this.#good
      ? `Showing the last good effect. ${capitalised(reason)}.`
      : `This cannot play: ${reason}.`;
  }

  #fail(error: unknown, source: Source | undefined): void {
    if (error instanceof Refusal) {
      this.#frameFault = `This frame cannot be shown: ${error.message}.`;
      return;
    }
    this.#loaded = undefined;
    this.#hasNoAim = true;
    if (error instanceof Interruption || !source) return;
    if (error instanceof Unavailable) {
      release(source.text);
      this.#good = undefined;
      this.#textFault = `There is no preview: ${error.message}.`;
      return;
    }
    quarantine(source.text);
    if (source === this.#good) this.#good = undefined;
    if (!this.#next) this.#held = source;
    this.#textFault = `The preview was stopped: ${reasonOf(error)}.${this.#good ? " Showing the last good effect." : ""}`;
  }
}

function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
