// A Next.js project, whose pages are in ../app/app.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { install, succeed } from "./install.mjs";
import { recipe } from "./manual.mjs";
import { assertLoadsAndPicks, clickNearMiddle, openPage, until } from "./pages.mjs";

const env = { NEXT_TELEMETRY_DISABLED: "1" };
const NEXT = "node_modules/next/dist/bin/next";

// Turbopack follows no link out of a project, so these cannot be borrowed.
const app = install({ download: ["next@16.5.3", "react@19.3.1", "react-dom@19.3.1"] });
for (const name of ["model.stl", "model.gltf", "model.bin"]) cpSync(join(app, name), join(app, "public", name));
mkdirSync(join(app, "app/viewer"));
writeFileSync(join(app, "app/viewer/page.jsx"), recipe("Next.js", "tsx"));

/** Runs a server until the test ends, and returns its address. */
async function start(context, ...args) {
  const options = { cwd: app, env: { ...process.env, ...env } };
  const server = spawn(process.execPath, [NEXT, ...args, "--hostname", "127.0.0.1", "--port", "0"], options);
  const exit = once(server, "exit");
  context.after(() => server.kill() && exit);
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
  await until(() => output.includes("Ready") || server.exitCode !== null);
  assert.equal(server.exitCode, null, output);
  return /http:\/\/127\.0\.0\.1:\d+/.exec(output)[0];
}

/** `bundler` is "turbopack" or "webpack", and `mode` is "build" or "dev". */
export function testNext(bundler, mode) {
  test(`next ${mode} with ${bundler}: a page loads a file in a worker and picks, as do the recipe and a route`, async (context) => {
    const command = [mode, `--${bundler}`];
    if (mode === "build") succeed(app, process.execPath, [NEXT, ...command], env);
    const url = await start(context, ...(mode === "build" ? ["start"] : command));
    assert.equal(await (await fetch(`${url}/server`)).text(), "1");
    await assertLoadsAndPicks(await openPage(context, url));

    const { page } = await openPage(context, `${url}/viewer`);
    await page.locator("output", { hasText: "Ready" }).waitFor();
    await clickNearMiddle(page.locator("canvas"), 20, 20);
    await page.locator("output", { hasText: "Triangle 0" }).waitFor();
  });
}
