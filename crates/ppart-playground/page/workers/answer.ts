// The worker's side of `Remote`.

import init from "../../generated/ppart_playground.js";
import type { Reply, Request, Source } from "../protocol.ts";

type Method = (...parameters: unknown[]) => unknown;

function failure(error: unknown): Reply {
  // Rust's `Err` arrives as a string, and its panic as an `Error`.
  if (typeof error === "string") return { refusal: error };
  // A failed allocation skips the panic hook, and only traps.
  if (error instanceof WebAssembly.RuntimeError) return { crash: `it ran out of memory or trapped (${error.message})` };
  return { crash: error instanceof Error ? error.message : String(error) };
}

/** Answers the page's calls one at a time, with the methods that `open` gives once the module is running. */
export function answer<Api extends object>(open: () => Api | Promise<Api>): void {
  let opened: Promise<Api>;
  let last = Promise.resolve();
  self.onmessage = ({ data }: MessageEvent<Request>) => {
    if (!("method" in data)) {
      opened = init({ module_or_path: data }).then(open);
      return;
    }
    last = last.then(async () => {
      const api = await opened.catch((error: unknown) => {
        self.postMessage({ unavailable: error instanceof Error ? error.message : String(error) } satisfies Reply);
      });
      if (!api) return;
      try {
        const value = await (api[data.method as keyof Api] as Method)(...data.parameters);
        const transfer = value instanceof Object && "picture" in value ? [value.picture as ImageBitmap] : [];
        self.postMessage({ value } satisfies Reply, { transfer });
      } catch (error) {
        self.postMessage(failure(error));
      }
    });
  };
}

/** A source as JSON. Rust's strings cannot hold half of a surrogate pair, so one becomes U+FFFD, which is as long. */
export function encode({ text, isFlat }: Source): string {
  return JSON.stringify({ text: text.replace(/\p{Surrogate}/gu, "\ufffd"), isFlat });
}
