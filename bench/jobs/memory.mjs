// Memory, and how loading grows. Each figure comes from a process of its own, since wasm memory never shrinks. Node only.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MeshBVH } from "three-mesh-bvh";
import { WRITERS } from "../../tests/support/files.mjs";
import { las } from "../../tests/support/las.mjs";
import { knot, survey } from "../../tests/support/meshes.mjs";
import { meshes, peerGeometry } from "../inputs.mjs";
import { figure, table } from "../measure.mjs";

async function withProbe(work) {
  const folder = mkdtempSync(join(tmpdir(), "raypick-bench-"));
  const script = fileURLToPath(new URL("../memory-probe.mjs", import.meta.url));
  const probe = (kind, ...contents) => {
    const files = contents.map((_, place) => join(folder, String(place)));
    for (const [place, file] of files.entries()) writeFileSync(file, contents[place]);
    return JSON.parse(execFileSync(process.execPath, [script, kind, ...files]));
  };
  try {
    return await work(probe);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const memory = (settings) =>
  withProbe(async (probe) => {
    const rows = [];
    for await (const [name, mesh] of meshes(settings)) {
      const { tree, peak } = probe("add", mesh.positions, mesh.indices);
      const peer = MeshBVH.serialize(new MeshBVH(peerGeometry(mesh))).roots.reduce(
        (sum, root) => sum + root.byteLength,
        0,
      );
      const triangles = mesh.indices.length / 3;
      rows.push([
        name,
        figure(tree / triangles),
        figure(peer / triangles),
        triangles > 5e5 ? figure(peak / triangles) : "",
      ]);
    }
    return table(
      "Memory, in bytes a triangle",
      ["Mesh", "raypick's tree", "Peer's tree", "All wasm memory at the build's peak"],
      rows,
    );
  });

export const growth = ({ quick }) =>
  withProbe((probe) => {
    const sizes = (quick ? [1e5, 1e6] : [1e6, 1e7]).map(knot);
    const rows = Object.entries(WRITERS).map(([format, write]) => {
      const [small, large] = sizes.map((mesh) => probe("load", write(mesh)));
      return [format, ...[small.time, large.time, small.peak / 1e6, large.peak / 1e6].map(figure)];
    });
    const [small, large] = quick ? ["0.1M", "1M"] : ["1M", "10M"];
    return table(
      "A new process's first load, from a path",
      ["Format", `${small}, ms`, `${large}, ms`, `${small}, peak MB`, `${large}, peak MB`],
      rows,
    );
  });

export const clouds = ({ quick }) =>
  withProbe((probe) => {
    const rows = (quick ? [2e5, 2e6] : [2e6, 2e7]).map((count) => {
      const { positions } = survey(count);
      const at = (point) => [0, 2, 1].map((axis) => Math.round(positions[point * 3 + axis] * 1000));
      const { time, peak, kept } = probe(
        "load",
        las(count, (point) => ({ at: at(point), color: [point % 256, 9, 9] })),
      );
      return [count, time, peak / 1e6, kept / count].map(figure);
    });
    return table(
      "A coloured LAS file, with its intensity and class, in a new process",
      ["Points", "Load, ms", "Peak MB", "The scene's wasm memory, bytes a point"],
      rows,
    );
  });
