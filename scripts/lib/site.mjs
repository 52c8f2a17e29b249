// Builds the demo and the examples into site/, a folder that any static host can serve.

import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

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
