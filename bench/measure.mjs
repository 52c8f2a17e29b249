// Timing, and the tables that the jobs print.

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The median milliseconds of each contender, after one run each to warm up. They take turns, so that a slow spell of
 * the machine falls on all of them. A contender may be `{ prepare, run, finish }`, of which only `run` is timed.
 */
export async function race(contenders, rounds = 5, { warmUp = true } = {}) {
  const times = contenders.map(() => []);
  for (let round = warmUp ? -1 : 0; round < rounds; round++) {
    for (const [place, contender] of contenders.entries()) {
      const { prepare, run = contender, finish } = contender;
      const input = prepare?.();
      // Lets the engine finish compiling and collecting.
      await new Promise((resolve) => setTimeout(resolve, 5));
      const start = performance.now();
      const result = await run(input);
      if (round >= 0) times[place].push(performance.now() - start);
      finish?.(result);
    }
  }
  return times.map(median);
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const figure = (value) => (value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3));
export const times = (ratio) => `${ratio.toFixed(1)}×`;

export function table(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [
    `\n### ${title}\n`,
    line(header),
    line(header.map((_, column) => (column ? "---:" : "---"))),
    ...rows.map(line),
  ].join("\n");
}

export function expectSame(what, differing, total) {
  // The peer leaks the odd ray through an edge, and rounds differently at a silhouette.
  if (differing > total * 1e-4) throw new Error(`${what}: ${differing} of ${total} results differ from the peer's`);
}
