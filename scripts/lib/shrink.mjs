// Takes out of a wasm module what a user's page has no use for.

import binaryen from "binaryen";

/** What Rust calls to report a panic. None of them returns. */
const PANIC_FUNCTIONS =
  /::panicking::|_fail(ed)?(::|$)|panic_already|capacity_overflow|handle_alloc_error|raw_vec::handle_error/;
/** Kept alive only by the function table: no closure is handed to JavaScript, and only panics print with `Debug`. */
const UNCALLED_FUNCTIONS = /wasm_bindgen::convert::closures::|js_sys::futures::|::fmt::Debug>::fmt/;

const { Features } = binaryen;
/** What Rust's wasm32 target turns on, and SIMD. */
const FEATURES = ["SIMD128", "BulkMemory", "BulkMemoryOpt", "ReferenceTypes", "Multivalue", "SignExt"]
  .concat("NontrappingFPToInt", "MutableGlobals", "CallIndirectOverlong")
  .reduce((bits, name) => bits | Features[name], 0);

/**
 * Returns the module and its glue with short names between them, and with every panic turned into a plain trap. Every check
 * stays; only the messages go, and with them the paths of the machine that built it.
 */
export function shrink(wasm, glue) {
  const module = binaryen.readBinary(blankLocations(Buffer.from(wasm)));
  module.setFeatures(FEATURES);
  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) =>
    binaryen.getFunctionInfo(module.getFunctionByIndex(index)),
  );
  const shortNames = new Map();
  for (const { name, module: from, base, params, results } of functions) {
    if (from) {
      shortNames.set(base, `i${shortNames.size.toString(36)}`);
      module.removeFunction(name);
      module.addFunctionImport(name, from, shortNames.get(base), params, results);
    } else if (PANIC_FUNCTIONS.test(name) || UNCALLED_FUNCTIONS.test(name)) {
      binaryen.Function.setBody(module.getFunction(name), module.unreachable());
    }
  }
  const exported = Array.from({ length: module.getNumExports() }, (_, index) =>
    binaryen.getExportInfo(module.getExportByIndex(index)),
  );
  for (const [place, { kind, name, value }] of exported.entries()) {
    if (kind !== binaryen.ExternalFunction) continue;
    shortNames.set(name, `e${place.toString(36)}`);
    module.removeExport(name);
    module.addFunctionExport(value, shortNames.get(name));
  }
  binaryen.setDebugInfo(true);
  const bytes = module.emitBinary();
  module.dispose();
  const names = /(?<=^\s+)__wb\w+(?=:)|(?<=\bwasm\.)\w+/gm;
  return { wasm: bytes, glue: withoutFetching(glue.replace(names, (name) => shortNames.get(name) ?? name)) };
}

/** `js/platform.ts` does the fetching, so the glue's loader only ever gets bytes or a compiled module. */
function withoutFetching(glue) {
  const loader = /^async function __wbg_init\([\s\S]*?^}/m;
  if (!loader.test(glue)) throw new Error("wasm-bindgen's glue has changed: its loader was not found");
  return glue.replace(
    loader,
    `async function __wbg_init({ module_or_path }) {
      const made = await WebAssembly.instantiate(module_or_path, __wbg_get_imports());
      return __wbg_finalize_init(made.instance ?? made);
    }`,
  );
}

/** Zeroes each panic's record of path, line and column, and the paths. Unused data is nothing that wasm-opt can find. */
function blankLocations(wasm) {
  const { address, bytes } = readOnlyData(wasm);
  const paths = [];
  for (let offset = 0; offset + 16 <= bytes.length; offset += 4) {
    const start = bytes.readUInt32LE(offset) - address;
    const end = start + bytes.readUInt32LE(offset + 4);
    if (start >= 0 && end - start < 1024 && /^[^\0]+\.rs\0$/.test(bytes.toString("latin1", start, end + 1))) {
      paths.push([start, end]);
      bytes.fill(0, offset, offset + 16);
    }
  }
  for (const [start, end] of paths) bytes.fill(0, start, end);
  return wasm;
}

/** A view of the first data segment, which is where the linker puts constants. */
function readOnlyData(wasm) {
  const DATA_SECTION = 11;
  let position = 8;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = wasm[position++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (wasm[position++] !== DATA_SECTION) {
    const size = number();
    position += size;
  }
  // The section's size and its number of segments, then the segment's kind and `i32.const address end`.
  const [, , , , address, , length] = Array.from({ length: 7 }, number);
  return { address, bytes: wasm.subarray(position, position + length) };
}
