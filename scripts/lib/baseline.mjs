// Builds an earlier commit of this repository, for a benchmark to run beside.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { output, root, run, stop } from "./run.mjs";

/** Returns its dist folder. It is kept in target/, so each commit is built once. */
export function buildBaseline(revision) {
  const commit = output("git", ["rev-parse", "--short", `${revision}^{commit}`]) ?? stop(`git knows no ${revision}`);
  const folder = join(root, "target", `baseline-${commit}`);
  if (!existsSync(join(folder, "dist", "index.js"))) {
    mkdirSync(folder, { recursive: true });
    run("git", ["archive", "--output", join(folder, "source.tar"), commit]);
    run("tar", ["-xf", "source.tar"], { cwd: folder });
    run(process.execPath, ["scripts/build.mjs"], { cwd: folder, env: { CARGO_TARGET_DIR: join(folder, "target") } });
  }
  return join(folder, "dist");
}
