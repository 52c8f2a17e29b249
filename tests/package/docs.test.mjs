// The code and the links in the README and docs/.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { install } from "./support/install.mjs";
import { blockOf } from "./support/manual.mjs";
import { assertTypeChecks, RESOLUTIONS } from "./support/typescript.mjs";

/** Names that a block may use without declaring them. A block's own declarations hide these. */
const PRELUDE = `
  import type * as raypick from "raypick";
  import type * as three from "three";
  declare global {
    const scene: raypick.Scene, widget: raypick.Widget, view: raypick.View, ray: raypick.Ray, hit: raypick.Hit;
    const element: import("raypick/element").RayPickElement, canvas: HTMLCanvasElement, gl: WebGL2RenderingContext;
    const positions: Float32Array, indices: Uint32Array, file: File;
    const root: three.Object3D, camera: three.PerspectiveCamera, renderer: three.WebGLRenderer;
  }`;
/** The DOM declares a global `event` already, so a block that uses one is given its own. */
const EVENT = "declare const event: PointerEvent;";
const FENCE = /^ *```(\w*).*\n([\s\S]*?)^ *```/gm;

const pages = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md") && existsSync(join(root, page)));
const read = (page) => readFileSync(join(root, page), "utf8").replaceAll("\r\n", "\n");

test("every block of JavaScript or TypeScript type-checks against the installed package", () => {
  const files = {};
  for (const page of pages) {
    const text = read(page);
    for (const { 1: language, 2: code, index } of text.matchAll(FENCE)) {
      if (!/^([jt]sx?|mjs|javascript|typescript)$/.test(language)) continue;
      // Blank lines before it make an error's line the page's own.
      const padding = "\n".repeat(text.slice(0, index).split("\n").length);
      const name = `${page.replace("/", "-")}.${padding.length}.${language.endsWith("x") ? "tsx" : "ts"}`;
      files[name] = `${padding}${code}\n${/\b(const|let) event\b/.test(code) ? "" : EVENT}\nexport {};`;
    }
  }
  assert.ok(Object.keys(files).length > 0);
  const app = install({
    borrow: [
      "three",
      "react",
      "@react-three/fiber",
      "@babylonjs/core",
      "@types/three",
      "@types/react",
      "@types/react-dom",
      "@types/node",
    ],
  });
  const options = { ...RESOLUTIONS.bundler, jsx: "react-jsx", skipLibCheck: true, types: ["node"] };
  assertTypeChecks(app, { "prelude.ts": PRELUDE, ...files }, options);
});

const prose = (page) => read(page).replace(FENCE, "");
/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), decodeURI(path)) : page;
  return existsSync(join(root, target)) && (!anchor || !target.endsWith(".md") || anchorsOf(target).includes(anchor));
}

test("every relative link leads to a file, and to a heading where it names one", () => {
  const links = pages.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`.*?`/g, "")
        .matchAll(/\]\(([^)\s]+)|\b(?:src|href)="([^"]+)"/g),
    ]
      .map((match) => ({ page, link: match[1] ?? match[2] }))
      .filter(({ link }) => !/^[a-z]+:/.test(link)),
  );
  assert.ok(links.length > 0);
  assert.deepEqual(
    links.filter(({ page, link }) => !leadsSomewhere(page, link)),
    [],
  );
});

test("every recipe, and every block of the README, is run by a test", () => {
  const tests = readdirSync(join(root, "tests"), { recursive: true })
    .filter((name) => name.endsWith(".mjs"))
    .map((name) => read(join("tests", name)))
    .join("\n");
  const namedBy = (call) => [...tests.matchAll(call)].map(([, words]) => words);

  const recipes = namedBy(/\b(?:cook\(context, |recipe\()"(.+?)"/g);
  const headings = [...prose("docs/recipes.md").matchAll(/^## (.+)/gm)].map(([, heading]) => heading);
  assert.equal([...read("docs/recipes.md").matchAll(FENCE)].length, headings.length, "a recipe is one block");
  // A test gets the first heading that begins with its words.
  const tested = recipes.map((words) => headings.find((heading) => heading.startsWith(words)));
  assert.deepEqual(
    headings.filter((heading) => !tested.includes(heading)),
    [],
  );

  const run = namedBy(/\bblockOf\("README.md", "js", "(.+?)"/g).map((words) => blockOf("README.md", "js", words));
  const { scripts } = JSON.parse(read("package.json"));
  for (const [, language, code] of read("README.md").matchAll(FENCE)) {
    // Its commands build the checkout and run these tests, so they can only be looked up.
    if (language === "sh") for (const line of code.trim().split("\n")) assert.ok(line.split(" ")[1] in scripts, line);
    else assert.ok(run.includes(code), `no test runs\n${code}`);
  }
});
