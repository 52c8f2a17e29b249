import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { npmProgram, root } from "../../scripts/lib/run.mjs";
import { install, pack, succeed } from "./support/install.mjs";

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

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(root, "package-lock.json"), "utf8"), /"resolved"/);
});
