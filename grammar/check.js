// Holds both grammars against the project's files. `grammar/check` runs it, with its work folder as the argument.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.dirname(__dirname);
const work = process.argv[2];

// What the TextMate grammar calls each tree-sitter node, or `field: node`.
const SCOPES = {
  comment: "comment",
  color: "constant.other.color",
  bad_color: "invalid.illegal.color",
  number: "constant.numeric",
  text: "string",
  key: "support.type.property-name",
  field: "variable.other.property",
  block_name: "entity.name.tag",
  reference: "entity.name.tag",
  "function: identifier": "support.function",
};

function read(file) {
  const bytes = fs.readFileSync(path.join(root, file));
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

function find(folder, pattern) {
  const names = fs.readdirSync(path.join(root, folder), { recursive: true });
  return names.map((name) => path.join(folder, name)).filter((file) => pattern.test(file)).sort();
}

const filesIn = (folder) => find(folder, /\.(ppart|peffect)$/).map((name) => ({ name, text: read(name) }));

/** The rows of a table in the reference, as lists of cells. */
function referenceRows(heading) {
  const section = read("book/src/reference.md").split(`\n## ${heading}\n`)[1].split("\n## ")[0];
  const withoutLinks = section.replace(/\[(`[^`]*`)\]\([^)]*\)/g, "$1");
  return withoutLinks.match(/^\| `.*/gm).map((row) => row.slice(2).replaceAll("`", "").split(" | "));
}

function listings() {
  return ["README.md", ...find("book/src", /\.md$/)].flatMap((page) =>
    [...read(page).matchAll(/^```(?:ppart|peffect)\b.*\n([^]*?)^```/gm)].map(([, text], index) => ({
      name: `${page}, listing ${index + 1}`,
      text,
    })),
  );
}

/** The cases in fixtures/mistakes that draw no error, unless for Perro's sake. */
function validCases() {
  const allowed = ["not-portable", ...referenceRows("Warnings").map(([code]) => code)];
  return find("fixtures/mistakes", /\.txt$/).flatMap((file) =>
    read(file).split(/^--- /m).slice(1).flatMap((section) => {
      const [title, ...lines] = section.split("\n");
      const codes = lines.filter((line) => line.startsWith("#> ")).map((line) => line.split(" ")[1]);
      const isValid = !title.includes("--scene") && codes.every((code) => allowed.includes(code));
      return isValid ? [{ name: `${file}, ${title}`, text: lines.join("\n") }] : [];
    }),
  );
}

function sharedFiles() {
  if (!fs.existsSync(path.join(root, "../shared"))) return [];
  const rows = read("../shared/mistakes/expected.tsv").split("\n").map((row) => row.split("\t"));
  const wrong = rows.filter(([, flags, severity]) => severity === "error" && !flags.includes("--portable"));
  return filesIn("../shared").filter(({ name }) => !wrong.some(([file]) => name.endsWith(`/mistakes/${file}`)));
}

/** The inputs of the tree-sitter tests, which are the awkward corners of the syntax. */
function corpus() {
  return find("grammar/tree-sitter/test/corpus", /(?<!recovery)\.txt$/).flatMap((file) =>
    [...read(file).matchAll(/^===+\n(.*)\n===+\n([^]*?)^---/gm)].map(([, title, text]) => ({
      name: `${file}, ${title}`,
      text,
    })),
  );
}

/** Each text's named nodes, with rows from 0 and columns in bytes, and whether it has an error. */
function parse(texts) {
  const folder = path.join(work, "texts");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  const files = texts.map((_, index) => path.join(folder, `${index}.ppart`));
  files.forEach((file, index) => fs.writeFileSync(file, texts[index]));
  fs.writeFileSync(path.join(folder, "list"), files.join("\n"));
  const options = { encoding: "utf8", maxBuffer: Infinity };
  const { stdout, stderr } = spawnSync("tree-sitter", ["parse", "--paths", path.join(folder, "list")], options);
  const trees = stdout.split(/^(?=\()/m);
  assert.equal(trees.length, texts.length, stderr);
  const node = /^ *(?:(\w+): )?\((\w+) \[(\d+), (\d+)\] - \[(\d+), (\d+)\]/gm;
  return trees.map((tree) => ({
    hasError: /\((ERROR|MISSING|unfinished)/.test(tree),
    nodes: [...tree.matchAll(node)].map(([, field, kind, ...place]) => {
      const [row, start, endRow, end] = place.map(Number);
      return { field, kind, row, start, endRow, end };
    }),
  }));
}

async function loadTextMate() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const { grammars } = JSON.parse(read("grammar/vscode/package.json")).contributes;
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) =>
      JSON.parse(read(`grammar/vscode/${grammars.find(({ scopeName }) => scopeName === scope).path}`)),
  });
  return registry.loadGrammar("source.peffect");
}

/** The tokens that have one of `SCOPES`, as `line: scope text`. */
function textMateTokens(grammar, text) {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line, row) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap(({ startIndex, endIndex, scopes }) => {
      const scope = Object.values(SCOPES).find((scope) => scopes.at(-1).startsWith(scope));
      return scope ? [`${row + 1}: ${scope} ${line.slice(startIndex, endIndex)}`] : [];
    });
  });
}

