// Makes a user's project outside the checkout, and installs the package into it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../../../scripts/lib/run.mjs";
import { quad } from "../../support/meshes.mjs";
import { threeMf } from "../../support/three-mf.mjs";
import { gltf, stl } from "./models.mjs";

export function spawn(cwd, program, args, env = {}) {
  const shell = process.platform === "win32" && !program.endsWith(".exe");
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    shell,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  return { status, stdout, output: `${stdout}${stderr}` };
}

/** Returns what the program prints. */
export function succeed(cwd, program, args, env) {
  const { status, stdout, output } = spawn(cwd, program, args, env);
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${output}`);
  return stdout;
}

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "raypick-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Packs dist/ as it is. `npm test` does so once, for all files. */
export function pack() {
  if (process.env.RAYPICK_TARBALL) return process.env.RAYPICK_TARBALL;
  const folder = temporaryFolder();
  succeed(root, "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  return join(folder, readdirSync(folder)[0]);
}

/** `borrow` names development dependencies, which are linked in so that only what `download` names is fetched. */
export function install({ from = pack(), borrow = [], download = [], env } = {}) {
  const app = temporaryFolder();
  cpSync(new URL("../app", import.meta.url), app, { recursive: true });
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  writeFileSync(join(app, "model.stl"), stl(quad()));
  const { text, bin } = gltf(quad(), "model.bin");
  writeFileSync(join(app, "model.gltf"), text);
  writeFileSync(join(app, "model.bin"), bin);
  writeFileSync(join(app, "model.3mf"), threeMf(quad()));
  succeed(app, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", from, ...download], env);
  for (const name of borrow) {
    const place = join(app, "node_modules", name);
    mkdirSync(dirname(place), { recursive: true });
    symlinkSync(join(root, "node_modules", name), place, "junction");
  }
  return app;
}
