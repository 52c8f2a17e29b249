// Colours for groups. None is near the selection's red.

const FIRST = ["#f5b301", "#1fb58f", "#8e6bf0", "#2383e2", "#8bc34a", "#ee7fc4", "#8a5a2b", "#3fd5e8", "#2b3a8f"];
const GOLDEN_RATIO = 0.618034;

/** Steps of the golden ratio keep any number of hues apart. */
function further(step: number): string {
  const [hue, lightness] = [40 + ((step * GOLDEN_RATIO) % 1) * 270, [30, 75, 50][step % 3]];
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  // It reads back as #rrggbb.
  context.fillStyle = `hsl(${hue} 70% ${lightness}%)`;
  return context.fillStyle;
}

export function freeColor(taken: readonly string[]): string {
  for (let step = 0; ; step++) {
    const color = FIRST[step] ?? further(step);
    if (!taken.includes(color) || step > FIRST.length + 2 * taken.length) return color;
  }
}
