// The package in a user's own tests.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { install, succeed } from "../package/support/install.mjs";

const app = install({ download: ["jest@30", "jest-environment-jsdom@30", "vitest@3", "jsdom@26", "happy-dom@21"] });
cpSync(new URL("runners", import.meta.url), app, { recursive: true });

test("Jest with jsdom, set up by the line in the docs", () => {
  const [line] = /^.*TextDecoder.*node:util.*$/m.exec(readFileSync(join(root, "docs/bundlers.md"), "utf8")) ?? [];
  assert.ok(line);
  writeFileSync(join(app, "setup.cjs"), line);
  const jest = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js"];
  succeed(app, process.execPath, [...jest, "--env=jsdom", "--testTimeout=120000", "--setupFiles=./setup.cjs"]);
});

for (const dom of ["jsdom", "happy-dom"]) {
  test(`Vitest with ${dom}`, () => {
    const flags = ["--globals", `--environment=${dom}`, "--testTimeout=120000"];
    succeed(app, process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...flags]);
  });
}
