// Bundles a script of the app with no configuration beyond its entry and output. Each returns the folder to serve.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const MODELS = ["model.stl", "model.3mf", "model.gltf", "model.bin"];

export function writePage(folder, name, ...scripts) {
  const tags = scripts.map((script) => `<script type="module" src="${script}"></script>`);
  writeFileSync(join(folder, name), `<!doctype html><title>App</title><body>${tags.join("")}</body>`);
}

export async function viteBuild(app, entry) {
  const { build } = await import("vite");
  const outDir = join(app, `vite-${entry}`);
  writePage(app, "index.html", `./${entry}.js`);
  await build({ root: app, logLevel: "error", build: { outDir } });
  for (const model of MODELS) copyFileSync(join(app, model), join(outDir, model));
  return outDir;
}

/** As Next.js has it: `new URL("./file", import.meta.url)` then gives a path, and no whole URL. */
export const webpackRelativeBuild = (app, entry) =>
  webpackBuild(app, entry, { parser: { javascript: { url: "relative" } } }, { publicPath: "/" });

export async function webpackBuild(app, entry, module = {}, output = {}) {
  const { default: webpack } = await import("webpack");
  const path = join(app, `webpack-${entry}`);
  const stats = await promisify(webpack)({
    mode: "production",
    context: app,
    entry: `./${entry}.js`,
    module,
    output: { ...output, path },
  });
  const { errors, warnings } = stats.toJson();
  // Its advice on the size of assets is the size test's business.
  const complaints = [...errors, ...warnings].filter(({ message }) => !/size limit|performance recomm/.test(message));
  assert.deepEqual(complaints, []);
  writeFileSync(join(path, "index.html"), '<!doctype html><title>App</title><body><script src="main.js"></script>');
  for (const model of MODELS) copyFileSync(join(app, model), join(path, model));
  return path;
}
