// Bundles a test's app round a recipe of docs/hosts.md, as that stands.

import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/lib/run.mjs";
import { blockOf } from "../package/support/manual.mjs";

/** `app`, a file beside this one, imports the recipe as "recipe". Returns what adds its exports to a test page's `window`. */
export async function bundleWithRecipe(app, heading, loader) {
  const contents = blockOf("docs/hosts.md", loader, `## ${heading}`);
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^recipe$/ }, () => ({ path: heading, namespace: "recipe" }));
    bundler.onLoad({ filter: /./, namespace: "recipe" }, () => ({ contents, loader, resolveDir: root }));
    bundler.onResolve({ filter: /^raypick(\/|$)/ }, ({ path }) => ({
      path: `/dist/${path.split("/")[1] ?? "index"}.js`,
      external: true,
    }));
  };
  const { outputFiles } = await build({
    entryPoints: [join(root, "tests/support", app)],
    bundle: true,
    format: "esm",
    jsx: "automatic",
    write: false,
    // Only React's development build runs effects twice in strict mode.
    define: { "process.env.NODE_ENV": '"development"' },
    plugins: [{ name: "recipe", setup }],
  });
  return async (page) => {
    await page.route("**/app.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: outputFiles[0].text }),
    );
    await page.evaluate(async () => void Object.assign(window, await import("/app.js")));
  };
}
