// The jobs that run both in Node and in a browser.

import * as raypick from "raypick";
import { build, refit } from "./jobs/build.mjs";
import { cliffs } from "./jobs/cliffs.mjs";
import { closest } from "./jobs/closest.mjs";
import { faces } from "./jobs/faces.mjs";
import { labels } from "./jobs/labels.mjs";
import { linking } from "./jobs/link.mjs";
import { holds, load } from "./jobs/load.mjs";
import { objects } from "./jobs/objects.mjs";
import { path } from "./jobs/path.mjs";
import { instances, rays } from "./jobs/rays.mjs";
import { segment } from "./jobs/segment.mjs";
import { lasso, tools } from "./jobs/select.mjs";
import { tasks } from "./jobs/tasks.mjs";
import { thin } from "./jobs/thin.mjs";
import { topology } from "./jobs/topology.mjs";

export const JOBS = {
  build,
  rays,
  instances,
  closest,
  refit,
  lasso,
  tools,
  thin,
  faces,
  segment,
  path,
  labels,
  topology,
  cliffs,
  load,
  holds,
  tasks,
  objects,
  link: linking,
};

/** Returns tables in Markdown. A job gets `builds`: this build's module, and then the baseline's if there is one. */
export async function runJob(job, settings) {
  const builds = [raypick, ...(settings.baseline ? [await import(settings.baseline)] : [])];
  for (const { init } of builds) await init();
  return job({ ...settings, builds });
}
