// Users store the numbers of objects and triangles, so no public file's may ever change.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { numberingDigest } from "../support/numbering.mjs";

test("the public files keep their objects and their numbering", needsData, async () => {
  await init();
  const [pinned, found] = [JSON.parse(readFileSync(new URL("numbering.json", import.meta.url))), {}];
  for (const file of Object.keys(pinned)) {
    const scene = new Scene();
    await scene.load(join(dataFolder, file), { onWarning() {} });
    found[file] = numberingDigest(scene);
    scene.dispose();
  }
  assert.deepEqual(found, pinned);
});
