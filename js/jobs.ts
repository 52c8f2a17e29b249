// Runs the core's long work without holding the page.

import { vectorAt } from "./block.js";
import * as check from "./check.js";
import { yieldToEventLoop } from "./pace.js";
import type { Store } from "./store.js";
import type { SurfacePath } from "./types.js";
import type { Job, PathRecord, SceneCore } from "./wasm/core.js";

interface JobOptions {
  readonly signal: unknown;
  /** Fetches code that it needs. */
  readonly download?: () => Promise<void>;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

/** The least step of progress that is reported. */
const LEAST_PROGRESS = 0.005;

/** `T` is what the job ends with. */
export async function runJob<T>(
  store: Store,
  begin: (core: SceneCore) => Job,
  { signal: givenSignal, download, onProgress }: JobOptions,
): Promise<T> {
  const signal = check.optional(givenSignal, "signal", check.signal);
  const job = store.ask(begin);
  try {
    if (download) await unlessAborted(download(), signal);
    for (let reported = -1; ; ) {
      await yieldToEventLoop();
      signal?.throwIfAborted();
      const result = store.ask(() => job.step());
      const fraction = store.ask(() => job.fraction());
      if (fraction >= Math.min(reported + LEAST_PROGRESS, 1)) {
        reported = fraction;
        onProgress?.(fraction);
      }
      if (result !== undefined) return result as T;
    }
  } finally {
    store.guard.free(job);
  }
}

function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export const readPath = ({ points, length }: PathRecord): SurfacePath => ({
  points: Array.from({ length: points.length / 3 }, (_, index) => vectorAt(points, index * 3)),
  length,
});
