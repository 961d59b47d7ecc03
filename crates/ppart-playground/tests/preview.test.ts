// What the preview draws.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { repository } from "../tools/site.ts";
import { emitter, GREEN, hashOf, near, RED, square, Visit } from "./visit.ts";

test("a first visit plays the campfire, with its flames", async (t) => {
  const visit = await Visit.start(t, "", { reducedMotion: "no-preference" });
  await visit.sees("#clock", /^ *[1-9]/);
  await visit.button("Pause").click();
  const flames = (await visit.picture()).where(([red, green, blue]) => red > 220 && green > 90 && blue < 140);
  assert.ok(flames.count > 2000, `${flames.count} pixels of flame`);
  assert.ok(Math.abs(flames.x - 0.5) < 0.15 && flames.y > 0.5, `flames at ${flames.x}, ${flames.y}`);
  assert.equal(await visit.status(), "");
});

test("every effect of the gallery is listed, has no problems, and draws in full", async (t) => {
  const files = readdirSync(join(repository, "examples/gallery")).filter((file) => file.endsWith(".peffect"));
  const visit = await Visit.start(t, hashOf(square("#ff0000")), { viewport: { width: 800, height: 420 } });
  await visit.button("Grid").click();
  for (const name of files.map((file) => basename(file, ".peffect"))) {
    await visit.choose(name);
    await visit.settle();
    await visit.slide("Time", ["lightning", "sword_slash", "shockwave"].includes(name) ? 0.27 : 1);
    const lit = (await visit.picture()).where((colour) => Math.max(...colour) > 48);
    assert.equal(await visit.status(), "", name);
    assert.ok(lit.count > 50, `${name} lights ${lit.count} pixels`);
    assert.match(
      (await visit.page.locator("#counts").textContent()) ?? "",
      /^[\d,]+ particles( · 1.2 resolution)?$/,
      name,
    );
    assert.equal(await visit.page.locator("#problems li").count(), 0, name);
  }
});

test("colours are exact, and the picture is the right way round", async (t) => {
  const paint = "paint = (step(0.5, uv.x), step(0.5, uv.y), 0, 1)";
  const visit = await Visit.start(t, hashOf(square("#ffffff", paint)));
  const picture = await visit.picture();
  const [red, green] = [picture.where(near(RED)), picture.where(near(GREEN))];
  assert.ok(red.x > 0.55 && red.y > 0.55, `red at ${red.x}, ${red.y}`);
  assert.ok(green.x < 0.45 && green.y < 0.45, `green at ${green.x}, ${green.y}`);
  await visit.replaceText(square("#3080c0"));
  assert.ok((await visit.picture()).count([0x30, 0x80, 0xc0]) > 10_000);
});

test("each kind of operation compiles in a paint on WebGL 2", async (t) => {
  const unary = "sin cos tan abs sqrt hash floor ceil round fract sign exp log asin acos ease_out_bounce noise".split(
    " ",
  );
  const terms = [...unary.map((name) => `${name}(uv.x + 0.1)`), "atan2(uv.x, uv.y)", "uv.x % uv.y", "uv.x ^ uv.y"];
  const all = `${terms.join(" + ")} + curl((uv.x, uv.y, 1)).x + image("puff.png", uv).a + hsv(uv.x * 360, 1, 1).r`;
  const visit = await Visit.start(t, hashOf(square("#ffffff", `paint = (1, step(1000, ${all}), 0, 1)`)));
  assert.equal(await visit.status(), "");
  assert.ok((await visit.picture()).count(RED) > 10_000);
});

test("a soft particle fades near an opaque one, and shows in full away from it", async (t) => {
  const one = (name: string, profile: string): string =>
    emitter(name, "burst = { count = 1 }", `lifetime = forever\nsize_unit = world\n${profile}`);
  const wall = one("Wall", "width = 1\ncolor = #0000ff\nblend = opaque");
  // Both face the camera, and this one is a quarter of a unit nearer.
  const veil = one("Veil", "width = 2\ncolor = #ff0000\nsoft_depth = 0.5\norigin = (0.4537, 0.4078, 0.7924) * 0.25");
  const picture = await (await Visit.start(t, hashOf(wall + veil))).picture();
  assert.ok(picture.count([128, 0, 128]) > 5000);
  assert.ok(picture.count(RED) > 15_000);
});

