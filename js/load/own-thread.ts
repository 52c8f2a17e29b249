// Fetches the job's code for a page that can have no worker.

import { makeError, messageOf } from "../errors.js";
import { unreachable, unreadable } from "../platform.js";

let job: typeof import("./job.js") | undefined;

/**
 * A browser remembers a failed `import()` for the page's life, and a worker also fails to start when the network is
 * down. So this imports nothing until the server of the worker's script, which is fetched anew each time, has answered.
 */
export async function importJob(worker: URL): Promise<NonNullable<typeof job>> {
  if (job) return job;
  if (worker.protocol.startsWith("http")) await requireServer(worker);
  job = await import("./job.js").catch((cause) => {
    throw makeError("fetch-failed", `could not fetch raypick's reading code. Reload the page (${messageOf(cause)})`);
  });
  return job;
}

/** A file that is only missing is no obstacle: a bundler may have left it behind. */
async function requireServer(url: URL): Promise<void> {
  const { status } = await fetch(url).catch((cause) => {
    throw unreachable(url, cause) ?? unreadable(url, cause);
  });
  if (status >= 500) throw unreadable(url, `the server answered ${status}`);
}
