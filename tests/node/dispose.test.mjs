import assert from "node:assert/strict";
import { test } from "node:test";
import { inOwnProcess } from "../support/own-process.mjs";

test("without Symbol.dispose, no method is named undefined", () => {
  const { result } = inOwnProcess(async () => {
    globalThis.Symbol = Object.assign((name) => Symbol.for(name), { for: Symbol.for, iterator: Symbol.iterator });
    const { Scene, Widget } = await import("raypick");
    return [Scene, Widget].map(({ prototype }) => [
      "undefined" in prototype,
      Symbol.for("Symbol.dispose") in prototype,
    ]);
  });
  assert.deepEqual(result, [
    [false, true],
    [false, true],
  ]);
});
