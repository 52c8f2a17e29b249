// Hidden triangles, and what a material's planes cut away, are in no picture. RAYPICK_PICTURES keeps the pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { needsData } from "../../scripts/lib/data.mjs";
import { pageTest, read } from "../support/browser.mjs";
import { cube, sheet } from "../support/meshes.mjs";
import { screenOf } from "../support/screen.mjs";
import { modelXml, objectXml, packed } from "../support/three-mf.mjs";

const folder = process.env.RAYPICK_PICTURES;
const keep = (page, name) => folder && page.screenshot({ path: join(folder, `${name}.png`) });

/** A cube, after a modifier that is a larger cube round it and a sheet of so many cells across. */
function slicerFile(cells, hasColors) {
  const around = { ...cube(), positions: cube().positions.map((value) => value * 1.4) };
  const before = cells
    ? [around, sheet(cells, cells, (x, y) => [(x / cells) * 3 - 1.5, (y / cells) * 3 - 1.5, 1.2])]
    : [];
  const mesh = { positions: [], indices: [] };
  for (const { positions, indices } of [...before, cube()]) {
    mesh.indices = mesh.indices.concat([...indices].map((index) => index + mesh.positions.length / 3));
    mesh.positions = mesh.positions.concat([...positions]);
  }
  const hidden = mesh.indices.length / 3 - 12;
  const colors = '<m:colorgroup id="9"><m:color color="#0000ff"/><m:color color="#00ff00"/></m:colorgroup>';
  const properties = Array.from({ length: hidden + 12 }, (_, at) => (hasColors ? `pid="9" p1="${at % 2}"` : ""));
  const modifier = `<volume firstid="0" lastid="${hidden - 1}"><metadata key="volume_type" value="ParameterModifier"/></volume>`;
  return packed(modelXml(colors + objectXml(1, mesh, "", properties)), {
    "Metadata/Slic3r_PE_model.config": `<config><object id="1">${hidden ? modifier : ""}</object></config>`,
  }).toString("base64");
}

/** For each look, how many pixels show something, and how many differ between two files. */
async function compare(files) {
  const cut = { clip: [[0, 0, -1, 0.5]], cap: true };
  const looks = [
    {},
    { edges: true },
    { edges: "creases" },
    { edges: "faces" },
    cut,
    { ...cut, painted: true },
    { painted: true },
  ];
  const pictures = [];
  for (const file of files) {
    for (const { id } of scene.objects()) scene.remove(id);
    const [object] = await scene.load(Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0)));
    widget.fit(undefined, { direction: [0.4, 0.5, 1] });
    for (const { painted, ...look } of looks) {
      widget.configure({ edges: false, clip: [], cap: false, ...look });
      widget.selection = painted ? [{ object }] : [];
      await idle();
      pictures.push(new Uint32Array(picture().buffer));
    }
  }
  return looks.map((_, at) => ({
    shown: pictures[at].filter(Boolean).length,
    unlike: pictures[at].filter((pixel, place) => pixel !== pictures[at + looks.length][place]).length,
  }));
}

pageTest("a mesh with hidden triangles is framed and drawn as one without them", async (page) => {
  await page.evaluate(() => mount({ objects: [] }).then(() => undefined));
  // The largest has buffers of its own, and colours give each corner a vertex.
  for (const [cells, hasColors] of [
    [1, false],
    [1, true],
    [130, false],
    [130, true],
  ]) {
    const counts = await page.evaluate(compare, [slicerFile(cells, hasColors), slicerFile(0, hasColors)]);
    assert.ok(
      counts.every(({ shown, unlike }) => shown > 4000 && unlike < 10),
      JSON.stringify({ cells, hasColors, counts }),
    );
  }
});

pageTest("a click on a slicer's file takes the body, from any side", needsData, async (page) => {
  await page.evaluate(async () => {
    await mount({ objects: [], tool: "object", edges: "creases" });
    await scene.load("/cases/prusa-helper-volumes.3mf");
  });
  for (const direction of [
    [1, -1, 1],
    [-1, 0.3, -0.2],
  ]) {
    await page.evaluate((direction) => widget.fit(undefined, { direction }) ?? idle(), direction);
    await page.mouse.click(100, 100);
    const { triangles, volume } = await read(page, () => scene.measure(widget.selection));
    assert.deepEqual([triangles, Math.round(volume)], [12, 8000]);
    await keep(page, `helper volumes ${direction}`);
  }
});

pageTest("over three.js, paint keeps to what a material's planes leave, and shows through the rest", async (page) => {
  await page.evaluate(async () => {
    await overThree();
    window.THREE = await import("three");
    renderer.localClippingEnabled = true;
    window.planes = (...all) => all.map(([x, y, offset]) => new THREE.Plane(new THREE.Vector3(x, y, 0), offset));
  });
  await page.mouse.move(450, 350);
  const steps = {
    "two planes": () => (world.children[0].material.clippingPlanes = planes([1, 0, 0.5], [0, 1, 0.2])),
    "either of them": () => (world.children[0].material.clipIntersection = true),
    "the mesh has moved": () => world.children[0].rotateZ(0.4).translateX(0.3),
    "the near one is cut": () => (world.children[1].material.clippingPlanes = planes([1, 0, -0.45])),
    "nine planes": () => {
      const ring = Array.from({ length: 9 }, (_, at) => [Math.cos(at * 0.7), Math.sin(at * 0.7), 0.8]);
      Object.assign(world.children[0].material, { clippingPlanes: planes(...ring), clipIntersection: false });
    },
    none: () => (world.children[0].material.clippingPlanes = null),
  };
  const areas = new Set();
  for (const [name, step] of Object.entries(steps)) {
    await page.evaluate(`(${step})(); render(); widget.selection = []; undefined`);
    const bare = await screenOf(page);
    await page.evaluate(() => Object.assign(widget, { selection: [{ object: 0 }] }) && idle());
    const painted = await screenOf(page);
    await keep(page, `planes, ${name}`);
    const strays = painted.pixels.filter((own, at) => own === "red" && bare.pixels[at] !== "green").length;
    const [green, left] = [bare.count("green"), painted.count("green")];
    assert.ok(green > 2000 && strays + left < 1.5 * Math.sqrt(green), JSON.stringify({ name, green, strays, left }));
    areas.add(green);
  }
  assert.equal(areas.size, Object.keys(steps).length);
});
