// Colours for groups and labels. No group's is near the selection's red.

const FIRST = ["#f5b301", "#1fb58f", "#8e6bf0", "#2383e2", "#8bc34a", "#ee7fc4", "#8a5a2b", "#3fd5e8", "#2b3a8f"];
/** The first seven are Okabe and Ito's, which colour-blind people can tell apart. */
const OF_LABELS = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#f0e442", "#56b4e9", "#d55e00", "#332288", "#882255"];
const GOLDEN_RATIO = 0.618034;

const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;

/** An opaque CSS colour as #rrggbb. */
function hexOf(color: string): string {
  context.fillStyle = color;
  return context.fillStyle;
}

export const bytesOf = (color: string): number[] =>
  [1, 3, 5].map((at) => Number.parseInt(hexOf(color).slice(at, at + 2), 16));

/** Steps of the golden ratio keep any number of hues apart. */
const further = (step: number) =>
  hexOf(`hsl(${40 + ((step * GOLDEN_RATIO) % 1) * 270} 70% ${[30, 75, 50][step % 3]}%)`);

export const labelColor = (label: number): string => OF_LABELS[label - 1] ?? further(label);

export function freeColor(taken: readonly string[]): string {
  for (let step = 0; ; step++) {
    const color = FIRST[step] ?? further(step);
    if (!taken.includes(color) || step > FIRST.length + 2 * taken.length) return color;
  }
}
