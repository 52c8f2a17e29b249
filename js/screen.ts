import { pushClientPoint, pushView } from "./arguments.js";
import { block, send } from "./block.js";
import * as check from "./check.js";
import { requireInit } from "./init.js";
import { vectorAt } from "./results.js";
import type { ClientPoint, Vec3, View } from "./types.js";
import * as core from "./wasm/core.js";

/**
 * A mouse, pointer or touch position in window coordinates: drawing-buffer pixels from the bottom left, with fractions.
 * Borders, padding, scrolling, CSS zoom and 2D transforms are allowed for.
 */
export function toViewport(canvas: HTMLCanvasElement, point: ClientPoint): [number, number] {
  requireInit();
  const client: number[] = [];
  pushClientPoint(client, point);
  core.to_viewport(check.canvas(canvas), ...(client as [number, number]));
  const [x, y] = vectorAt(block(), 0);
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

function mapPoint(map: () => void, point: Vec3, name: string, view: View): Vec3 {
  requireInit();
  const numbers: number[] = [];
  check.numbers(numbers, point, name, 3);
  pushView(numbers, view);
  send(numbers);
  map();
  return vectorAt(block(), 0);
}
