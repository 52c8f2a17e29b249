import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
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

test("each entry point exports only the values that are meant to stay", () => {
  const VALUES = {
    raypick: ["RaypickError", "Scene", "Widget", "init", "project", "toViewport", "unproject"],
    "raypick/element": ["RayPickElement"],
    "raypick/three": ["link", "viewOf"],
  };
  for (const [module, expected] of Object.entries(VALUES)) {
    const script = `console.log(JSON.stringify(Object.keys(await import("${module}"))))`;
    assert.deepEqual(JSON.parse(succeed(bare, process.execPath, ["--input-type=module", "-e", script])), expected);
  }
});
