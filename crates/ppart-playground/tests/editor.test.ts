// What the editor knows of the language.

import assert from "node:assert/strict";
import { test } from "node:test";
import { emitter, GREEN, hashOf, RED, square, Visit } from "./visit.ts";

test("a broken edit keeps the last good effect, and its quick fix mends it", async (t) => {
  const visit = await Visit.start(t, hashOf(square("#ff0000")));
  const good = await visit.picture();
  assert.ok(good.count(RED) > 10_000);
  // Characters of two, three and four bytes come before the mistake.
  await visit.replaceText(`# é € 🔥\n${square("#00ff00").replace("width", "widht")}`);
  await visit.sees("#problems .error", /Line 8.*widht/);
  assert.equal(await visit.page.locator(".cm-lintRange-error").textContent(), "widht");
  assert.match(await visit.status(), /^Showing the last good effect. Line 8/);
  assert.ok((await visit.picture()).bytes.equals(good.bytes));

  await visit.page.locator("#problems").getByRole("button", { name: "width" }).click();
  assert.equal(await visit.text(), `# é € 🔥\n${square("#00ff00")}`);
  assert.ok((await visit.picture()).count(GREEN) > 10_000);
  assert.equal(await visit.status(), "");
});

test("each kind of word has its colour", async (t) => {
  const text = `# 🔥 hot\nlet glow = 2\n${emitter("Spark", "", 'x = sin(glow)\ntexture = "puff.png"')}`;
  const visit = await Visit.start(t, hashOf(text));
  const words = { comment: "# 🔥 hot", keyword: "let", key: "glow", literal: "2", block: "Spark", sign: "=" };
  for (const [kind, word] of Object.entries({ ...words, "built-in": "sin", name: "glow", text: '"puff.png"' })) {
    assert.equal(await visit.editor.locator(`.${kind}`).first().textContent(), word, kind);
  }
});

test("completion offers keys and the gallery's files, and hover explains a word", async (t) => {
  const visit = await Visit.start(t, hashOf("# 🔥\n"));
  const { keyboard } = visit.page;
  await visit.settle();
  await visit.editor.click();
  await keyboard.press("ControlOrMeta+End");
  await keyboard.type("textu");
  await visit.page.getByRole("option", { name: /^texture/ }).click();
  await keyboard.type(' = "pu');
  await visit.page.getByRole("option", { name: "puff.png" }).click();
  assert.match(await visit.text(), /^# 🔥\ntexture = "puff.png"$/);

  await visit.replaceText("# 🔥\nx = sin(life)");
  await visit.editor.locator(".built-in", { hasText: "sin" }).hover();
  await visit.sees(".cm-tooltip-hover", "sin(radians)");
});

test("Format lays the text out, and Undo takes that back", async (t) => {
  const visit = await Visit.start(t, hashOf("x=life*2\n"));
  await visit.settle();
  await visit.button("Format").click();
  await visit.sees(".cm-line", "x = life * 2");
  await visit.editor.press("ControlOrMeta+Z");
  assert.equal(await visit.text(), "x=life*2\n");
});

test("the tabs list the chosen emitter of the last text without errors", async (t) => {
  const text = emitter("First", "", "x = sin(life)") + emitter("Second", "", "x = exp(life)");
  const visit = await Visit.start(t, hashOf(text), { viewport: { width: 900, height: 1600 } });
  const select = (name: string): Promise<void> => visit.page.getByRole("tab", { name }).click();
  await select("IR");
  await visit.sees("#listing", /= sin /);
  await visit.page.getByLabel("Emitter").selectOption("Second");
  await visit.sees("#listing", /= exp /);

  await select("Source");
  await visit.replaceText("x = (");
  await visit.sees("#problems", "Line 1");
  await select("Bytecode");
  await visit.sees("#listing", /\bexp r\d/);
  await select("WGSL");
  await visit.sees("#listing", /fn \w+\(/);
  assert.equal(await visit.page.getByLabel("Emitter").inputValue(), "Second");
});

test("without WebGL 2 the editor still works, and the preview says why it does not", async (t) => {
  const visit = await Visit.start(t, "#gallery=sparks");
  await visit.page.context().route("**/workers/stage.js", async (route) => {
    const script = await (await route.fetch()).text();
    await route.fulfill({
      contentType: "text/javascript",
      body: `OffscreenCanvas.prototype.getContext = () => null;${script}`,
    });
  });
  await visit.settle();
  for (const _ of ["the first time", "and again, since the text is not to blame"]) {
    await visit.page.reload();
    assert.equal(await visit.status(), "There is no preview: this browser has no WebGL 2 in a worker.");
  }
  await visit.replaceText("x = (");
  await visit.sees("#problems", "Line 1");
});
