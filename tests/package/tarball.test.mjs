import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { npmProgram, root } from "../../scripts/lib/run.mjs";
import { install, pack, spawn, succeed, temporaryFolder } from "./support/install.mjs";

const tarball = pack();

test("publint has no error or warning", () => {
  succeed(root, npmProgram("publint"), ["run", tarball, "--strict"]);
});

test("Are The Types Wrong finds nothing for an ES module package", () => {
  const flags = ["--profile", "esm-only", "--no-definitely-typed", "--exclude-entrypoints", "raypick.wasm"];
  succeed(root, npmProgram("attw"), [tarball, ...flags]);
});

test("it installs nothing but itself, not even three.js", () => {
  const installed = readdirSync(join(install({ from: tarball }), "node_modules"));
  assert.deepEqual(
    installed.filter((name) => !name.startsWith(".")),
    ["raypick"],
  );
});

test("it has no script that an install would run or warn of", () => {
  const app = temporaryFolder();
  writeFileSync(join(app, "package.json"), "{}");
  const { status, output } = spawn(app, "npm", ["install", "--no-audit", "--no-fund", tarball]);
  assert.equal(status, 0, output);
  assert.doesNotMatch(output, /warn.*script/i);
  // Older versions of npm do not warn.
  const { scripts } = JSON.parse(readFileSync(join(app, "node_modules/raypick/package.json"), "utf8"));
  assert.deepEqual(
    ["preinstall", "install", "postinstall", "prepare"].filter((name) => name in scripts),
    [],
  );
});

test("every link and image of its README and docs is packed too", () => {
  const folder = join(install({ from: tarball }), "node_modules/raypick");
  const pages = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".md"));
  const targets = pages.flatMap((page) => {
    const prose = readFileSync(join(folder, page), "utf8").replace(/```[\s\S]*?```|`.*?`/g, "");
    return [...prose.matchAll(/(?:\]\(|\b(?:src|href)=")(?![a-z]+:)([^)"#\s]+)/g)].map(([, link]) =>
      join(dirname(page), link),
    );
  });
  assert.ok(targets.includes(join("docs", "demo.png")));
  assert.deepEqual(
    targets.filter((target) => !existsSync(join(folder, target))),
    [],
  );
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(root, "package-lock.json"), "utf8"), /"resolved"/);
});
