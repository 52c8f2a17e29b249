// Loads the package in a way that shows its wasm memory, which is no part of its API.

import { init } from "raypick";

export async function initWatchingMemory(options) {
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    memory = (made.instance ?? made).exports.memory;
    return made;
  };
  await init(options);
  WebAssembly.instantiate = instantiate;
  return memory;
}
