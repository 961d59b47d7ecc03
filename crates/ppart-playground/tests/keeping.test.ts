// The user's text is kept, shared and downloaded.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { repository } from "../tools/site.ts";
import { GREEN, hashOf, square, Visit } from "./visit.ts";

async function openDraft(visit: Visit, index: number): Promise<string> {
  await visit.button("Gallery").click();
  await visit.page.locator("#drafts .card").nth(index).click();
  return visit.text();
}

async function download(visit: Visit): Promise<[name: string, contents: Buffer]> {
  const [saved] = await Promise.all([visit.page.waitForEvent("download"), visit.button("Download").click()]);
  return [saved.suggestedFilename(), readFileSync(await saved.path())];
}

test("a reload keeps a link's text, and then the edits to it, as does a new tab", async (t) => {
  const visit = await Visit.start(t, hashOf("x = 1"));
  await visit.settle();
  await visit.page.reload();
  await visit.sees(".cm-line", "x = 1");
  await visit.replaceText(square("#00ff00"));
  await visit.page.reload();
  assert.ok((await visit.picture()).count(GREEN) > 10_000);
  assert.equal(await visit.text(), square("#00ff00"));
  await (await visit.newTab()).sees(".cm-line", "#00ff00");
});

test("opening an effect of the gallery or a link leaves what was typed among the drafts", async (t) => {
  const visit = await Visit.start(t, hashOf("x = 1"));
  await visit.settle();
  await visit.replaceText("x = 2");
  await visit.choose("sparks");
  await visit.replaceText("x = 3");
  await visit.follow(hashOf("x = 4"));
  assert.equal(await visit.text(), "x = 4");
  assert.equal(await openDraft(visit, 1), "x = 2");
  assert.equal(await openDraft(visit, 0), "x = 3");

  await visit.button("Gallery").click();
  assert.deepEqual(await visit.page.locator("#drafts strong").allTextContents(), ["sparks", "shared"]);
  visit.page.once("dialog", (dialog) => dialog.accept());
  await visit.button("Delete").last().click();
  assert.deepEqual(await visit.page.locator("#drafts strong").allTextContents(), ["sparks"]);
});

test("two tabs that edit one draft both keep their text", async (t) => {
  const first = await Visit.start(t, hashOf("x = 1"));
  await first.settle();
  await first.replaceText("x = 2");
  const second = await first.newTab();
  await second.sees(".cm-line", "x = 2");
  await second.replaceText("x = 3");
  await first.page.waitForFunction(() => Object.values(localStorage).some((value) => value.includes('"x = 3"')));
  await first.replaceText("x = 4");
  assert.equal(await openDraft(first, 1), "x = 3");
  assert.equal(await openDraft(first, 0), "x = 4");
});

test("with the storage full, the user is told, and is asked before the text is closed", async (t) => {
  const visit = await Visit.start(t, hashOf("x = 1"));
  await visit.settle();
  await visit.page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(String(size), "a".repeat(size));
      } catch {
        // A smaller one may fit.
      }
    }
  });
  await visit.replaceText("x = 2");
  await visit.sees("#notice", "will not store");
  visit.page.once("dialog", (dialog) => dialog.dismiss());
  await visit.choose("sparks");
  assert.equal(await visit.text(), "x = 2");
  await visit.page.reload();
  await visit.sees(".cm-line", "x = 2");
});

test("a share link gives another browser the name, the text and the dimension", async (t) => {
  const text = "# é 🔥 &=+#\nsize = 40\ncolor = #00ff00\n";
  const sender = await Visit.start(t, hashOf("x = 1"), { permissions: ["clipboard-read", "clipboard-write"] });
  await sender.settle();
  await sender.replaceText(text);
  await sender.button("2D").click();
  await sender.page.getByLabel("Name").fill("my glow");
  await sender.button("Share").click();
  await sender.button("Copy").click();
  await sender.button("Copied").waitFor();
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());

  const receiver = await Visit.start(t, new URL(link).hash);
  assert.ok((await receiver.picture()).count(GREEN) > 1000);
  assert.equal(await receiver.text(), text);
  assert.equal(await receiver.page.getByLabel("Name").inputValue(), "my_glow");
  assert.equal(await receiver.button("2D").getAttribute("aria-pressed"), "true");
});

test("a download is the text, in a zip if it names other files", async (t) => {
  const visit = await Visit.start(t, hashOf("x = life # é"));
  await visit.settle();
  assert.deepEqual(await download(visit), ["shared.ppart", Buffer.from("x = life # é")]);
  await visit.choose("finale");
  const [name, zip] = await download(visit);
  const files = unzipSync(zip);
  assert.equal(name, "finale.zip");
  assert.deepEqual(
    Object.keys(files).sort().join(" "),
    "coins.peffect confetti.peffect explosion.peffect finale.peffect palette.ppart puff.png shockwave.peffect",
  );
  for (const [file, bytes] of Object.entries(files)) {
    assert.ok(readFileSync(join(repository, "examples/gallery", file)).equals(bytes), file);
  }
});
