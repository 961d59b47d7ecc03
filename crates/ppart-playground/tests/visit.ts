// Opens the built site in Chromium, and drives it as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { deflateSync } from "node:zlib";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { serve } from "../tools/site.ts";

/** How long to wait for anything before the test counts as hung. No test asserts a duration. */
const PATIENCE = 180_000;

const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert.ok(executablePath, "there is no `chromium` on the path; install it, or set CHROMIUM to a browser's path");

export const server = await serve(0);
const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
after(async () => {
  await browser.close();
  await server.close();
});

export type Colour = [red: number, green: number, blue: number];

/** The preview's pixels. */
export class Picture {
  readonly width: number;
  readonly height: number;
  readonly bytes: Buffer;

  constructor(width: number, height: number, bytes: Buffer) {
    this.width = width;
    this.height = height;
    this.bytes = bytes;
  }

  /** How many pixels pass a test, and their mean place as shares of the width and the height from the top left. */
  where(passes: (colour: Colour) => boolean): { count: number; x: number; y: number } {
    let [count, x, y] = [0, 0, 0];
    for (let index = 0; index < this.width * this.height; index++) {
      const [red = 0, green = 0, blue = 0] = this.bytes.subarray(4 * index, 4 * index + 3);
      if (!passes([red, green, blue])) continue;
      count++;
      x += (index % this.width) / this.width;
      y += Math.floor(index / this.width) / this.height;
    }
    return { count, x: x / count, y: y / count };
  }

  count(colour: Colour): number {
    return this.where(near(colour)).count;
  }
}

export function near(wanted: Colour): (colour: Colour) => boolean {
  return (colour) => colour.every((part, index) => Math.abs(part - (wanted[index] ?? 0)) <= 2);
}

export const RED: Colour = [255, 0, 0];
export const GREEN: Colour = [0, 255, 0];

/** An effect of one square that stays. */
export function square(colour: string, more = ""): string {
  const profile = `lifetime = forever\nsize_unit = world\nwidth = 1\ncolor = ${colour}\n${more}`;
  return emitter("Square", "burst = { count = 1 }", profile);
}

export function emitter(name: string, keys: string, profile: string): string {
  return `[${name}]\n[ParticleEmitter3D]\n${keys}\nprofile = {\n${profile}\n}\n[/ParticleEmitter3D]\n[/${name}]\n`;
}

/** The end of a share link, made without the page's own code. */
export function hashOf(text: string | Buffer, name = "shared"): string {
  return `#${new URLSearchParams({ name, text: deflateSync(text).toString("base64url") })}`;
}

/** One tab. */
export class Visit {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /**
   * A tab of a new browser profile. It asks for less motion, so effects wait at 0.5 s until they are played.
   * The test fails if the page throws, logs an error, or asks anything of another host.
   */
  static async start(test: TestContext, hash: string, options: BrowserContextOptions = {}): Promise<Visit> {
    const viewport = { width: 900, height: 600 };
    const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE);
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("console", (message) => {
      if (message.type() === "error" || /GL_INVALID|INVALID_/.test(message.text())) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (!request.url().startsWith(server.url)) faults.push(`a request for ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    const visit = new Visit(await context.newPage());
    await visit.page.goto(server.url + hash);
    return visit;
  }

  /** Another tab of the same profile. */
  async newTab(hash = ""): Promise<Visit> {
    const visit = new Visit(await this.page.context().newPage());
    await visit.page.goto(server.url + hash);
    return visit;
  }

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Text" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits until an element has some words in it. */
  async sees(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** The lines that the editor shows, which are all of a short text. */
  async text(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async replaceText(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(text);
  }

  async choose(name: string): Promise<void> {
    await this.button("Gallery").click();
    await this.page.locator("#examples").getByText(name, { exact: true }).click();
  }

  /** Pastes a link into the address bar of this tab. */
  async follow(hash: string): Promise<void> {
    await this.page.goto(server.url + hash);
    await this.page.waitForURL(server.url);
  }

  /** Moves a slider. Playwright's `fill` refuses a value that the slider rounds. */
  async slide(name: string, value: number): Promise<void> {
    await this.page.getByRole("slider", { name, exact: true }).evaluate((slider: HTMLInputElement, value) => {
      slider.valueAsNumber = value;
      slider.dispatchEvent(new Event("input"));
    }, value);
  }

  /** Waits until the preview has caught up with all that has been done. It must be paused. */
  async settle(): Promise<void> {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await this.page.locator('#preview[aria-busy="false"]').waitFor();
  }

  /** What is said over the picture, once it has settled. */
  async status(): Promise<string> {
    await this.settle();
    return (await this.page.locator("#status span").textContent()) ?? "";
  }

  async picture(): Promise<Picture> {
    await this.settle();
    const { width, height, data } = await this.page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      copy?.drawImage(canvas, 0, 0);
      const bytes = copy?.getImageData(0, 0, width, height).data ?? [];
      return { width, height, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
    });
    return new Picture(width, height, Buffer.from(data, "base64"));
  }
}
