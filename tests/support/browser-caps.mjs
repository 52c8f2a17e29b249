// Runs in the test page. Compares the widget's own picture of a section with its picks.

/** Triangles are painted grey, and each object's cap shows its colour. */
export async function comparePicksWithCaps(widget, { cap = true } = {}) {
  const { scene, view } = widget;
  const objects = scene.objects();
  // Paint that covers a whole object covers its cap too, so two highlights share the work.
  for (const parity of [0, 1]) {
    const set = objects.map(({ id, triangles }) => ({
      object: id,
      triangles: [...Array(triangles).keys()].filter((triangle) => triangle % 2 === parity),
    }));
    widget.highlight(`half ${parity}`, set, "white");
  }
  await frames();
  const [data, [, , width, height]] = [picture(), view.viewport];
  const { left, top } = canvas.getBoundingClientRect();
  const colorOf = new Map(objects.map(({ id, color }) => [id, color]));
  const expectedAt = (x, y) => {
    const hit = cap ? widget.pick({ clientX: left + x, clientY: top + y }) : scene.pick(x, height - y, view);
    return hit?.cap ? colorOf.get(hit.object) : hit ? "grey" : "clear";
  };
  const counts = { wrong: 0 };
  for (let place = 0; place < width * height; place++) {
    const [x, y] = [place % width, Math.floor(place / width)];
    const [expected, shown] = [expectedAt(x + 0.5, y + 0.5), nameOf(data.subarray(place * 4, place * 4 + 4))];
    counts[expected] = (counts[expected] ?? 0) + 1;
    if (shown === expected) continue;
    // A pixel that an outline runs through is a blend.
    const steps = [0, 0.125, 0.375, 0.625, 0.875, 1];
    if (steps.every((across) => steps.every((down) => expectedAt(x + across, y + down) === expected))) counts.wrong++;
  }
  return counts;
}
