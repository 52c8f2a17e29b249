// One measurement in a new process: `add positions-file indices-file`, or `load model-file`. Prints JSON.

import { readFileSync } from "node:fs";
import { Scene } from "raypick";
import { initWatchingMemory } from "../tests/support/wasm-memory.mjs";

const [kind, ...files] = process.argv.slice(2);
const memory = await initWatchingMemory();
const scene = new Scene();

if (kind === "add") {
  const [positions, indices] = files.map((file) => new Uint8Array(readFileSync(file)).buffer);
  const mesh = { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
  scene.add(mesh);
  const peak = memory.buffer.byteLength;
  // What further copies take, less their arrays, is their trees. Many of them, so that the build's scratch space is no factor.
  const arrays = positions.byteLength + indices.byteLength;
  const copies = Math.min(400, Math.floor(1.2e9 / arrays));
  scene.add(mesh);
  const before = memory.buffer.byteLength;
  for (let copy = 0; copy < copies; copy++) scene.add(mesh);
  console.log(JSON.stringify({ peak, tree: (memory.buffer.byteLength - before) / copies - arrays }));
} else {
  const [start, before] = [performance.now(), process.memoryUsage.rss()];
  // The kernel's own peak figure would include what the parent held when it started this process.
  let peak = before;
  const timer = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 2);
  await scene.load(files[0]);
  clearInterval(timer);
  console.log(JSON.stringify({ time: performance.now() - start, peak: peak - before, kept: memory.buffer.byteLength }));
}
