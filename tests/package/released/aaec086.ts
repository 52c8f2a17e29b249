// A program that uses what the release at commit aaec086 added. It throws where an answer is not what it was then.
// This file never changes.

import {
  type Face,
  init,
  type ObjectInfo,
  RaypickError,
  Scene,
  type SceneNode,
  type TriangleSetInput,
  type View,
  Widget,
} from "raypick";
import "raypick/element";
import { link } from "raypick/three";
import { BackSide, Group, Mesh, MeshBasicMaterial, PlaneGeometry } from "three";

function same(found: unknown, expected: unknown): void {
  const [left, right] = [found, expected].map((value) =>
    JSON.stringify(value, (_, item) =>
      typeof item === "number" ? Number(item.toFixed(5)) : ArrayBuffer.isView(item) ? [...(item as Uint8Array)] : item,
    ),
  );
  if (left !== right) throw new Error(`expected ${right}, but found ${left}`);
}

const QUAD = { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] };
const CUBE = {
  positions: [-1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1, -1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1],
  indices: [4, 5, 6, 4, 6, 7, 0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7],
};
const TOP = [{ object: 0, triangles: [0, 1] }];
const VIEW: View = { projection: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.25, 0, 0, 0, 0, 1], viewport: [0, 0, 200, 200] };
const DOWN = { origin: [0.5, -0.5, 5], direction: [0, 0, -1] };

const FILES: Record<string, BodyInit> = {
  "/lid.bin": new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]),
  "/lid.gltf": JSON.stringify({
    asset: { version: "2.0" },
    nodes: [
      { name: "box", children: [1], extras: { serial: 7 } },
      { name: "lid", mesh: 0 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ name: "tin" }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "lid.bin", byteLength: 36 }],
  }),
};
/** Answers every request itself. */
const fetchFile = async (url: URL) => new Response(FILES[url.pathname]);
const LID = "https://models.invalid/lid.gltf";

/** The wall of a tube of radius 2 about the z axis. */
function tube(sides: number) {
  const [positions, indices]: [number[], number[]] = [[], []];
  for (let side = 0; side < sides; side++) {
    const [angle, at, next] = [(2 * Math.PI * side) / sides, 2 * side, 2 * ((side + 1) % sides)];
    for (const z of [0, 3]) positions.push(2 * Math.cos(angle), 2 * Math.sin(angle), z);
    indices.push(at, next, next + 1, at, next + 1, at + 1);
  }
  return { positions, indices };
}

