// The fixed block of wasm memory that carries a call's numbers in and its result out. See src/bindings/block.rs.

import { requireInit } from "./init.js";

const LENGTH = 128;

let view = new Float64Array(0);

/** Valid until the next call into wasm, since growing the memory detaches it. */
export function block(): Float64Array {
  if (view.length === 0) {
    const { memory, blockAddress } = requireInit();
    view = new Float64Array(memory.buffer, blockAddress, LENGTH);
  }
  return view;
}

/** Arguments are gathered first and sent last, because reading a caller's object can run the caller's code. */
export function send(numbers: readonly number[]): void {
  const target = block();
  for (let place = 0; place < numbers.length; place++) target[place] = numbers[place] as number;
}
