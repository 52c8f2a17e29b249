// The part trees of files: `nodes()` and each object's `node`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Scene } from "raypick";
import { dataFolder, modelPath, needsData } from "../../scripts/lib/data.mjs";
import { assembly } from "../support/assemblies.mjs";
import { failure } from "../support/assertions.mjs";
import { binaryStl } from "../support/files.mjs";
import { orthographic, quad, seeded } from "../support/meshes.mjs";
import { initWatchingMemory } from "../support/wasm-memory.mjs";

const memory = await initWatchingMemory();

const load = (scene, ...file) => scene.load(Buffer.from(assembly(...file)));
async function loaded(...file) {
  const scene = new Scene();
  await load(scene, ...file);
  return scene;
}

const TRUCK = [
  { name: "truck", mesh: 1, children: [3, 1], extras: { mass: 2.5, tags: ["a", null] } },
  { name: "axle", children: [2, 4] },
  { name: "wheel", mesh: 0 },
  { name: "camera" },
  { mesh: 1 },
];

test("nodes come parents first with their own objects, and those without any below are left out", async () => {
  const scene = await loaded(TRUCK);
  assert.deepEqual(scene.nodes(), [
    { id: 0, parent: null, name: "truck", objects: [0, 1], extras: { mass: 2.5, tags: ["a", null] } },
    { id: 1, parent: 0, name: "axle", objects: [] },
    { id: 2, parent: 1, name: "wheel", objects: [2] },
    { id: 3, parent: 1, name: "pair", objects: [3, 4] },
  ]);
  assert.deepEqual(
    scene.objects().map(({ node }) => node),
    [0, 0, 2, 3, 3],
  );
  assert.equal(scene.object(2).node, 2);
});

test("arrays, instances and files without a tree have no node, and a failed load uses no ids", async () => {
  const scene = new Scene();
  const plain = [scene.add(quad()), ...(await scene.load(binaryStl(quad())))];
  assert.deepEqual(scene.nodes(), []);
  const [first] = await load(scene, [{ mesh: 0 }]);
  plain.push(scene.instance(first));
  await assert.rejects(load(scene, [{ mesh: 0, children: [0] }]), failure("bad-file"));
  const [second] = await load(scene, [{ mesh: 0 }]);
  for (const id of plain) assert.ok(!("node" in scene.object(id)));
  assert.deepEqual(
    scene.nodes().map(({ id, objects }) => [id, objects]),
    [
      [0, [first]],
      [1, [second]],
    ],
  );
  scene.dispose();
  assert.throws(() => scene.nodes(), failure("disposed"));
});

test("a node has all its GPU instances", async () => {
  const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } };
  const scene = await loaded([{ mesh: 1, extensions, children: [1] }, { mesh: 0 }]);
  assert.deepEqual(
    scene.nodes().map(({ objects }) => objects),
    [[...Array(12).keys()], [12]],
  );
});

test("extras are plain data of any type, and a copy", async () => {
  const values = ['{"__proto__":{"x":1},"é\\ud800":"<b>"}', "0", '""', "false", "null", "[1e999,[]]"];
  const nodes = values.map((_, place) => ({ mesh: 0, extras: `@${place}` }));
  const text = assembly(nodes, [...values.keys()]).replace(/"@(\d)"/g, (_, place) => values[place]);
  const scene = new Scene();
  await scene.load(Buffer.from(text));
  scene.nodes()[0].extras.changed = true;
  assert.deepEqual(
    scene.nodes().map(({ extras }) => extras),
    values.map((value) => JSON.parse(value)),
  );
});

test("large extras on a node that is placed 4,096 times are kept once", async () => {
  const forks = Array.from({ length: 12 }, (_, level) => ({ children: [level + 1, level + 1] }));
  const scene = await loaded([...forks, { mesh: 0, extras: { text: "x".repeat(2e6) } }]);
  const nodes = scene.nodes();
  assert.deepEqual([nodes.length, nodes.at(-1).objects, nodes.at(-1).extras.text.length], [8191, [4095], 2e6]);
  assert.ok(memory.buffer.byteLength < 1e8);
});

/** What `nodes()` must give for a file whose first ids are these, by recursion over its JSON. */
function expectedNodes({ nodes, meshes, scenes }, next) {
  const draws = (node) => "mesh" in node || (node.children ?? []).some((child) => draws(nodes[child]));
  const visit = (index, parent) => {
    const node = nodes[index];
    if (!draws(node)) return [];
    const [id, mesh] = [next.node++, meshes[node.mesh]];
    const own = {
      id,
      parent,
      name: node.name || mesh?.name || "",
      objects: mesh?.primitives.map(() => next.object++) ?? [],
    };
    if ("extras" in node) own.extras = node.extras;
    return [own, ...(node.children ?? []).flatMap((child) => visit(child, id))];
  };
  return scenes[0].nodes.flatMap((root) => visit(root, null));
}

