// Shows the package's wasm memory, which is no part of its API. It runs in Node and in browsers.

/** Call before `init`. Returns a function that gives the module's memory. */
export function watchWasmMemory() {
  let memory;
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    memory ??= (made.instance ?? made).exports.memory;
    return made;
  };
  return () => memory;
}
