import assert from "node:assert/strict";
import { RaypickError } from "raypick";

/** For numbers, and arrays of them to any depth. */
export function assertNear(actual, expected, tolerance = 1e-9, label = "") {
  const [found, wanted] = [actual, expected].map((value) =>
    typeof value === "number" ? [value] : Array.from(value).flat(9),
  );
  const close =
    found.length === wanted.length && found.every((value, place) => Math.abs(value - wanted[place]) <= tolerance);
  assert.ok(close, `${label} ${found} is not within ${tolerance} of ${wanted}`);
}

/** For `assert.throws` and `assert.rejects`. */
export const failure =
  (code, message = /./) =>
  (error) => {
    assert.ok(error instanceof RaypickError, error?.stack ?? String(error));
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  };