test("the timeline goes both ways, and a time always has the same picture", async (t) => {
  const profile = "lifetime = 2\nvelocity = (0, 2, 0)\nsize_unit = world\nwidth = 0.5\ncolor = #ff0000";
  const visit = await Visit.start(t, hashOf(emitter("Riser", "burst = { count = 1 }", profile)));
  const early = await visit.picture();
  await visit.sees("#clock", "0.50 / 2.25 s");
  await visit.slide("Time", 1.5);
  assert.ok((await visit.picture()).where(near(RED)).y < early.where(near(RED)).y - 0.2);
  await visit.slide("Time", 0.5);
  assert.ok((await visit.picture()).bytes.equals(early.bytes));
});

test("a param's control sets it, and it keeps its value through an edit", async (t) => {
  const params = "param heat = 0 in 0..1\nparam tint = #ff0000\n";
  const visit = await Visit.start(t, hashOf(params + square("mix(tint, #00ff00, heat)")));
  assert.ok((await visit.picture()).count(RED) > 10_000);
  await visit.slide("heat", 1);
  assert.ok((await visit.picture()).count(GREEN) > 10_000);
  await visit.replaceText(params + square("mix(tint, #ffff00, heat)"));
  assert.ok((await visit.picture()).count([255, 255, 0]) > 10_000);
  await visit.button("Reset heat").click();
  await visit.page.getByLabel("tint", { exact: true }).fill("#0000ff");
  assert.ok((await visit.picture()).count([0, 0, 255]) > 10_000);
});

test("a drag orbits, the wheel zooms, and Fit undoes both", async (t) => {
  const visit = await Visit.start(t, hashOf(square("#ff0000", "facing = (0, 1, 0)")));
  const { mouse } = visit.page;
  const first = await visit.picture();
  await mouse.move(670, 250);
  await mouse.down();
  await mouse.move(670, 350);
  await mouse.up();
  const fromAbove = (await visit.picture()).count(RED);
  assert.ok(fromAbove > first.count(RED) * 1.5);
  await mouse.wheel(0, 200);
  assert.ok((await visit.picture()).count(RED) < fromAbove * 0.7);
  await visit.button("Fit").click();
  assert.ok((await visit.picture()).bytes.equals(first.bytes));
});

test("a lone profile plays in 3D or in 2D, and is checked for the one chosen", async (t) => {
  const visit = await Visit.start(t, hashOf("size = 40\ncolor = #ff0000\nvelocity = arc(0, tau) * 50"));
  await visit.button("2D").click();
  assert.ok((await visit.picture()).count(RED) > 10_000);
  assert.ok(await visit.button("Grid").isHidden());
  await visit.replaceText("mesh = cube");
  await visit.page.locator("#problems li").first().waitFor();
  await visit.button("2D").click();
  await visit.page.locator("#problems").waitFor({ state: "hidden" });
  assert.equal(await visit.status(), "");
});

test("on a phone, the preview and the editor are both in view, and a pinch zooms", async (t) => {
  const [width, height] = [360, 720];
  const visit = await Visit.start(t, "#gallery=campfire", {
    viewport: { width, height },
    isMobile: true,
    hasTouch: true,
  });
  assert.ok((await visit.picture()).where(([red]) => red > 200).count > 500);
  const controls = visit.page.locator("body > :not(dialog) :is(button, input, select, canvas, .cm-editor):visible");
  for (const control of await controls.all()) {
    const box = await control.boundingBox();
    const name = await control.evaluate((element) => element.outerHTML.slice(0, 80));
    assert.ok(box && box.x >= 0 && box.x + box.width <= width, name);
    assert.ok(box.width >= 24, name);
  }
  const flames = async (): Promise<number> => (await visit.picture()).where(([red]) => red > 200).count;
  const beforePinch = await flames();
  const touch = await visit.page.context().newCDPSession(visit.page);
  for (const [type, reach] of [
    ["touchStart", 40],
    ["touchMove", 60],
    ["touchMove", 80],
    ["touchEnd", 80],
  ] as const) {
    const touchPoints = [-reach, reach].map((offset, id) => ({ id, x: 180 + offset, y: 180 }));
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  assert.ok((await flames()) > 2 * beforePinch);

  const source = await visit.page.locator("#source").boundingBox();
  assert.ok(source && source.height > 240 && source.y + source.height <= height + 1);
  await visit.button("Gallery").tap();
  const close = await visit.button("Close").boundingBox();
  assert.ok(close && close.x + close.width < width);
});
