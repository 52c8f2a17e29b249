// Text that Rust keeps for a caller. UTF-8 cannot hold half a surrogate pair, so those go in escaped and come back whole.

import type { Texts } from "./wasm/core.js";

export const escapeText = (text: string): string =>
  text.replace(/[\p{Surrogate}\uffff]/gu, (unit) => `\uffff${unit.charCodeAt(0).toString(16)}`);

const restore = (text: string): string =>
  text.replace(/\uffff([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

export function readTexts({ joined, lengths }: Texts): string[] {
  const hasEscapes = joined.includes("\uffff");
  let end = 0;
  return Array.from(lengths, (length) => {
    end += length;
    const text = joined.slice(end - length, end);
    return hasEscapes ? restore(text) : text;
  });
}
