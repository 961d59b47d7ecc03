// A link is a stranger's input. It stays text, and the page goes on working whatever it holds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { emitter, GREEN, hashOf, RED, square, Visit } from "./visit.ts";

/** Within every limit on size, but playing it through to find its length takes minutes. */
const SLOW = emitter(
  "Slow",
  "burst = { count = 20000 }",
  `lifetime = 29\ntick_rate = 1000\naccel = ${"curl(".repeat(8)}pos${")".repeat(8)}`,
);

async function assertStillWorks(visit: Visit): Promise<void> {
  await visit.replaceText(square("#00ff00"));
  assert.equal(await visit.status(), "");
  assert.ok((await visit.picture()).count(GREEN) > 0);
}

test("markup in the name, the text and the messages stays text", async (t) => {
  const markup = "<img src=x onerror=document.title=1>";
  const visit = await Visit.start(t, hashOf(`# ${markup}\ntexture = "${markup}.png"`, `../${markup}`));
  await visit.sees("#problems", markup);
  assert.ok((await visit.status()).includes(markup));
  assert.equal(await visit.page.getByLabel("Name").inputValue(), "_img_src_x_onerror_document_title_1_");
  assert.equal(await visit.page.locator('img[src="x"]').count(), 0);
  assert.equal(await visit.page.title(), "ppart playground");
});

test("a link that is damaged or too large is refused, and the open text stays", async (t) => {
  const visit = await Visit.start(t, hashOf("x = 1"));
  await visit.settle();
  const cases: [hash: string, reason: string][] = [
    [hashOf(square("#ff0000")).slice(0, -6), "cut short"],
    ["#text=%%%", "damaged"],
    [hashOf(Buffer.alloc(150 << 20, "#")), "up to 128 KiB"],
    [`#text=${"A".repeat(1 << 20)}`, "up to 128 KiB"],
    ["#gallery=__proto__", "no effect of that name"],
  ];
  for (const [hash, reason] of cases) {
    await visit.follow(hash);
    await visit.sees("#notice", reason);
    assert.equal(await visit.text(), "x = 1");
    await visit.button("Dismiss").click();
  }
});

test("an effect that is too large is refused before it plays", async (t) => {
  const visit = await Visit.start(t, hashOf("x = 1"));
  await visit.settle();
  const chain =
    emitter("A", "burst = { count = 150 }\non_birth = { emitter = @B, count = 150 }", "") +
    emitter("B", "on_birth = { emitter = @C, count = 150 }", "") +
    emitter("C", "", "");
  const many = Array.from({ length: 65 }, (_, index) => emitter(`E${index}`, "", "")).join("");
  const paint = (length: number): string =>
    `paint = ${Array.from({ length }, (_, index) => `hash(uv.x * ${index + 2})`).join(" + ")}`;
  const painted = Array.from({ length: 12 }, (_, index) => emitter(`E${index}`, "", paint(5))).join("");
  const cases: [text: string, reason: RegExp][] = [
    [emitter("A", "spawn_rate = 3000000\nprewarm = true", "lifetime = 1"), /plays up to 500000/],
    [emitter("A", "burst = { count = 4000000 }", ""), /plays up to 500000/],
    [chain, /plays up to 500000/],
    [many, /65 emitters/],
    [paint(20), /a paint has \d+ operations/],
    [painted, /paint keys have \d+ operations/],
    [`x = ${"(".repeat(50_000)}`, /^This cannot play: line 1/],
    [`x = ${"(".repeat(127)}a${")".repeat(127)}`, /^This cannot play: line 1/],
    [`x = a${"\u0301".repeat(60_000)}`, /^This cannot play: line 1/],
  ];
  for (const [text, reason] of cases) {
    await visit.follow(hashOf(text));
    assert.match(await visit.status(), reason);
  }
  await visit.follow(hashOf(`param rate = 1\n${emitter("A", "spawn_rate = rate ^ 20", "lifetime = 1")}`));
  await visit.settle();
  await visit.slide("rate", 2);
  assert.match(await visit.status(), /params were not set.*plays up to 500000/);
  await assertStillWorks(visit);
});

test("overdraw is drawn coarsely and in part, and the page says so", async (t) => {
  const profile = "lifetime = forever\nsize_unit = world\nwidth = 1\ncolor = #ff0000";
  const visit = await Visit.start(t, hashOf(emitter("Pile", "burst = { count = 200000 }", profile)));
  assert.ok((await visit.picture()).count(RED) > 1000);
  await visit.sees("#counts", /200,000 particles · 1\/4 resolution · 1\d\d,\d+ too costly to draw/);
  await assertStillWorks(visit);
});

test("an edit interrupts a text that takes too long", async (t) => {
  const visit = await Visit.start(t, hashOf(SLOW));
  await visit.sees("#status", "taking a long time");
  await assertStillWorks(visit);
});

test("a text that takes too long is stopped, and a reload does not start it again", async (t) => {
  const visit = await Visit.start(t, hashOf(square("#ff0000")));
  await visit.settle();
  await visit.replaceText(SLOW);
  await visit.sees("#status", "it took over 20 seconds. Showing the last good effect.");
  await visit.slide("Time", 1);
  assert.ok((await visit.picture()).count(RED) > 10_000);

  await visit.page.reload();
  assert.match(await visit.status(), /stalled the preview last time/);
  assert.equal(await visit.text(), SLOW);
  await visit.button("Play it anyway").click();
  await visit.sees("#status", "taking a long time");
});
