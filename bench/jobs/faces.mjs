// How often `face` gives the CAD face of a real part, and how long it takes.

import { CLASSES, PARTS, trials } from "../../tests/support/face-score.mjs";
import { knot } from "../../tests/support/meshes.mjs";
import { figure, table } from "../measure.mjs";

function timed(work) {
  const start = performance.now();
  return [work(), performance.now() - start];
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

async function score(Scene, folder, read) {
  const results = [];
  for (const part of PARTS) {
    const scene = new Scene();
    const [object] = await scene.load(`${folder}/${part}.stl`);
    const truth = JSON.parse(await read(`${folder}/${part}.faces.json`));
    for (const { kind, triangle, isRight } of trials(scene.geometry(object), truth)) {
      const [found, first] = timed(() => scene.face({ object, triangle }));
      const [, again] = timed(() => scene.face({ object, triangle }));
      results.push({ name: CLASSES[kind], right: isRight(found), first, again });
    }
    scene.dispose();
  }
  const rows = [...new Set(Object.values(CLASSES))].map((name) => {
    const own = results.filter((result) => result.name === name);
    const [firsts, share] = [own.map(({ first }) => first), own.filter(({ right }) => right).length / own.length];
    const again = quantile(
      own.map(({ again }) => again),
      0.5,
    );
    const spans = [quantile(firsts, 0.5), quantile(firsts, 0.9), quantile(firsts, 1), again];
    return [name, own.length, `${(share * 100).toFixed(1)}%`, ...spans.map(figure)];
  });
  return table("CAD faces", ["Kind", "Faces", "Right", "Median, ms", "90%, ms", "Longest, ms", "Known, ms"], rows);
}

async function freeForms(Scene, modelFolder) {
  const rows = [];
  const scan = modelFolder ? [["stanford-bunny.ply", `${modelFolder}/stanford-bunny.ply`]] : [];
  for (const [name, source] of [...scan, ["knot, 1M", knot(1e6)]]) {
    const scene = new Scene();
    const [object] = await scene.load(source);
    const count = scene.object(object).triangles;
    const calls = Array.from({ length: 100 }, (_, index) =>
      timed(() => scene.face({ object, triangle: Math.floor(((index + 0.5) * count) / 100) }).kind),
    );
    const spans = calls.map(([, span]) => span);
    rows.push([
      name,
      calls.filter(([kind]) => kind === "other").length,
      figure(spans[0]),
      figure(quantile(spans, 0.5)),
    ]);
    scene.dispose();
  }
  return table("Free forms", ["Mesh", '"other" of 100', "First, ms", "Later, ms"], rows);
}

export async function faces({ builds: [{ Scene }], modelFolder, faceFolder }) {
  const files = globalThis.process?.getBuiltinModule("fs");
  const read = async (at) => (files ? files.readFileSync(at, "utf8") : (await fetch(at)).text());
  return [...(faceFolder ? [await score(Scene, faceFolder, read)] : []), await freeForms(Scene, modelFolder)].join(
    "\n",
  );
}
