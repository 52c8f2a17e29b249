// Each textured or transparent public file beside three.js drawing the same view. RAYPICK_PICTURES keeps the pictures.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { needsData } from "../../scripts/lib/data.mjs";
import { pageTest } from "../support/browser.mjs";

/** With whether it has a texture that decides its colours. */
const FILES = {
  "looks/textured/cat.glb": true,
  "looks/textured/flag/flag.glb": true,
  "looks/textured/fuze_ascii/fuze_ascii.ply": true,
  "looks/textured/TextureSettingsTest/TextureSettingsTest.gltf": true,
  "looks/textured/TextureTransformTest/TextureTransformTest.gltf": true,
  "looks/alpha/AlphaBlendModeTest.glb": true,
  "looks/alpha/01_alpha_blend/01_alpha_blend.gltf": true,
  "looks/alpha/01_alpha_mask/01_alpha_mask.gltf": true,
  "looks/alpha/11_factors_and_textures/11_factors_and_textures.gltf": false,
  "looks/alpha/box-complex-material-alpha/box-complex-material-alpha.obj": true,
  "looks/mtl/fuze/fuze.obj": true,
  "looks/mtl/box-texture-options/box-texture-options.obj": true,
  "looks/mtl/cube_with_white_spaces/cube with white spaces.obj": true,
  "models/gltf/glass-table.glb": false,
  "models/gltf/Fox.glb": true,
};
/** The share of a model's pixels that may differ, at outlines and in highlights. */
const MOST_UNLIKE = 0.02;

async function compare([url, options]) {
  const { loadInThree, comparePictures, compareUvs } = await import("/tests/support/browser-three.mjs");
  const warnings = [];
  for (const { id } of scene.objects()) scene.remove(id);
  await scene.load(url, { sides: "file", onWarning: (warning) => warnings.push(warning), ...options });
  if (options.textures) window.world = await loadInThree(url);
  // That cube's image is on a face that looks away.
  widget.fit(undefined, { direction: url.includes("white spaces") ? [-1, -1, -1] : [0.35, 0.4, 1] });
  await idle();
  return { warnings, ...comparePictures(world, widget), ...(options.textures && compareUvs(world, widget)) };
}

pageTest("the public files look as three.js draws them, and have its uvs", needsData, async (page, context) => {
  await page.evaluate(async () => {
    await mount({ objects: [], style: "width:240px;height:240px", camera: { projection: "perspective" } });
  });
  for (const [file, isTextured] of Object.entries(FILES)) {
    await context.test(file, async (context) => {
      const { both, warnings, ...counts } = await page.evaluate(compare, [`/${file}`, { textures: true }]);
      const folder = process.env.RAYPICK_PICTURES;
      if (folder) writeFileSync(join(folder, `${basename(file)}.png`), Buffer.from(both.split(",")[1], "base64"));
      context.diagnostic(JSON.stringify(counts));
      assert.doesNotMatch(warnings.join(), /image|material/);
      assert.ok(counts.covered > 2000 && counts.unlike <= counts.covered * MOST_UNLIKE);
      assert.ok(counts.worst < 1e-4);
      if (!isTextured) return;
      assert.ok(counts.rays > 5);
      const bare = await page.evaluate(compare, [`/${file}`, { textures: false }]);
      assert.ok(bare.unlike > bare.covered * MOST_UNLIKE, `without its images, only ${bare.unlike} pixels differ`);
    });
  }
});
