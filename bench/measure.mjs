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

/**
 * Races a job in each build against the peer's variants. Returns this build's time, the fastest variant's, and `gain`: a
 * list of the speed-up over the baseline, or an empty one.
 */
export async function compare(ours, peers, ...settings) {
  const found = await race([...ours, ...peers], ...settings);
  const [our, ...earlier] = found.slice(0, ours.length);
  return { our, their: Math.min(...found.slice(ours.length)), gain: earlier.map((time) => time / our) };
}

export const gainCells = ({ gain }) => gain.map((ratio) => `${ratio.toFixed(2)}×`);

/** A new scene in each build, filled by `fill`, for as long as `work` takes. */
export async function withScenes(builds, fill, work) {
  const scenes = builds.map(({ Scene }) => new Scene());
  try {
    for (const scene of scenes) await fill(scene);
    return await work(scenes);
  } finally {
    for (const scene of scenes) scene.dispose();
  }
}

/** Rows that are one cell longer than `columns` end in `gainCells`. */
export function table(title, columns, rows) {
  const header = rows[0].length > columns.length ? [...columns, "Over the baseline"] : columns;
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
