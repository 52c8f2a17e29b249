// Serves the built package, the site, the tests' own modules, and an empty page that loads them.

import { join } from "node:path";
import { dataFolder } from "../../scripts/lib/data.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serve } from "../../scripts/lib/serve.mjs";

export const TEST_PAGE = "/test-page";
const HTML = `<!doctype html><link rel="icon" href="data:,"><meta name="viewport" content="width=device-width">
<script type="importmap">{ "imports": { "three": "/three/build/three.module.js" } }</script>
<script type="importmap">{"imports":{"three":"/three/build/three.module.js"}}</script>
<script type="module" src="/tests/support/browser-page.mjs"></script><body style="margin:0">`;

export function serveTests() {
  const mounts = { "/": join(root, "site"), "/dist/": join(root, "dist"), "/tests/": join(root, "tests") };
  mounts["/three/"] = join(root, "node_modules/three");
  mounts["/three/"] = join(root, "node_modules/three");
  if (dataFolder) for (const folder of ["models", "looks", "cases"]) mounts[`/${folder}/`] = join(dataFolder, folder);
  const intercept = (request, response) =>
    request.url === TEST_PAGE && response.writeHead(200, { "content-type": "text/html" }).end(HTML);
  return serve(mounts, { intercept });
}
