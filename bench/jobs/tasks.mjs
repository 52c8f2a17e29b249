// The longest task of the page's main thread while a widget does something for the first time. Chromium only.

import { MeshBVH } from "three-mesh-bvh";
import { idle } from "../../tests/support/idle.mjs";
import { knot, survey, unwelded } from "../../tests/support/meshes.mjs";
import { peerGeometry } from "../inputs.mjs";
import { figure, race, table } from "../measure.mjs";

const [WIDTH, HEIGHT] = [1280, 720];
const CORNERS = [
  [2, 2],
  [WIDTH - 2, HEIGHT - 2],
];
const LOOP = Array.from({ length: 40 }, (_, step) =>
  [Math.cos, Math.sin].map((wave, axis) => [WIDTH, HEIGHT][axis] * (0.5 + 0.45 * wave(step / 6.5))),
);
const STROKE = Array.from({ length: 6 }, (_, step) => [WIDTH * (0.3 + step * 0.08), HEIGHT / 2]);
const HALF = [[0, 0, -1, 0.01]];

const frame = () => new Promise(requestAnimationFrame);

function send(canvas, type, [x, y], more) {
  const { left, top } = canvas.getBoundingClientRect();
  const buttons = type === "pointerup" ? 0 : 1;
  const fields = {
    pointerId: 1,
    pointerType: "mouse",
    isPrimary: true,
    clientX: left + x,
    clientY: top + y,
    buttons,
    ...more,
  };
  canvas.dispatchEvent(new PointerEvent(type, fields));
}

/** A press at the first point, a move to each other, and a release. Each is a task of its own. */
async function gesture(canvas, points, more) {
  for (const [place, point] of [...points, points.at(-1)].entries()) {
    send(canvas, place === 0 ? "pointerdown" : place < points.length ? "pointermove" : "pointerup", point, more);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

const click =
  (options) =>
  async ({ widget, canvas, spots }) => {
    widget.configure(options);
    await gesture(canvas, [spots[0]]);
    if (options.tool === "distance") await gesture(canvas, [spots.at(-1)]);
  };
const drag =
  (options, points, more) =>
  async ({ widget, canvas }) => {
    widget.configure(options);
    await gesture(canvas, points, more);
  };
const look = (options) => async (given) => {
  given.widget.configure(options);
  await idle();
  await drag({}, STROKE.slice(0, 2))(given);
};

/** Each acts on a new widget that shows its first picture. */
const ACTS = {
  "The first picture": async () => {},
  "`prepare`": ({ widget }) => widget.scene.prepare(),
  "Face tool": click({ tool: "face" }),
  "Edge tool": click({ tool: "edge" }),
  "Surface tool": click({ tool: "surface" }),
  "Body tool, labelling": click({ tool: "body", label: 1 }),
  "Segment tool": click({ tool: "segment" }),
  "Distance along the surface": click({ tool: "distance", along: "surface" }),
  "A box over all": drag({ tool: "box" }, CORNERS),
  "A lasso, `through` and `xray`": drag({ tool: "lasso", through: true, xray: true }, LOOP),
  "A lasso of `contained` faces": drag({ tool: "lasso", whole: "face", contained: true }, LOOP),
  "An erasing brush of 100 px": async (given) => {
    await click({ tool: "object" })(given);
    await drag({ tool: "brush", brushRadius: 100 }, STROKE, { altKey: true })(given);
  },
  "All edges": look({ edges: true }),
  Creases: look({ edges: "creases" }),
  "Edges of faces": look({ edges: "faces" }),
  "A cap": look({ clip: HALF, cap: true }),
};
const CLOUD_ACTS = {
  "2M points: the first picture": async () => {},
  "2M points: a box over all": drag({ tool: "box" }, CORNERS),
  "2M points: a lasso, `through` and labelling": drag({ tool: "lasso", through: true, label: 1 }, LOOP),
};

async function longestTask({ Scene, Widget }, mesh, name, act) {
  const [scene, canvas] = [new Scene(), document.body.appendChild(document.createElement("canvas"))];
  canvas.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px`;
  await scene.load(mesh);
  const isFirst = name.endsWith("first picture");
  if (isFirst) await globalThis.startTrace();
  const widget = new Widget(canvas, { scene });
  await idle();
  const { left, top } = canvas.getBoundingClientRect();
  const spots = Array.from({ length: 60 }, (_, step) => [(WIDTH * step) / 60, HEIGHT * 0.4]).filter(([x, y]) =>
    widget.pick({ clientX: left + x, clientY: top + y }),
  );
  if (!isFirst) await globalThis.startTrace();
  await frame();
  await act({ widget, canvas, spots });
  await idle();
  const longest = await globalThis.endTrace();
  if (/tool|box|lasso|brush/.test(name) && !/Edge tool|contained/.test(name)) {
    if (widget.selection.length + scene.labels.counts().length === 0) throw new Error(`${name} took nothing`);
  }
  widget.dispose();
  scene.dispose();
  canvas.remove();
  return longest;
}

export async function tasks({ builds: [build], rows: pattern = "" }) {
  if (!globalThis.startTrace) return "";
  const [indexed, rows] = [knot(1e6), []];
  const [peer] = await race([{ prepare: () => peerGeometry(indexed), run: (geometry) => new MeshBVH(geometry) }], 3);
  const groups = [
    [ACTS, [indexed, unwelded(indexed)]],
    [CLOUD_ACTS, [survey(2e6)]],
  ];
  for (const [acts, meshes] of groups) {
    for (const [name, act] of Object.entries(acts).filter(([name]) => new RegExp(pattern).test(name))) {
      const found = [];
      for (const mesh of meshes) found.push(await longestTask(build, mesh, name, act));
      const cells = [0, 1].map((place) => found[place]?.map(figure).join("; ") ?? "");
      rows.push([name, ...cells, (Math.max(...found.map(([, working]) => working)) / peer).toFixed(2)]);
    }
  }
  return table(
    `The longest task at 1M triangles, by the clock and on the processor, in ms; the peer builds in ${figure(peer)}`,
    ["First use of", "Indexed", "Not indexed", "On the processor, over the peer's build"],
    rows,
  );
}