function treeSitterTokens({ nodes }, text) {
  const lines = text.split("\n").map((line) => Buffer.from(line));
  return nodes.flatMap(({ field, kind, row, start, end }) => {
    const scope = SCOPES[`${field}: ${kind}`] ?? SCOPES[kind];
    return scope ? [`${row + 1}: ${scope} ${lines[row].subarray(start, end)}`] : [];
  });
}

const crates = fs.readdirSync(path.join(root, "crates")).map((name) => `crates/${name}/tests/files`);
const folders = ["examples", "fixtures", ...crates.filter((folder) => fs.existsSync(path.join(root, folder)))];
const files = folders.flatMap(filesIn);
const valid = [...files, ...listings(), ...validCases(), ...sharedFiles()];
const samples = [...valid, ...corpus()];
const trees = parse(samples.map(({ text }) => text));

test(`${valid.length} valid files, cases and listings parse`, () => {
  const isWrong = ({ hasError, nodes }) => hasError || nodes.some(({ kind }) => kind === "bad_color");
  assert.deepEqual(valid.filter((_, index) => isWrong(trees[index])).map(({ name }) => name), []);
});

for (const [form, rewrite] of Object.entries({
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "no final line end": (text) => text.trimEnd(),
})) {
  test(`the trees are the same with ${form}`, () => {
    const shape = ({ hasError, nodes }) => [hasError, ...nodes.map(({ kind }) => kind)];
    parse(samples.map(({ text }) => rewrite(text))).forEach((tree, index) =>
      assert.deepEqual(shape(tree), shape(trees[index]), samples[index].name),
    );
  });
}

test("a line that is half typed leaves the entries on other lines whole", () => {
  const entries = ({ nodes }) => nodes.filter(({ kind }) => /setting|declaration/.test(kind));
  const place = ({ row, start, endRow, end }) => `${row + 1}:${start}-${endRow + 1}:${end}`;
  const cuts = files.flatMap(({ name, text }, index) => {
    const [lines, all] = [text.split("\n"), entries(trees[index])];
    return lines.flatMap((line, row) => {
      // Losing a brace, or the start of a long value, changes what the lines below are in.
      const startsLongValue = all.some((entry) => entry.row === row && entry.endRow > row);
      if (startsLongValue || /[{}]|^\s*(#|\/\/)/.test(line)) return [];
      const others = all.filter((entry) => entry.endRow < row || entry.row > row).map(place);
      return [...line.matchAll(/\w+|\S/g)].slice(1).map(({ index: end }) => ({
        name: `${name}:${row + 1}: ${line.slice(0, end)}`,
        text: lines.with(row, line.slice(0, end)).join("\n"),
        others,
      }));
    });
  });
  const cutTrees = parse(cuts.map(({ text }) => text));
  const spoilt = cuts.filter(({ others }, index) => {
    const found = entries(cutTrees[index]).map(place);
    return !others.every((entry) => found.includes(entry));
  });
  assert.deepEqual(spoilt.map(({ name }) => name), []);
});

test("the TextMate grammar agrees with tree-sitter", async () => {
  const grammar = await loadTextMate();
  samples.forEach(({ name, text }, index) =>
    assert.deepEqual([name, ...textMateTokens(grammar, text)], [name, ...treeSitterTokens(trees[index], text)]),
  );
  assert.deepEqual(textMateTokens(grammar, "x = (t,\ny = {\n[/A]\n[B]"), [
    "1: support.type.property-name x",
    "2: support.type.property-name y",
    "3: entity.name.tag A",
    "4: entity.name.tag B",
  ]);
});

test("Helix's queries have the same patterns", () => {
  const patterns = (file) => read(file).replace(/^;.*|@[\w.]+/gm, "");
  assert.equal(
    patterns("grammar/helix/queries/ppart/highlights.scm"),
    patterns("grammar/tree-sitter/queries/highlights.scm"),
  );
});

test("the constants are those of the reference", () => {
  const constants = referenceRows("Inputs").filter(([, changes]) => changes === "never").map(([name]) => name);
  const query = read("grammar/tree-sitter/queries/highlights.scm");
  assert.deepEqual(query.match(/#any-of\? @constant.builtin "(.*)"\)/)[1].split('" "'), constants);
  const { patterns } = JSON.parse(read("grammar/vscode/syntaxes/ppart.tmLanguage.json")).repository.atom;
  const { match } = patterns.find(({ name }) => name === "constant.language.ppart");
  assert.equal(match, `\\b(?:${constants.join("|")})\\b`);
});
