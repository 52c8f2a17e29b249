// npm run bench [-- job ... --node --chromium --quick --no-build --baseline=COMMIT --rows=PATTERN]: raypick beside three-mesh-bvh, and
// beside a build of an earlier commit. `--quick` leaves out the 10M meshes.

import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildBaseline } from "./lib/baseline.mjs";
import { launchChromium } from "./lib/browsers.mjs";
import { dataFolder, modelPath } from "./lib/data.mjs";
import { buildPackage } from "./lib/package.mjs";
import { root, stop } from "./lib/run.mjs";
import { serve } from "./lib/serve.mjs";
import { offerTracing } from "./lib/tracing.mjs";

const words = process.argv.slice(2);
const has = (flag) => words.includes(`--${flag}`);
if (!has("no-build")) await buildPackage();

const revision = words.find((word) => word.startsWith("--baseline="))?.split("=")[1];
const rows = words.find((word) => word.startsWith("--rows="))?.slice("--rows=".length);
const baseline = revision && buildBaseline(revision);

const { JOBS, runJob } = await import("../bench/suite.mjs");
const NODE_JOBS = { ...JOBS, ...(await import("../bench/jobs/memory.mjs")) };
const named = words.filter((word) => !word.startsWith("--"));
if (named.some((name) => !(name in NODE_JOBS))) stop(`the jobs are ${Object.keys(NODE_JOBS).join(", ")}`);
const chosen = (jobs) => Object.keys(jobs).filter((name) => named.length === 0 || named.includes(name));

console.log(`${cpus()[0].model}, ${cpus().length} cores`);
if (!dataFolder) console.log("The test models are absent, so only generated meshes are measured.");

if (has("node") || !has("chromium")) {
  console.log(`\n## Node ${process.versions.node}`);
  const settings = {
    quick: has("quick"),
    modelFolder: dataFolder && modelPath("bench"),
    dataFolder,
    baseline: baseline && pathToFileURL(join(baseline, "index.js")).href,
  };
  for (const name of chosen(NODE_JOBS)) console.log(await runJob(NODE_JOBS[name], settings));
}

if (has("chromium") || !has("node")) {
  const { build } = await import("esbuild");
  const outdir = join(root, "target", "bench");
  await build({
    entryPoints: [join(root, "bench", "suite.mjs")],
    outdir,
    bundle: true,
    format: "esm",
    external: ["raypick", "raypick/three"],
  });
  const imports = { raypick: "/dist/index.js", "raypick/three": "/dist/three.js" };
  const html = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script><body>`;
  // Isolation gives the page a precise clock.
  const headers = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const server = await serve(
    {
      "/": outdir,
      "/dist/": join(root, "dist"),
      ...(baseline && { "/baseline/": baseline }),
      ...(dataFolder && { "/data/": dataFolder }),
    },
    {
      headers,
      intercept: (request, response) =>
        request.url === "/" && response.writeHead(200, { "content-type": "text/html", ...headers }).end(html),
    },
  );
  const browser = await launchChromium();
  console.log(`\n## Chromium ${browser.version()}`);
  try {
    for (const name of chosen(JOBS)) {
      const page = await browser.newPage();
      await offerTracing(browser, page);
      await page.goto(server.url);
      const run = ([name, settings]) => import("/suite.js").then(({ JOBS, runJob }) => runJob(JOBS[name], settings));
      console.log(
        await page.evaluate(run, [
          name,
          {
            quick: has("quick"),
            rows,
            modelFolder: dataFolder && "/data/models/bench",
            dataFolder: dataFolder && "/data",
            baseline: baseline && "/baseline/index.js",
          },
        ]),
      );
      await page.close();
    }
  } finally {
    await browser.close();
    await server.close();
  }
}
