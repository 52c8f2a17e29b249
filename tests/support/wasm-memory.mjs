// Loads the package in Node, and returns its wasm memory.

import { init } from "raypick";
import { watchWasmMemory } from "./wasm-spy.mjs";

export async function initWatchingMemory(options) {
  const memory = watchWasmMemory();
  await init(options);
  return memory();
}
