// What was released keeps working. For each release, released/ has its declarations and a program that uses them.
// Additions pass: new exports, members, optional arguments and members of string unions.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { writePage } from "./support/bundlers.mjs";
import { install, succeed } from "./support/install.mjs";
import { openPage, serveFor } from "./support/pages.mjs";
import { assertTypeChecks, RESOLUTIONS } from "./support/typescript.mjs";

const folder = new URL("released/", import.meta.url);
const app = install({ borrow: ["three", "@types/three"] });
const SETTINGS = { ...RESOLUTIONS.bundler, skipLibCheck: true };

/** Methods are compared loosely as wholes, so their parameters and results are compared one by one. */
const RELATIONS = `
type Fits<A, B> = 0 extends 1 & A ? false : [A] extends [B] ? true : false;
type Wide<T> = T extends string ? string : T extends CustomEvent<infer Detail> ? { detail: Wide<Detail> }
  : T extends Function | Event | EventTarget | ArrayBufferView | Promise<unknown> | { isMesh: true } | { add: Function } ? T
  : T extends object ? { [K in keyof T]: Wide<T[K]> } : T;
type Serves<Ours, Theirs> = 0 extends 1 & Ours ? false
  : [Ours, Theirs] extends [(...args: infer P) => infer R, (...args: infer Q) => infer S] ? Fits<Q, P> | Fits<Wide<R>, Wide<S>>
  : Fits<Wide<Ours>, Wide<Theirs>>;
type Unserved<Ours, Theirs> = {
  [K in keyof Theirs]-?: K extends keyof Ours ? (Serves<Ours[K], Theirs[K]> extends true ? never : K) : K;
}[Exclude<keyof Theirs, Theirs extends HTMLElement ? keyof HTMLElement : never>];
declare function holds<_ extends true>(): void;
declare function none<_ extends never>(): void;`;

/** Programs use these, and never make them. */
const PROVIDED = ["Link", "WidgetEvents", "Face", "ObjectInfo", "SceneNode"];

/** Programs make these, and no call returns one, so a member may come to take more. */
const GIVEN = ["WidgetOptions"];

function comparisons({ kind, name }) {
  const [ours, theirs] = [`Ours.${name}`, `Theirs.${name}`];
  if (kind === "function") return `holds<Serves<typeof ${ours}, typeof ${theirs}>>();`;
  if (GIVEN.includes(name)) return `holds<Fits<${theirs}, ${ours}>>(); holds<Fits<keyof ${theirs}, keyof ${ours}>>();`;
  const members = `none<Unserved<${ours}, ${theirs}>>();`;
  if (kind === "class") {
    const statics = `none<Unserved<typeof ${ours}, Omit<typeof ${theirs}, "prototype">>>();`;
    return `${members} ${statics} holds<Fits<ConstructorParameters<typeof ${theirs}>, ConstructorParameters<typeof ${ours}>>>();`;
  }
  if (PROVIDED.includes(name) || name === "Widget" || name === "RayPickElement") return members;
  return `holds<Fits<${theirs}, ${ours}>>(); ${kind === "type" ? `holds<Fits<Wide<${ours}>, Wide<${theirs}>>>();` : members}`;
}

function assertKept(declarations) {
  // A class with private fields fits only itself, so where the release mentions one, it means the package's.
  const renamed = declarations
    .replaceAll(/(declare module|from) "raypick/g, '$1 "released')
    .replace(/ {2}global \{[\s\S]+?\n {2}\}/, "")
    .replace(/\b(scene\??): Scene\b/g, '$1: import("raypick").Scene')
    .replace("Promise<Widget>", 'Promise<import("raypick").Widget>')
    .replace("): Widget;", '): import("raypick").Widget;');
  const files = { "released.d.ts": renamed };
  for (const [, module, body] of declarations.matchAll(/^declare module "(.+)" \{$([\s\S]+?)^\}/gm)) {
    const exports = [...body.matchAll(/^ {2}export (\w+) (\w+)/gm)].map(([, kind, name]) => ({ kind, name }));
    files[`${module.replace("/", "-")}-kept.ts`] = [
      `import type * as Ours from "${module}";`,
      `import type * as Theirs from "${module.replace("raypick", "released")}";`,
      RELATIONS,
      ...exports.map(comparisons),
    ].join("\n");
  }
  assert.equal(Object.keys(files).length, 4);
  assertTypeChecks(app, files, SETTINGS);
}

const releases = readdirSync(folder)
  .filter((name) => name.endsWith(".d.ts"))
  .map((name) => name.slice(0, -".d.ts".length));

for (const release of releases) {
  const [declarations, program] = [".d.ts", ".ts"].map((ending) =>
    readFileSync(new URL(release + ending, folder), "utf8"),
  );

  test(`${release}: today's declarations keep its own`, () => assertKept(declarations));

  test(`${release}: that check notices what is gone or has narrowed`, () => {
    for (const [today, then] of [
      ["remove(object: number): void;", "remove(object: number): void;\n    vanish(): void;"],
      ["remove(object: number)", "remove(object: number | string)"],
      ["readonly polygon: number;", "readonly polygon: string;"],
      ["through: boolean;", "through: boolean | number;"],
      ["through: boolean;", "through: boolean;\n    gone: boolean;"],
      ['"distance" | "none"', '"distance" | "none" | "hammer"'],
    ]) {
      assert.ok(declarations.includes(today), today);
      assert.throws(() => assertKept(declarations.replace(today, then)), /does not satisfy/, then);
    }
  });

  test(`${release}: its program type-checks against its own declarations and against today's`, () => {
    // A declared module comes before an installed one.
    assertTypeChecks(app, { "own.d.ts": declarations, "program.ts": program }, SETTINGS);
    assertTypeChecks(app, { "program.ts": program }, SETTINGS);
  });

  test(`${release}: its program runs, in Node and on a page`, async (context) => {
    const stdin = { contents: program, loader: "ts", resolveDir: app };
    buildSync({
      stdin,
      bundle: true,
      format: "esm",
      external: ["raypick", "raypick/*"],
      outfile: join(app, "program.js"),
    });
    succeed(app, process.execPath, ["-e", 'import("./program.js").then(({ useScene }) => useScene())']);

    const linked = readFileSync(join(app, "program.js"), "utf8").replace(
      /"raypick\/?(\w*)";/g,
      (_, entry) => `"/node_modules/raypick/dist/${entry || "index"}.js";`,
    );
    writeFileSync(join(app, "page.js"), linked);
    writePage(app, "index.html");
    const { page, problems } = await openPage(context, `${await serveFor(context, { "/": app })}/`);
    await page.evaluate(() => import("/page.js").then(({ useScene, usePage }) => useScene().then(usePage)));
    assert.deepEqual(problems, []);
  });
}