export async function useScene(): Promise<void> {
  await init();
  const scene = new Scene();
  scene.add({ ...CUBE, opacity: 0.5, side: "both", triangleColors: new Uint8Array(36) });
  const info: ObjectInfo = scene.object(0);
  same([info.id, info.triangles, info.opacity, info.side], [0, 12, 0.5, "both"]);
  scene.update(0, { opacity: 1, triangleColors: null, colors: new Uint8Array(24) });

  const top: Face = scene.face({ object: 0, triangle: 1 });
  same([top.kind, top.set, top.point?.[2], top.axis], ["plane", TOP, 1, [0, 0, 1]]);
  const whole: TriangleSetInput = [{ object: 0 }];
  same(scene.measure(whole).volume, 8);
  same(scene.combine(whole, [{ object: 0, triangles: new Uint32Array([1, 0]) }], "intersect"), TOP);
  same(scene.expand(TOP, 3), scene.combine(whole, [], "add"));
  same(scene.corners([{ object: 0, triangles: [0] }]), [-1, -1, 1, 1, -1, 1, 1, 1, 1]);
  const nearest = scene.closest([0.5, -0.5, 3]);
  same([nearest?.distance, nearest && scene.pointAt(nearest)], [2, [0.5, -0.5, 1]]);
  same(scene.closest([0, 0, 3], { far: 1 }), null);
  same(scene.raycast(DOWN, { clip: [[0, 0, -1, 0]], cap: true })?.cap, { point: [0.5, -0.5, 0], normal: [0, 0, 1] });
  const snap = scene.pick(148, 101, VIEW, { snap: 6, snapTo: "features" })?.snap;
  same([snap?.kind, snap?.point], ["midpoint", [1, 0, 1]]);
  scene.remove(0);

  const wall = scene.face({ object: scene.add(tube(48)), triangle: 0 });
  same([wall.kind, wall.radius, wall.concave, wall.set[0]?.triangles.length], ["cylinder", 2, false, 96]);
  scene.add({ ...QUAD, uvs: [0, 0, 1, 0, 1, 1, 0, 1], normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1] });
  same(scene.raycast(DOWN, { cutouts: false })?.uv, [0.75, 0.25]);

  same(await scene.load(LID, { fetch: fetchFile, sides: "file", textures: false }), [3]);
  const nodes: readonly SceneNode[] = scene.nodes();
  same(
    nodes.map(({ id, parent, name, objects, extras }) => [id, parent, name, objects, extras]),
    [
      [0, null, "box", [], { serial: 7 }],
      [1, 0, "lid", [3], undefined],
    ],
  );
  const lid = scene.object(3);
  same([lid.node, lid.material?.name, lid.side], [1, "tin", "front"]);
  const error = await scene.load(new TextEncoder().encode("text"), { format: "3mf" }).catch((thrown) => thrown);
  same(error instanceof RaypickError && error.code, "bad-file");
  scene.dispose();

  const mesh = new Mesh(new PlaneGeometry(2, 2), new MeshBasicMaterial({ side: BackSide }));
  const linked = await link(new Group().add(mesh), { materials: true });
  same([linked.ids(mesh), linked.scene.raycast(DOWN)], [[0], null]);
  mesh.rotation.x = Math.PI;
  linked.sync(mesh);
  same(linked.scene.raycast(DOWN)?.distance, 5);
  linked.dispose();
}

function newCanvas(): HTMLCanvasElement {
  const canvas = document.body.appendChild(
    Object.assign(document.createElement("canvas"), { width: 200, height: 200 }),
  );
  canvas.style.cssText = "position:fixed;left:0;top:0;width:200px;height:200px";
  return canvas;
}

export async function usePage(): Promise<void> {
  const canvas = newCanvas();
  const widget = new Widget(canvas, { tool: "face", mode: "toggle", edges: "creases", cap: true });
  widget.addEventListener("error", ({ detail }) => reportError(detail.error));
  widget.scene.add(CUBE);
  widget.fit([{ object: 0 }], { direction: [0, 0, 1] });
  same(
    [widget.camera.target, widget.camera.position.slice(0, 2)],
    [
      [0, 0, 0],
      [0, 0],
    ],
  );
  widget.selection = [{ object: 0, triangles: new Uint32Array([1, 0]) }];
  same(widget.selection, TOP);
  widget.highlight("all", [{ object: 0 }], "gold");
  widget.configure({ tool: "part" });
  widget.dispose();
  canvas.remove();

  const scene = new Scene();
  scene.add({ ...QUAD, uvs: [0, 0, 1, 0, 1, 1, 0, 1], texture: new ImageData(new Uint8ClampedArray(4).fill(255), 1) });
  const over = Widget.over(newCanvas(), { scene, view: VIEW, tool: "lasso" });
  same(over.pick({ clientX: 125, clientY: 110 })?.point, [0.5, -0.2, 0]);
  over.view = { ...VIEW, view: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1] };
  same(over.pick({ clientX: 125, clientY: 110 })?.point, [-0.5, -0.2, 0]);
  over.dispose();

  const element = document.body.appendChild(document.createElement("ray-pick"));
  Object.assign(element, { fetch: fetchFile, direction: "0 0 1", up: "0 1 0", src: LID });
  const loaded = new Promise((resolve) => element.addEventListener("load", resolve));
  const [shown] = await Promise.all([element.ready, loaded]);
  same([element.getAttribute("direction"), shown.scene.measure().area], ["0 0 1", 0.5]);
}
