// A program written against the release at commit 7fc0587. It throws where an answer is not what it was then.
// This file never changes.

import {
  init,
  project,
  RaypickError,
  Scene,
  type TriangleSet,
  toViewport,
  unproject,
  type View,
  Widget,
} from "raypick";
import { RayPickElement } from "raypick/element";
import { link } from "raypick/three";
import { Group, Mesh, PlaneGeometry } from "three";

function same(found: unknown, expected: unknown): void {
  const [left, right] = [found, expected].map((value) =>
    JSON.stringify(value, (_, item) =>
      typeof item === "number" ? Number(item.toFixed(9)) : ArrayBuffer.isView(item) ? [...(item as Uint8Array)] : item,
    ),
  );
  if (left !== right) throw new Error(`expected ${right}, but found ${left}`);
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const QUAD = { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] };
const OBJ = "v 0 0 -2\nv 1 0 -2\nv 1 1 -2\nv 0 1 -2\ng lid\nf 1 2 3 4\n";
const VIEW: View = { projection: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.25, 0, 0, 0, 0, 1], viewport: [0, 0, 40, 40] };
const STORED_SET: TriangleSet = JSON.parse('[{"object":0,"triangles":[0,1]}]');

export async function useScene(): Promise<void> {
  await init();
  const scene = new Scene();
  same(scene.add({ ...QUAD, name: "quad \ud83d", colors: new Uint8Array(12) }), 0);
  same(scene.instance(0, { transform: [...IDENTITY.slice(0, 14), -1, 1], color: "teal" }), 1);
  const stages = new Set<string>();
  same(
    await scene.load(new TextEncoder().encode(OBJ), { format: "obj", onProgress: ({ stage }) => stages.add(stage) }),
    [2],
  );
  same([...stages], ["download", "parse", "build"]);
  same(
    scene
      .objects()
      .map((row) => [row.id, row.name, row.color, row.visible, row.pickable, row.triangles, row.bounds, row.groups]),
    [
      [
        0,
        "quad \ud83d",
        "#ffffff",
        true,
        true,
        2,
        [
          [-1, -1, 0],
          [1, 1, 0],
        ],
        [],
      ],
      [
        1,
        "",
        "teal",
        true,
        true,
        2,
        [
          [-1, -1, -1],
          [1, 1, -1],
        ],
        [],
      ],
      [
        2,
        "",
        "#b9c2cf",
        true,
        true,
        2,
        [
          [0, 0, -2],
          [1, 1, -2],
        ],
        [{ name: "lid", start: 0, count: 2 }],
      ],
    ],
  );
  same([scene.objects()[0]?.transform, scene.geometry(1)], [IDENTITY, QUAD]);

  const ray = { origin: [0.25, 0.5, 5], direction: [0, 0, -2] };
  const hit = scene.raycast(ray);
  same(
    [hit?.object, hit?.triangle, hit?.polygon, hit?.vertices, hit?.barycentric],
    [0, 1, 1, [0, 2, 3], [0.25, 0.625, 0.125]],
  );
  same([hit?.distance, hit?.point, hit?.normal, hit?.frontFacing], [5, [0.25, 0.5, 0], [0, 0, 1], true]);
  same(
    scene.raycastAll(ray, { near: 5.5 }).map(({ object, polygon }) => [object, polygon]),
    [
      [1, 1],
      [2, 0],
    ],
  );
  same([scene.raycast(ray, { side: "back" }), scene.raycast(ray, { far: 4 })], [null, null]);
  same(scene.raycast(ray, { clip: [[0, 0, -1, -0.5]], objects: [0, 2] })?.object, 2);
  same(scene.raycastMany(new Float32Array([0.5, 0, 5, 0, 0, -1, 9, 9, 5, 0, 0, -1])).triangle, [0, -1]);
  same(scene.pick(31, 31, VIEW, { radius: 1, snap: 3 })?.snap?.point, [1, 1, 0]);
  same(scene.select({ box: [0, 0, 40, 40] }, VIEW), STORED_SET);
  same(
    scene
      .select(
        {
          lasso: [
            [19, 19],
            [49, 19],
            [19, 49],
          ],
        },
        VIEW,
        { through: true, contained: true },
      )
      .map(({ object }) => object),
    [2],
  );
  same(scene.select({ brush: [[27, 13]], radius: 1 }, VIEW), [{ object: 0, triangles: [0] }]);
  same(scene.grow({ object: 0, triangle: 1 }, { angle: 1 }), STORED_SET);
  const { triangles, area, volume, centroid, normal } = scene.measure(STORED_SET);
  same([triangles, area, volume, centroid, normal], [2, 4, 0, [0, 0, 0], [0, 0, 1]]);
  same(
    [project([1, 1, 0], VIEW), unproject([30, 30, 0.5], VIEW)],
    [
      [30, 30, 0.5],
      [1, 1, 0],
    ],
  );

  scene.update(0, { pickable: false, positions: QUAD.positions.map((value) => value * 2) });
  same([scene.raycast(ray)?.object, scene.measure().area], [1, 33]);
  scene.remove(1);
  scene[Symbol.dispose]();
  const error = await scene.load(QUAD).catch((thrown: unknown) => thrown);
  same(error instanceof RaypickError && [error.name, error.code], ["RaypickError", "disposed"]);

  const mesh = new Mesh(new PlaneGeometry(2, 2));
  const linked = await link(new Group().add(mesh));
  mesh.position.z = 1;
  linked.sync();
  same([linked.scene.raycast(ray)?.distance, linked.source(0).mesh === mesh], [4, true]);
  linked.dispose();
}

export async function usePage(): Promise<void> {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style.cssText = "position:fixed;left:0;top:0;width:200px;height:200px";
  const widget = new Widget(canvas, { tool: "surface", mode: "add", controls: "cooperative", background: "white" });
  widget.scene.add(QUAD);
  same([widget.camera.target, widget.camera.position.slice(0, 2), widget.camera.fov], [[0, 0, 0], [0, 0], 45]);
  widget.camera = { position: [0, 0, 2], projection: "orthographic", fov: 90 };
  widget.configure({ edges: true, clip: [[1, 0, 0, 5]], selectionColor: "blue" });
  const point = { clientX: 125, clientY: 110 };
  same(
    [toViewport(canvas, point), widget.view.viewport],
    [
      [125, 90],
      [0, 0, 200, 200],
    ],
  );
  same([widget.pick(point)?.point, widget.locate([0.5, -0.2, 0])], [[0.5, -0.2, 0], { x: 125, y: 110, visible: true }]);
  canvas.style.height = "100px";
  same(widget.locate([0, 0, 0]), { x: 100, y: 50, visible: true });

  const heard: unknown[] = [];
  widget.addEventListener("pick", ({ detail }) => heard.push(detail.hit?.object, detail.source.type));
  widget.addEventListener("select", ({ detail }) => heard.push(detail.gesture, detail.mode));
  canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  same([heard, widget.selection], [[0, "keydown", STORED_SET, "add"], STORED_SET]);
  widget.highlight("marked", STORED_SET, "gold");
  widget.selection = [];
  widget.fit(STORED_SET);
  widget.dispose();

  const element = document.body.appendChild(document.createElement("ray-pick"));
  Object.assign(element, { src: `data:,${encodeURIComponent(OBJ)}`, alt: "A lid", up: "0 1 0", tool: "object" });
  const loaded = new Promise((resolve) => element.addEventListener("load", resolve));
  const [shown] = await Promise.all([element.ready, loaded]);
  same(
    [element instanceof RayPickElement, element.getAttribute("alt"), shown.scene.measure().area],
    [true, "A lid", 1],
  );
}
