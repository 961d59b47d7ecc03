// The worker that answers the editor.

import { gallery, galleryFile, Language } from "../../generated/ppart_playground.js";
import type { LanguageApi } from "../protocol.ts";
import { answer, encode } from "./answer.ts";

const { parse } = JSON;

answer((): LanguageApi => {
  const language = new Language();
  return {
    gallery: () => parse(gallery()),
    galleryFile,
    highlight: (source) => language.highlight(encode(source)),
    check: (source) => parse(language.check(encode(source))),
    complete: (source, offset) => parse(language.complete(encode(source), offset)),
    hover: (source, offset) => parse(language.hover(encode(source), offset)),
    format: (source) => language.format(encode(source)),
    listing: (source, form, emitter) => parse(language.listing(encode(source), form, emitter)),
  };
});
