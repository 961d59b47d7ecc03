// The bar under the header, for what goes wrong outside the text and the preview.

import { find, onClick } from "./dom.ts";

const bar = find("#notice", HTMLElement);
const words = find("#notice span", HTMLElement);
onClick("#notice button", dismissNotice);

export function showNotice(message: string): void {
  words.textContent = message;
  bar.hidden = false;
}

export function dismissNotice(): void {
  bar.hidden = true;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs something that the user asked for. If it fails, the notice is `failure` and then the reason. */
export async function attempt(failure: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    showNotice(`${failure}: ${reasonOf(error)}.`);
  }
}
