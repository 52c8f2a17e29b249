import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/run.mjs";
import { install, spawn, succeed, temporaryFolder } from "./support/install.mjs";

/** A repository of the working tree, so that what is tested is what will be committed. */
function snapshot() {
  const folder = temporaryFolder();
  const files = succeed(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((pair) => [
    "-c",
    pair,
  ]);
  for (const command of [["init"], ["add", "."], [...settings, "commit", "-m", "Snapshot"]])
    succeed(folder, "git", command);
  return folder;
}

const needsGit = { skip: !existsSync(join(root, ".git")) && "this is not a git checkout" };

test("an install from a git URL builds the package, which then loads and picks", needsGit, () => {
  // The checkout's wasm files serve again only if the snapshot has all of their sources, unchanged.
  const env = { CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? "target") };
  const app = install({ from: `git+${pathToFileURL(snapshot())}`, env });
  assert.deepEqual(JSON.parse(succeed(app, process.execPath, ["node.js"])), { triangle: 1, readInWorker: 2 });
});

test("without Rust, the build says so", () => {
  const { status, output } = spawn(root, process.execPath, ["scripts/build.mjs"], { PATH: temporaryFolder() });
  assert.equal(status, 1);
  assert.match(output, /needs Rust.*rustup/);
});
