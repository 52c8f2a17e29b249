// The code blocks of the manual, to be run as they stand.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { root } from "../../../scripts/lib/run.mjs";

const read = (page) => readFileSync(join(root, page), "utf8").replaceAll("\r\n", "\n");

/** The first block in that language after those words. */
export function blockOf(page, language, after = "") {
  const text = read(page);
  assert.ok(text.includes(after), `${page} has no "${after}"`);
  return new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms").exec(text.slice(text.indexOf(after)))[1];
}

/** The recipe whose heading begins so, without its types. */
export const recipe = (heading, loader = "ts") =>
  transformSync(blockOf("docs/recipes.md", loader, `## ${heading}`), { loader, jsx: "preserve" }).code;
