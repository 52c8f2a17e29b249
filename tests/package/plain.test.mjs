// The installed package with no bundler.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { writePage } from "./support/bundlers.mjs";
import { install, succeed } from "./support/install.mjs";
import { assertLoadsAndPicks, openPage, STRICT_POLICY, serveFor, until } from "./support/pages.mjs";

const app = install();
const DIST = "/node_modules/raypick/dist";
writePage(app, "index.html", "./tag.js", `${DIST}/element.js`);
writePage(app, "empty.html");

const withPolicy = (policy) => ({ headers: { "content-security-policy": policy } });
const openApp = async (context, options, path = "/") =>
  openPage(context, `${await serveFor(context, { "/": app }, options)}${path}`);

test("a script tag", async (context) => {
  await assertLoadsAndPicks(await openApp(context));
});

test("a script tag from a second origin, as from a CDN, also under the policy that the docs give", async (context) => {
  const mounts = { "/raypick@1/": join(app, "node_modules/raypick") };
  const cdn = await serveFor(context, mounts, { headers: { "access-control-allow-origin": "*" } });
  writePage(app, "cdn.html", "./tag.js", `${cdn}/raypick@1/dist/element.js`);
  const policy = `${STRICT_POLICY} ${cdn}; connect-src 'self' ${cdn}; worker-src blob: ${cdn}`;
  for (const options of [{}, withPolicy(policy)])
    await assertLoadsAndPicks(await openApp(context, options, "/cdn.html"));
});

test("a policy of only 'self' and 'wasm-unsafe-eval'", async (context) => {
  const opened = await openApp(context, withPolicy(STRICT_POLICY));
  await assertLoadsAndPicks(opened);
  assert.equal((await opened.page.locator("canvas").boundingBox()).width, 784, "the element's styles apply");
});

const NO_WORKERS = {
  "forbids workers": `${STRICT_POLICY}; worker-src 'none'`,
  "requires Trusted Types": `${STRICT_POLICY}; require-trusted-types-for 'script'`,
};
for (const [kind, policy] of Object.entries(NO_WORKERS)) {
  test(`a policy that ${kind} moves the load to the page's thread`, async (context) => {
    const { page, problems } = await openApp(context, withPolicy(policy));
    await until(() => page.evaluate(() => document.body.dataset.loaded));
    const others = problems.filter((problem) => !/worker/i.test(problem));
    await assertLoadsAndPicks({ page, problems: others }, { readInWorker: 0 });
  });
}

test("Node imports every entry point, loads a file in a worker and picks", () => {
  assert.deepEqual(JSON.parse(succeed(app, process.execPath, ["node.js"])), { triangle: 1, readInWorker: 2 });
});

const BAD_ANSWERS = {
  "is missing": (response) => response.writeHead(404).end(),
  "is answered with HTML": (response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>"),
};
for (const [fault, answer] of Object.entries(BAD_ANSWERS)) {
  const breaking = (name) => ({ intercept: ({ url }, response) => url.endsWith(name) && answer(response) });

  test(`a wasm file that ${fault} gives its URL and the option that mends it`, async (context) => {
    const { page } = await openApp(context, breaking("/raypick.wasm"), "/empty.html");
    const { code, message, mended } = await page.evaluate(async (dist) => {
      const { init, Scene } = await import(`${dist}/index.js`);
      const { code, message } = await init().catch((error) => error);
      await init({ wasm: `${dist}/raypick.wasm?elsewhere` });
      return { code, message, mended: new Scene().objects() };
    }, DIST);
    assert.equal(code, "fetch-failed");
    assert.ok(message.includes(new URL(`${DIST}/raypick.wasm`, page.url()).href), message);
    assert.match(message, /`wasm` option/);
    assert.deepEqual(mended, []);
  });

  test(`a readers file that ${fault} is named in the element`, async (context) => {
    const { page } = await openApp(context, breaking("/readers.wasm"));
    assert.match(await page.getByRole("alert").textContent(), /dist\/readers\.wasm.*`assets` option/);
  });
}

test("the `assets` option finds the files for a bundler that does not copy them", async (context) => {
  const { build } = await import("esbuild");
  const source = 'import { init } from "raypick"; await init({ assets: "/assets" }); await import("./widget.js");';
  await build({
    stdin: { contents: source, resolveDir: app },
    bundle: true,
    format: "esm",
    outfile: join(app, "one.js"),
  });
  writePage(app, "esbuild.html", "./one.js");
  const url = await serveFor(context, { "/": app, "/assets/": join(app, DIST) });
  await assertLoadsAndPicks(await openPage(context, `${url}/esbuild.html`));
});

test("scripts that Vite 6 has moved into its cache still find their files", async (context) => {
  const { build } = await import("esbuild");
  const cached = "node_modules/.vite/deps/raypick.js";
  await build({ entryPoints: [join(app, "widget.js")], bundle: true, format: "esm", outfile: join(app, cached) });
  writePage(app, "cached.html", `/${cached}`);
  await assertLoadsAndPicks(await openApp(context, {}, "/cached.html"));
});
