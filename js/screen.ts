import { clientPoint } from "./arguments.js";
import { sendView, vectorAt } from "./block.js";
import * as check from "./check.js";
import { requireInit } from "./init.js";
import { guarded } from "./traps.js";
import type { ClientPoint, Vec3, View } from "./types.js";
import * as core from "./wasm/core.js";

/**
 * A mouse, pointer or touch position in window coordinates: drawing-buffer pixels from the bottom left, with fractions.
 * Borders, padding, scrolling, CSS zoom and 2D transforms are allowed for.
 */
export function toViewport(canvas: HTMLCanvasElement, point: ClientPoint): [number, number] {
  requireInit();
  const client = clientPoint(point);
  check.canvas(canvas);
  const [x, y] = vectorAt(guarded(() => core.to_viewport(canvas, ...client)));
  return [x, y];
}

/** As `gluUnProject`: z is 0 on the near plane and 1 on the far plane. */
export function unproject(window: Vec3, view: View): Vec3 {
  return mapPoint(core.unproject, window, "window", view);
}

/** As `gluProject`. */
export function project(world: Vec3, view: View): Vec3 {
  return mapPoint(core.project, world, "world", view);
}

function mapPoint(map: typeof core.project, point: Vec3, name: string, view: View): Vec3 {
  requireInit();
  const numbers = check.numbers(point, name, 3);
  sendView(view);
  return vectorAt(guarded(() => map(numbers)));
}
