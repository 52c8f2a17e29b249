import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createServer } from "vite";
import { quad } from "../support/meshes.mjs";
import { viteBuild, webpackBuild, webpackRelativeBuild, writePage } from "./support/bundlers.mjs";
import { install } from "./support/install.mjs";
import { stl } from "./support/models.mjs";
import { assertRecovers } from "./support/outage.mjs";
import { assertLoadsAndPicks, openPage, serveFor, until } from "./support/pages.mjs";

const app = install({ borrow: ["react", "react-dom"] });

async function viteDev(context, entry) {
  writePage(app, "index.html", `./${entry}.js`);
  // A build before this one leaves it at "production", where React's strict mode does nothing.
  process.env.NODE_ENV = "development";
  const options = { root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  // Other tests' pages lie in the same folder, and are no entries of this one.
  const server = await createServer({ ...options, optimizeDeps: { entries: "index.html", force: true } });
  context.after(() => server.close());
  await server.listen();
  return server.resolvedUrls.local[0];
}

const built = (build) => async (context, entry) => `${await serveFor(context, { "/": await build(app, entry) })}/`;
const SETUPS = {
  "Vite in development": viteDev,
  "a Vite build": built(viteBuild),
  "webpack 5": built(webpackBuild),
  'webpack 5 with url: "relative"': built(webpackRelativeBuild),
};

for (const [setup, start] of Object.entries(SETUPS)) {
  for (const entry of ["widget", "element"]) {
    test(`${setup}: the ${entry} loads a file in a worker and picks`, async (context) => {
      await assertLoadsAndPicks(await openPage(context, await start(context, entry)));
    });
  }

  test(`${setup}: a user's own worker loads a file in another and picks`, async (context) => {
    const { page } = await openPage(context, await start(context, "start-worker"));
    const answer = await page.locator("body[data-answer]").getAttribute("data-answer");
    assert.deepEqual(JSON.parse(answer), { triangle: 1, readInWorker: 1 });
  });
}

for (const setup of ["a Vite build", "webpack 5"]) {
  test(`${setup}: a load that fails without a network works once that is back`, async (context) => {
    const { page } = await openPage(context, await SETUPS[setup](context, "smallest"));
    await until(() => page.evaluate(() => "widget" in globalThis));
    await page.evaluate(() => void Object.assign(globalThis, { scene: globalThis.widget.scene }));
    await assertRecovers(page, "load", stl(quad()));
  });
}

test("React's strict mode mounts twice, and one click gives one event", async (context) => {
  const opened = await openPage(context, await viteDev(context, "react"));
  await assertLoadsAndPicks(opened);
  assert.equal(await opened.page.evaluate(() => globalThis.mounts), 2);
  assert.ok(existsSync(join(app, "node_modules/.vite/deps/raypick.js")), "Vite has pre-bundled the package");
});
