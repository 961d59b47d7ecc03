// A row of sliders for each param. They set it as a game would, and leave the text alone.

import { find, make } from "../dom.ts";
import type { Param, ParamValues } from "../protocol.ts";

/** A declared range, or else one that reaches a round number past twice the default. */
function rangeOf(param: Param): [number, number] {
  if (param.range) return param.range;
  const largest = 2 * Math.max(...param.default.map(Math.abs), 0.5);
  const unit = 10 ** Math.floor(Math.log10(largest));
  const reach = Math.min(Math.ceil(largest / unit) * unit, 1e38);
  return [param.default.length === 1 && param.default.every((part) => part > 0) ? 0 : -reach, reach];
}

function isColour(param: Param): boolean {
  return param.default.length === 4 && param.default.every((part) => part >= 0 && part <= 1);
}

function hex(parts: number[]): string {
  return `#${parts
    .map((part) =>
      Math.round(part * 255)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

class Row {
  readonly element: HTMLElement;
  readonly param: Param;
  readonly parts: number[];
  readonly #onChange: () => void;
  /** Each makes one control show the parts. */
  readonly #updates: (() => void)[] = [];

  constructor(param: Param, onChange: () => void) {
    this.param = param;
    this.parts = [...param.default];
    this.#onChange = onChange;
    const controls = isColour(param)
      ? [this.#picker(), this.#slider(3, "alpha", [0, 1])]
      : this.parts.map((_, part) =>
          this.#slider(part, this.parts.length > 1 ? "xyzw".charAt(part) : "", rangeOf(param)),
        );
    const reset = make("button", { onclick: () => this.#set(0, param.default) }, "Reset");
    reset.setAttribute("aria-label", `Reset ${param.name}`);
    this.#updates.push(() => {
      reset.disabled = this.isDefault;
    });
    const name = make("span", { title: param.name }, param.name);
    this.element = make(
      "div",
      { className: "param" },
      name,
      make("div", { className: "controls" }, ...controls),
      reset,
    );
    for (const update of this.#updates) update();
  }

  get isDefault(): boolean {
    return this.parts.every((part, index) => part === this.param.default[index]);
  }

  #set(first: number, parts: number[]): void {
    this.parts.splice(first, parts.length, ...parts);
    for (const update of this.#updates) update();
    this.#onChange();
  }

  #slider(part: number, label: string, [low, high]: [number, number]): HTMLElement {
    const slider = make("input", { type: "range", min: String(low), max: String(high), step: "any" });
    const output = make("output");
    // Values snap to a power of ten that gives the range 100 to 1,000 steps.
    const step = 10 ** Math.floor(Math.log10((high - low || 1) / 100));
    slider.setAttribute("aria-label", `${this.param.name} ${label}`.trim());
    slider.oninput = () => {
      const snapped = Math.round(slider.valueAsNumber / step) * step;
      this.#set(part, [Math.min(Math.max(snapped, low), high)]);
    };
    this.#updates.push(() => {
      const value = this.parts[part] ?? 0;
      slider.valueAsNumber = value;
      output.value = String(Number(value.toPrecision(4)));
    });
    return make("label", {}, label, slider, output);
  }

  #picker(): HTMLElement {
    const picker = make("input", { type: "color" });
    picker.setAttribute("aria-label", this.param.name);
    const byteAt = (start: number): number => Number.parseInt(picker.value.slice(start, start + 2), 16);
    picker.oninput = () =>
      this.#set(
        0,
        [1, 3, 5].map((start) => byteAt(start) / 255),
      );
    this.#updates.push(() => {
      picker.value = hex(this.parts.slice(0, 3));
    });
    return picker;
  }
}

export class Params {
  readonly #panel = find("#params", HTMLElement);
  #rows: Row[] = [];
  #hasChanged = false;

  /** A param keeps its value through an edit, unless the edit is to its own declaration. */
  declare(params: Param[]): void {
    const known = new Map(this.#rows.map((row) => [JSON.stringify(row.param), row]));
    const onChange = (): void => {
      this.#hasChanged = true;
    };
    const rows = params.map((param) => known.get(JSON.stringify(param)) ?? new Row(param, onChange));
    // Putting an element back would end a drag of its slider.
    if (rows.length !== this.#rows.length || rows.some((row, index) => row !== this.#rows[index])) {
      this.#panel.replaceChildren(...rows.map((row) => row.element));
    }
    this.#rows = rows;
    this.#hasChanged = rows.some((row) => !row.isDefault);
  }

  get hasChanged(): boolean {
    return this.#hasChanged;
  }

  /** All the values, which then count as sent. */
  take(): ParamValues {
    this.#hasChanged = false;
    return Object.fromEntries(this.#rows.map((row) => [row.param.name, row.parts]));
  }
}
