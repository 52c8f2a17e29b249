import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { install, pack, succeed } from "./support/install.mjs";
import { assertTypeChecks, RESOLUTIONS } from "./support/typescript.mjs";

const tarball = pack();
const bare = install({ from: tarball });
const withThree = install({ from: tarball, borrow: ["three", "@types/three"] });
const source = (name) => ({ [`checked-${name}`]: readFileSync(join(bare, name), "utf8") });

for (const [resolution, options] of Object.entries(RESOLUTIONS)) {
  test(`under ${resolution} resolution, the declarations need no other package's`, () => {
    assertTypeChecks(bare, source("usage.ts"), options);
  });

  test(`under ${resolution} resolution, raypick/three takes three.js's types`, () => {
    assertTypeChecks(withThree, source("usage-three.ts"), { ...options, skipLibCheck: true });
  });
}

const shared = resolve(root, process.env.RAYPICK_DATA ?? "../shared");
const contractFile = [join(shared, "api.d.ts"), join(shared, "..", "api.d.ts")].find(existsSync);
const needsContract = { skip: !contractFile && "api.d.ts is absent; RAYPICK_DATA names its folder" };

/** Each module's name, with the kind and name of each export. */
function readContract() {
  const text = readFileSync(contractFile, "utf8");
  const modules = [...text.matchAll(/^declare module "(.+)" \{$([\s\S]+?)^\}/gm)].map(([, module, body]) => ({
    module,
    exports: [...body.matchAll(/^ {2}export (\w+) (\w+)/gm)].map(([, kind, name]) => ({ kind, name })),
  }));
  assert.equal(modules.length, 3);
  return { text, modules };
}

const isValue = ({ kind }) => kind === "class" || kind === "function";

test("each entry point exports exactly the contract's values", needsContract, () => {
  for (const { module, exports } of readContract().modules) {
    const script = `console.log(JSON.stringify(Object.keys(await import("${module}"))))`;
    const found = JSON.parse(succeed(bare, process.execPath, ["--input-type=module", "-e", script]));
    const expected = exports.filter(isValue).map(({ name }) => name);
    assert.deepEqual(found, expected.sort());
  }
});

/** Methods are compared loosely as wholes, so their parameters and results are compared one by one. */
const RELATIONS = `
  type Fits<A, B> = [A] extends [B] ? true : false;
  type Same<A, B> = [Fits<A, B>, Fits<B, A>, Fits<keyof A, keyof B>, Fits<keyof B, keyof A>][number];
  type Serves<Ours, Theirs> = 0 extends 1 & Ours ? false
    : [Ours, Theirs] extends [(...args: infer P) => infer R, (...args: infer Q) => infer S] ? Fits<Q, P> | Fits<R, S>
    : Fits<Ours, Theirs>;
  type Unserved<Ours, Theirs> = {
    [K in keyof Theirs]-?: K extends keyof Ours ? (Serves<Ours[K], Theirs[K]> extends true ? never : K) : K;
  }[Exclude<keyof Theirs, Theirs extends HTMLElement ? keyof HTMLElement : never>];
  declare function holds<_ extends true>(): void;
  declare function none<_ extends never>(): void;`;

function comparisons({ kind, name }) {
  const [ours, theirs] = [`Ours.${name}`, `Theirs.${name}`];
  if (kind === "function") return `holds<Serves<typeof ${ours}, typeof ${theirs}>>();`;
  const members = `holds<Fits<${ours}, ${theirs}>>(); none<Unserved<${ours}, ${theirs}>>();`;
  // The contract leaves the error's constructor to Error.
  if (name === "RaypickError") return members;
  if (kind === "class") {
    return `${members} holds<Fits<ConstructorParameters<typeof ${theirs}>, ConstructorParameters<typeof ${ours}>>>();`;
  }
  return `holds<Same<${ours}, ${theirs}>>();`;
}

test("the declarations keep the contract", needsContract, () => {
  const { text, modules } = readContract();
  // A class with private fields fits only itself, so where the contract mentions one, it means the package's.
  const renamed = text
    .replaceAll('declare module "raypick', 'declare module "contract')
    .replace(/\b(scene\??): Scene\b/g, '$1: import("raypick").Scene');
  const files = { "contract.d.ts": renamed };
  for (const { module, exports } of modules) {
    files[`${module.replace("/", "-")}-contract.ts`] = [
      `import type * as Ours from "${module}";`,
      `import type * as Theirs from "${module.replace("raypick", "contract")}";`,
      RELATIONS,
      ...exports.map(comparisons),
    ].join("\n");
  }
  assertTypeChecks(withThree, files, { ...RESOLUTIONS.bundler, skipLibCheck: true });
});
