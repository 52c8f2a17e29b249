// The jobs that run both in Node and in a browser.

import { init } from "raypick";
import { build, refit } from "./jobs/build.mjs";
import { holds, load } from "./jobs/load.mjs";
import { instances, rays } from "./jobs/rays.mjs";
import { lasso, tools } from "./jobs/select.mjs";

export const JOBS = { build, rays, instances, refit, lasso, tools, load, holds };

/** Returns a table in Markdown. */
export async function runJob(job, settings) {
  await init();
  return job(settings);
}
