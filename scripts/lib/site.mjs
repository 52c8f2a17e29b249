// Builds the demo and the examples into site/, a folder that any static host can serve.

import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";
import { serve } from "./serve.mjs";

/** The pages find the package through an import map, as a user's page without a bundler would. */
export async function buildSite() {
  const [www, site] = [join(root, "www"), join(root, "site")];
  rmSync(site, { recursive: true, force: true });
  cpSync(www, site, { recursive: true, filter: (path) => !/(\.tsx?|tsconfig\.json)$/.test(path) });
  cpSync(join(root, "dist"), join(site, "raypick"), { recursive: true, filter: (path) => !path.endsWith("types") });

  const pages = readdirSync(www, { recursive: true }).filter((path) => /(^|[\\/])main\.tsx?$/.test(path));
  const { build } = await import("esbuild");
  await build({
    entryPoints: pages.map((path) => join(www, path)),
    outbase: www,
    outdir: site,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    jsx: "automatic",
    external: ["raypick", "raypick/*"],
  });
  return site;
}

/** On the port that PORT names or 8080, or else on any that is free. */
export async function serveSite(options) {
  const mounts = { "/": join(root, "site") };
  const port = Number(process.env.PORT ?? 8080);
  const { url } = await serve(mounts, { ...options, port }).catch(() => serve(mounts, options));
  console.log(`The demo is at ${url.replace("127.0.0.1", "localhost")}/`);
}