test("through random loads and removals, a node goes with the last object at or below it", async () => {
  const [scene, random, next] = [new Scene(), seeded(3), { node: 0, object: 0 }];
  const below = (count) => Math.floor(random() * count);
  let expected = [];
  for (let round = 0; round < 25; round++) {
    const nodes = Array.from({ length: 2 + below(14) }, (_, place) => ({
      name: `n${place}`,
      children: [],
      ...((place === 0 || random() < 0.4) && { mesh: below(2) }),
    }));
    for (let place = 2; place < nodes.length; place++) nodes[below(place)].children.push(place);
    await load(scene, nodes, [1, 0]);
    expected.push(...expectedNodes(JSON.parse(assembly(nodes, [1, 0])), next));
    assert.equal(scene.add(quad()), next.object++);
    for (const { id } of scene.objects().filter(() => random() < (round % 6 === 5 ? 1 : 0.4))) {
      scene.remove(id);
      for (const node of expected) node.objects = node.objects.filter((object) => object !== id);
      const isHeld = (node) => node.objects.length > 0 || expected.some((it) => it.parent === node.id && isHeld(it));
      expected = expected.filter(isHeld);
      assert.deepEqual(scene.nodes(), expected);
    }
    for (const { id, node } of scene.objects())
      assert.equal(node, expected.find(({ objects }) => objects.includes(id))?.id);
  }
});

test("a tree's memory is freed with its objects", async () => {
  const [scene, file] = [new Scene(), Buffer.from(assembly([{ children: [1], extras: "x".repeat(1e6) }, { mesh: 1 }]))];
  const rounds = async (count) => {
    for (let round = 0; round < count; round++) {
      const ids = await scene.load(file);
      assert.equal(scene.nodes().length, 2);
      for (const id of ids) scene.remove(id);
    }
    return memory.buffer.byteLength;
  };
  assert.equal(await rounds(3), await rounds(30));
});

test("public files have the trees of their JSON", needsData, async () => {
  const metadata = ["gltf_extras.glb", "nested.glb"].map((name) => join(dataFolder, "looks/metadata", name));
  const counts = [];
  for (const path of [modelPath("bench/2CylinderEngine.glb"), ...metadata]) {
    const [scene, glb] = [new Scene(), readFileSync(path)];
    const ids = await scene.load(glb, { onWarning() {} });
    const json = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
    assert.deepEqual(scene.nodes(), expectedNodes(json, { node: 0, object: 0 }));
    counts.push([scene.nodes().filter(({ objects }) => objects.length > 0).length, ids.length]);
  }
  assert.deepEqual(counts[0], [67, 115]);
});

/** The part that a box over each triangle takes. Triangle t lies from x = t to t + 1. */
async function partsOf(text, format) {
  const scene = new Scene();
  await scene.load(Buffer.from(text), { format });
  const [{ triangles }, ...others] = scene.objects();
  assert.equal(others.length, 0);
  const view = { projection: orthographic(20, 20, -1, 1), viewport: [0, 0, 400, 400] };
  return Array.from({ length: triangles }, (_, t) => {
    const region = { box: [201 + t * 10, 201, 203 + t * 10, 203] };
    return scene.select(region, view, { whole: "part" })[0].triangles.join("");
  });
}

test("an OBJ's part is an `o`, or where it has only one the groups of a name", async () => {
  for (const [lines, expected] of [
    ["o a,f,f,o b,f,o a,f", ["01", "01", "2", "3"]],
    ["o a,g x,f,g y,f,o b,f,g x,f", ["01", "01", "23", "23"]],
    ["g x,f,g y,f,g x,f", ["02", "1", "02"]],
    ["o all,g x,f,f,g y,f", ["01", "01", "2"]],
    ["f,g x,f,g y,f,o a,f,g z,f,o b,f,o,f", ["06", "1", "2", "34", "34", "5", "06"]],
    ["o a,f,f", ["01", "01"]],
    ["f,f", ["01", "01"]],
  ]) {
    let t = 0;
    const face = () => `v ${t} 0 0\nv ${t} 1 0\nv ${++t} 0 0\nf -3 -2 -1`;
    const text = lines.split(",").map((line) => (line === "f" ? face() : line));
    assert.deepEqual(await partsOf(`${text.join("\n")}\n`, "obj"), expected, lines);
  }
});

test("an object lists its parts, an `o` by its own name", async () => {
  for (const [lines, expected] of [
    ["o a,g x,f,g y,f,o b,f,g x,f,o c,g x,f", "a: 0 1, b: 2 3, c: 4"],
    ["o all,g x,f,g y,f,g x,f", "x: 0 2, y: 1"],
    ["f,g x,f,o a,f,o,g y,f", "x: 0, a: 1, y: 2"],
    ["f,f", undefined],
  ]) {
    const scene = new Scene();
    const text = `v 0 0 0,v 1 0 0,v 0 1 0,${lines},`.replaceAll("f", "f 1 2 3").replaceAll(",", "\n");
    const [object] = await scene.load(Buffer.from(text));
    const { parts } = scene.object(object);
    assert.equal(parts?.map(({ name, groups }) => `${name}: ${groups.join(" ")}`).join(", "), expected);
  }
});

test("each solid of a text STL is a part, whatever its name", async () => {
  const facet = (t) =>
    `facet normal 0 0 1\nouter loop\nvertex ${t} 0 0\nvertex ${t + 1} 0 0\nvertex ${t} 1 0\nendloop\nendfacet\n`;
  const solids = [[0, 1], [2], [3]].map((own) => `solid mesh\n${own.map(facet).join("")}endsolid mesh\n`);
  assert.deepEqual(await partsOf(solids.join(""), "stl"), ["01", "01", "2", "3"]);
});
