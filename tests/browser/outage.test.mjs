// What is fetched on first use fails in plain words while the network is down, and works once it is back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { stl } from "../package/support/models.mjs";
import { assertRecovers, OFFLINE } from "../package/support/outage.mjs";
import { openPage, STRICT_POLICY, serveFor, until } from "../package/support/pages.mjs";
import { quad } from "../support/meshes.mjs";

const seed = (name) => readFileSync(join(root, "fuzz/seeds", name));

/** `server.fault` answers in place of the package's files, where it returns true. */
async function open(context, policy = STRICT_POLICY) {
  const server = { fault: undefined };
  const headers = { "content-security-policy": policy, "content-type": "text/html" };
  const intercept = (request, response) =>
    request.url === "/" ? response.writeHead(200, headers).end("<!doctype html>") : server.fault?.(request, response);
  const { page, problems } = await openPage(
    context,
    await serveFor(context, { "/dist/": join(root, "dist") }, { intercept }),
  );
  await page.evaluate(async () => void Object.assign(globalThis, await import("/dist/index.js")));
  return { page, problems, server };
}

async function openScene(context, policy) {
  const opened = await open(context, policy);
  await opened.page.evaluate(() => init().then(() => void Object.assign(globalThis, { scene: new Scene() })));
  return opened;
}

test("each reader, the worker and the code of `segment`", async (context) => {
  const { page, problems } = await openScene(context);
  const files = ["gltf/draco.glb", "three_mf/deflated.3mf", "las/format-3.laz"].map(seed);
  for (const file of [stl(quad()), ...files]) await assertRecovers(page, "load", file);
  await assertRecovers(page, "segment");
  assert.deepEqual(problems, []);
});

const FAULTS = {
  "is gone": [(request) => request.socket.destroy(), /^fetch-failed: .*: the network or the server is down, /],
  "answers 503": [(_, response) => response.writeHead(503).end(), /^fetch-failed: .*: the server answered 503/],
};
const POLICIES = { "with workers": STRICT_POLICY, "without workers": `${STRICT_POLICY}; worker-src 'none'` };

for (const [fault, [answer, message]] of Object.entries(FAULTS)) {
  for (const [kind, policy] of Object.entries(POLICIES)) {
    test(`a server that ${fault}, for a page ${kind}`, async (context) => {
      const { page, server } = await openScene(context, policy);
      const setDown = (isDown) => Object.assign(server, { fault: isDown ? answer : undefined });
      await assertRecovers(page, "load", stl(quad()), { setDown, message });
    });
  }
}

test("a worker that could not be fetched leaves the page's own thread able to read", async (context) => {
  const { page, server } = await openScene(context);
  const load = (bytes) => scene.load(Uint8Array.from(bytes));
  await page.evaluate(load, [...stl(quad())]);
  await until(() => page.workers().length === 0);
  server.fault = ({ url }, response) => url.endsWith("/worker.js") && response.writeHead(404).end();
  await assertRecovers(page, "load", stl(quad()));
});

test("`init` and the element", async (context) => {
  const { page, problems } = await open(context, `${STRICT_POLICY}; connect-src 'self' blob:`);
  await page.evaluate(
    async (bytes) => {
      await import("/dist/element.js");
      const element = document.createElement("ray-pick");
      const src = URL.createObjectURL(new Blob([Uint8Array.from(bytes)]));
      globalThis.outcomeOf = (work) => work.then(() => "done").catch((error) => `${error.code}: ${error.message}`);
      globalThis.show = () => outcomeOf(document.body.appendChild(Object.assign(element, { src })).ready);
    },
    [...stl(quad())],
  );
  const attempt = async (isOffline, call) => {
    await page.context().setOffline(isOffline);
    return page.evaluate(call);
  };
  assert.match(await attempt(true, () => outcomeOf(init())), OFFLINE);
  assert.match(await attempt(true, () => show()), OFFLINE);
  assert.equal(await attempt(false, () => outcomeOf(init())), "done");
  assert.match(await attempt(true, () => show()), OFFLINE);
  assert.match(await page.getByRole("alert").textContent(), /the network is down/);
  assert.equal(await attempt(false, () => show()), "done");
  assert.deepEqual(problems, []);
});
