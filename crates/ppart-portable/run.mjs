// Gives the repository's snapshots and assets to a build of ppart-portable, and prints its answer.
// From the repository's root: node crates/ppart-portable/run.mjs BACKEND (FILE.wasm | COMMAND...)
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";

const [backend, program, ...args] = process.argv.slice(2);
const files = ["examples", "fixtures/snapshots/v2", "fixtures/compiled", "fixtures/bench", "fixtures/conformance"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name.replaceAll("\\", "/")}`))
  .filter((path) => /\.(ppart|peffect|scn|ppartb|psnap|png|glb)$/.test(path));
const request = Buffer.from(JSON.stringify([backend, Object.fromEntries(files.map((path) => [path, [...readFileSync(path)]]))]));

if (program.endsWith(".wasm")) {
  const { memory, ppart_request, ppart_answer } = (await WebAssembly.instantiate(readFileSync(program))).instance.exports;
  const requestAt = ppart_request(request.length);
  new Uint8Array(memory.buffer).set(request, requestAt);
  const answerAt = ppart_answer();
  const bytes = Buffer.from(memory.buffer, answerAt);
  console.log(bytes.toString("utf8", 0, bytes.indexOf(0)));
} else {
  execFileSync(program, args, { input: request, stdio: ["pipe", "inherit", "inherit"] });
}
