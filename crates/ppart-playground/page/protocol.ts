// What the page and its two workers say to each other. The Rust in `src/` reads and writes these as JSON.

/** A start and an end in the text, in UTF-16 units. */
export type Range = [number, number];

export interface Source {
  text: string;
  /** Whether a profile is played in 2D. An effect's blocks say their own. */
  isFlat: boolean;
}

export interface Example {
  name: string;
  summary: string;
  text: string;
}

export interface Fix {
  title: string;
  edits: { range: Range; text: string }[];
}

export interface Problem {
  range: Range;
  isError: boolean;
  code: string;
  message: string;
  help: string;
  fixes: Fix[];
}

export interface Checked {
  isEffect: boolean;
  problems: Problem[];
  /** The files that the text names, and those that they do, whether or not they exist. */
  files: string[];
}

export interface Completions {
  range: Range;
  items: { label: string; text: string; kind: string; detail: string | null; markdown: string | null }[];
}

export type ListingForm = "ir" | "bytecode" | "wgsl";

export interface LanguageApi {
  gallery(): Example[];
  galleryFile(name: string): Uint8Array | undefined;
  /** A start, an end and a `ppart_ide::Highlight` for each piece of the text. */
  highlight(source: Source): Uint32Array;
  check(source: Source): Checked;
  complete(source: Source, offset: number): Completions | null;
  hover(source: Source, offset: number): { range: Range; markdown: string } | null;
  format(source: Source): string;
  listing(source: Source, form: ListingForm, emitter: string): { emitters: string[]; emitter: string; text: string };
}

export interface Param {
  name: string;
  default: number[];
  range: [number, number] | null;
}

export type ParamValues = Record<string, number[]>;

export interface Summary {
  params: Param[];
  isFlat: boolean;
  /** The seconds that the timeline should have. */
  length: number;
}

/** How the user has moved the camera from the view that fits the effect. */
export interface Orbit {
  yaw: number;
  pitch: number;
  zoom: number;
  /** Across the view with y up, in halves of the fitted view's height. */
  pan: [number, number];
}

export interface Cue {
  time: number;
  /** Whether to seek to the time, and not to advance. */
  isJump: boolean;
  /** In CSS pixels. */
  size: [number, number];
  pixelRatio: number;
  orbit: Orbit;
  hasGrid: boolean;
}

export interface Drawn {
  picture: ImageBitmap;
  live: number;
  /** The particles that were too much to draw. */
  leftOut: number;
  /** How many times the picture's sides were halved to keep to the GPU's budget. */
  halvings: number;
}

export interface StageApi {
  load(source: Source): Summary;
  setParams(values: ParamValues): Summary;
  /** Whether there was anything to aim at. */
  fit(): boolean;
  draw(cue: Cue): Promise<Drawn>;
}

/** A worker's first message is the compiled module, and each later one is a call. */
export type Request = WebAssembly.Module | { method: string; parameters: unknown[] };

/**
 * There is one for each call, in order. After a `refusal` the worker can go on, and after a `crash` it cannot.
 * It is `unavailable` if it could not start at all.
 */
export type Reply = { value: unknown } | { refusal: string } | { crash: string } | { unavailable: string };
