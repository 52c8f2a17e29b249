// Frames what is visible by its own outline. `Widget.fit` goes by the box round it, whose corners are mostly empty.

import type { TriangleSetInput, Vec3, Widget } from "raypick";
import { dot, minus, scaled } from "./vectors.js";

/** Above this many triangles the box has to do. */
const MOST_TRIANGLES = 300_000;
/** The share of the view that the outline fills. */
const SHARE = 0.88;

/** `shown` is what no label hides, where some do. */
export function frame(widget: Widget, direction?: Vec3, shown?: TriangleSetInput): void {
  const sizes = new Map(
    widget.scene.objects().flatMap(({ id, visible, triangles }) => (visible ? [[id, triangles]] : [])),
  );
  const set: TriangleSetInput =
    shown?.filter(({ object }) => sizes.has(object)) ?? [...sizes.keys()].map((object) => ({ object }));
  widget.fit(shown && set, { direction });
  const count = set.reduce((sum, { object, triangles }) => sum + (triangles?.length ?? sizes.get(object) ?? 0), 0);
  if (count > MOST_TRIANGLES) return;
  const {
    view: { view = [], viewport },
    camera,
  } = widget;
  const axes = [0, 1, 2].map((row) => [view[row], view[row + 4], view[row + 8]] as Vec3);
  const [right, up, back] = axes as [Vec3, Vec3, Vec3];
  const upward = Math.tan((camera.fov * Math.PI) / 360) * SHARE;
  const sideways = (upward * (viewport[2] as number)) / (viewport[3] as number);

  // How far each side of the view's pyramid must lie from the target, measured in the target's plane.
  const reach = { left: -Infinity, right: -Infinity, below: -Infinity, above: -Infinity, front: -Infinity };
  const converges = Number(camera.projection === "perspective");
  const corners = widget.scene.corners(set);
  for (let at = 0; at < corners.length; at += 3) {
    const point = minus([corners[at], corners[at + 1], corners[at + 2]] as Vec3, camera.target);
    const [x, y, z] = [dot(point, right), dot(point, up), dot(point, back)];
    if (!Number.isFinite(x + y + z)) continue;
    reach.left = Math.max(reach.left, converges * z * sideways - x);
    reach.right = Math.max(reach.right, converges * z * sideways + x);
    reach.below = Math.max(reach.below, converges * z * upward - y);
    reach.above = Math.max(reach.above, converges * z * upward + y);
    reach.front = Math.max(reach.front, z);
  }
  const [width, height] = [reach.left + reach.right, reach.below + reach.above];
  const distance = Math.max(width / 2 / sideways, height / 2 / upward, 1.1 * reach.front);
  if (!(distance > 0)) return;
  const shifts = [scaled(right, (reach.left - reach.right) / 2), scaled(up, (reach.below - reach.above) / 2)];
  const target = shifts.reduce(minus, camera.target);
  widget.camera = { target, position: minus(target, scaled(back, -distance)) };
}
