// The dialog that opens a draft, an effect of the gallery, or a new text.

import { find, make, onClick } from "./dom.ts";
import { allDrafts, type Draft, deleteDraft } from "./keeping/drafts.ts";
import type { TextFile } from "./keeping/file.ts";
import { attempt } from "./notice.ts";
import type { Example, LanguageApi } from "./protocol.ts";
import type { Remote } from "./remote.ts";

const NEW_PROFILE = `# How one particle lives, moves and looks. \`t\` goes from 0 at its birth to 1 at its death.

param hue = 30 in 0..360

lifetime = random(1, 1.5)
velocity = cone((0, 1, 0), deg(25)) * random(4, 6)
force = (0, -6, 0)
color = hsv(hue, min(t * 4, 0.8), 1, 1 - t ^ 3)
size_unit = world
width = 0.12
shape = soft
blend = add
`;

const NEW_EFFECT = `# Each block is an emitter: when its particles are born, and the profile that they follow.

param hue = 200 in 0..360

[Burst]
    [ParticleEmitter3D]
        burst = { count = 200 }
        profile = {
            lifetime = random(1, 1.5)
            velocity = shell(6)
            drag = 2.5
            color = hsv(hue, min(t * 4, 0.8), 1, 1 - t ^ 3)
            size_unit = world
            width = 0.12
            shape = soft
            trail = 0.3
            blend = add
        }
    [/ParticleEmitter3D]
[/Burst]
`;

export class Gallery {
  readonly #language: Remote<LanguageApi>;
  readonly #onOpen: (draft: Draft) => void;
  readonly #dialog = find("#gallery", HTMLDialogElement);
  #examples: Example[] | undefined;

  constructor(language: Remote<LanguageApi>, onOpen: (draft: Draft) => void) {
    this.#language = language;
    this.#onOpen = onOpen;
    onClick("#open", () => attempt("The gallery cannot be listed", () => this.#show()));
    onClick("#new-effect", () => this.#choose({ file: { name: "untitled", text: NEW_EFFECT, isFlat: false } }));
    onClick("#new-profile", () => this.#choose({ file: { name: "untitled", text: NEW_PROFILE, isFlat: false } }));
  }

  async list(): Promise<Example[]> {
    this.#examples ??= await this.#language.call("gallery");
    return this.#examples;
  }

  async example(name: string): Promise<TextFile> {
    const found = (await this.list()).find((example) => example.name === name);
    if (!found) throw new Error("the gallery has no effect of that name");
    return { name, text: found.text, isFlat: false };
  }

  async #show(): Promise<void> {
    this.#showDrafts();
    this.#dialog.showModal();
    const cards = (await this.list()).map(({ name, summary, text }) => {
      const picture = make("img", { loading: "lazy", src: `pictures/${name}.png`, alt: "" });
      return make("li", {}, this.#card({ file: { name, text, isFlat: false } }, summary, picture));
    });
    find("#examples", HTMLElement).replaceChildren(...cards);
  }

  #showDrafts(): void {
    const rows = allDrafts().map((draft) => {
      const edited = new Date(draft.time ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const onclick = (): void => {
        if (confirm(`Delete the draft “${draft.file.name}” of ${edited}?`)) deleteDraft(draft);
        this.#showDrafts();
      };
      return make("li", {}, this.#card(draft, edited), make("button", { onclick }, "Delete"));
    });
    find("#drafts", HTMLElement).replaceChildren(...rows);
    find("#drafts-title", HTMLElement).hidden = rows.length === 0;
  }

  #card(draft: Draft, about: string, ...picture: HTMLElement[]): HTMLElement {
    const words = [make("strong", {}, draft.file.name), make("small", {}, about)];
    return make("button", { className: "card", onclick: () => this.#choose(draft) }, ...picture, ...words);
  }

  #choose(draft: Draft): void {
    this.#dialog.close();
    this.#onOpen(draft);
  }
}
