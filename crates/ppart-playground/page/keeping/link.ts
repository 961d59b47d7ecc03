// Share links. The text is in the part after the `#`, which a browser does not send to the server.
//
// That part is `name=NAME&text=DATA`, with `&flat=1` for a 2D profile. DATA is UTF-8, in zlib's format, in base64url.

import { safeName, type TextFile } from "./file.ts";

/** The most bytes of text in a link. */
const LONGEST_TEXT = 128 << 10;
const TOO_LONG = `a link holds up to ${LONGEST_TEXT >> 10} KiB of text`;
const DAMAGED = "it is damaged or cut short; ask for it again";
/** Compressed bytes are fed in this many at a time. Each may become a thousand, so this bounds what is made past the limit. */
const SLICE = 256;

export async function linkTo({ name, text, isFlat }: TextFile): Promise<string> {
  const plain = new Blob([text]);
  if (plain.size > LONGEST_TEXT) throw new Error(`${TOO_LONG}; download it instead`);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const url = new URL(location.href);
  url.hash = new URLSearchParams({ name, ...(isFlat && { flat: "1" }), text: data }).toString();
  return url.href;
}

/** The text, or nothing if it is too long. */
async function inflate(data: string): Promise<string | undefined> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let fed = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (fed >= binary.length) return controller.close();
      controller.enqueue(Uint8Array.from(binary.slice(fed, fed + SLICE), (character) => character.charCodeAt(0)));
      fed += SLICE;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces: BlobPart[] = [];
  let length = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    length += piece.value.length;
    if (length > LONGEST_TEXT) {
      await reader.cancel();
      return undefined;
    }
  }
  return new Blob(pieces).text();
}

export async function fileInLink(fields: URLSearchParams): Promise<TextFile> {
  const data = fields.get("text") ?? "";
  if (data.length > 2 * LONGEST_TEXT) throw new Error(TOO_LONG);
  const text = await inflate(data).catch(() => {
    throw new Error(DAMAGED);
  });
  if (text === undefined) throw new Error(TOO_LONG);
  return { name: safeName(fields.get("name") ?? ""), text, isFlat: fields.has("flat") };
}
