// Runs in the test page. Scenes of many objects, and what a change to them costs.

import { hideExtension, spyOnDraws, spyOnUploads } from "./browser-spies.mjs";
import { placement, quad } from "./meshes.mjs";

export const COLORS = ["blue", "yellow", "cyan", "magenta"];

/** Mounts an empty widget. Returns a function that makes a change, waits until it is shown and counts what that took. */
export async function mountCounting({ hasMultiDraw = true, ...options } = {}) {
  if (!hasMultiDraw) hideExtension("WEBGL_multi_draw");
  const [draws, takeBytes] = [spyOnDraws(), spyOnUploads()];
  const request = requestAnimationFrame;
  let [waiting, requests] = [0, 0];
  window.requestAnimationFrame = (callback) => {
    [waiting, requests] = [waiting + 1, requests + 1];
    return request((time) => {
      waiting--;
      callback(time);
    });
  };
  await mount({ objects: [], selectionColor: "red", ...options });
  return async (change) => {
    [draws.length, requests] = [0, 0];
    takeBytes();
    await change();
    while (waiting > 0) await new Promise(request);
    const vertices = draws.reduce((sum, draw) => sum + (draw.isSquare ? 0 : draw.count * draw.instances), 0);
    return { calls: draws.length, vertices, bytes: takeBytes(), frames: requests };
  };
}

/** Fills the front view with squares, in an order that has nothing to do with their places. Returns the ids. */
export function addSquares(count, { areInstances = false, meshOf = () => quad() } = {}) {
  const [side, ids] = [Math.ceil(Math.sqrt(count)), []];
  for (let square = 0; square < count; square++) {
    const cell = (square * 7919) % count;
    const at = [cell % side, Math.floor(cell / side)].map((step) => ((step + 0.5) / side) * 4 - 2);
    const state = { transform: placement([...at, 0], [1.8 / side, 1.8 / side, 1]), color: COLORS[square % 4] };
    ids.push(areInstances && square > 0 ? scene.instance(ids[0], state) : scene.add({ ...meshOf(square), ...state }));
  }
  return ids;
}

/** Looks at a share of the front view's width, around a point. */
export function zoomTo(share, [x, y] = [0, 0]) {
  widget.camera = { target: [x, y, 0], position: [x, y, 5 * share] };
}

/** Compares each pixel that lies wholly on one triangle, or on none, by a margin, with the colour that its pick calls for. */
export function compareColorsWithPicks(colorOf, margin = 0) {
  const [data, { view }, { width, height }] = [picture(), widget, canvas];
  const counts = { compared: 0, wrong: 0 };
  for (let y = 0; y < height; y += 3) {
    for (let x = 0; x < width; x += 3) {
      const pickAt = (across, down) => scene.pick(x + across, height - y - down, view);
      const hit = pickAt(0, 0);
      const isWhole = (steps) =>
        steps
          .flatMap((across) => steps.map((down) => pickAt(across, down)))
          .every((other) => other?.object === hit?.object && other?.triangle === hit?.triangle);
      if (!isWhole([-margin, 1 + margin])) continue;
      const shown = [...data.subarray((y * width + x) * 4).subarray(0, 4)];
      if (hit) counts.compared++;
      const differs = hit ? nameOf(shown) !== colorOf(hit) : shown[3] > 200;
      // The tip of another triangle can reach a pixel's samples and none of its corners.
      if (differs && isWhole([1 / 8, 3 / 8, 5 / 8, 7 / 8])) counts.wrong++;
    }
  }
  return counts;
}
