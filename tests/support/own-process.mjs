// Runs a function in a new Node process, for what a process can do only once or might not survive.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { root } from "../../scripts/lib/run.mjs";

/** `work` is sent as text, so it imports what it needs. Its arguments and result are JSON. */
export function inOwnProcess(work, ...args) {
  const script = `console.log(JSON.stringify(await (${work})(...${JSON.stringify(args)})))`;
  const options = { cwd: root, encoding: "utf8", timeout: 120_000 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--expose-gc", "--input-type=module", "-e", script],
    options,
  );
  assert.equal(status, 0, stderr);
  return { result: JSON.parse(stdout), stderr };
}
