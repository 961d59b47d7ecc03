// Moves the camera with a mouse or with fingers.

import type { Orbit } from "../protocol.ts";

/** The angles are those of `ppartc render`. */
const HOME: Orbit = { yaw: 0.52, pitch: 0.42, zoom: 1, pan: [0, 0] };
const RADIANS_A_PIXEL = 0.008;

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export class Gestures {
  orbit = HOME;
  /** A 2D view cannot turn, so any drag pans it. */
  isFlat = false;
  readonly #canvas: HTMLElement;
  readonly #pointers = new Map<number, PointerEvent>();

  constructor(canvas: HTMLElement) {
    this.#canvas = canvas;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    };
    canvas.onpointermove = (event) => this.#move(event);
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    canvas.oncontextmenu = (event) => event.preventDefault();
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      // A pinch on a touchpad comes as a wheel with Ctrl held, in smaller steps.
      this.#zoom(Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 5 : 1), -200, 200) * 0.0015));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  reset(): void {
    this.orbit = HOME;
  }

  #move(event: PointerEvent): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (from: PointerEvent): number =>
        Math.max(Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY), 1);
      this.#zoom(gap(event) / gap(last));
      this.#pan(right / 2, down / 2);
    } else if (this.isFlat || event.shiftKey || event.buttons !== 1) {
      this.#pan(right, down);
    } else {
      const yaw = this.orbit.yaw - right * RADIANS_A_PIXEL;
      this.orbit = { ...this.orbit, yaw, pitch: clamp(this.orbit.pitch + down * RADIANS_A_PIXEL, -1.55, 1.55) };
    }
  }

  #pan(right: number, down: number): void {
    const { pan, zoom } = this.orbit;
    const scale = 2 / this.#canvas.clientHeight / zoom;
    this.orbit = { ...this.orbit, pan: [pan[0] - right * scale, pan[1] + down * scale] };
  }

  #zoom(factor: number): void {
    this.orbit = { ...this.orbit, zoom: clamp(this.orbit.zoom * factor, 0.02, 50) };
  }
}
