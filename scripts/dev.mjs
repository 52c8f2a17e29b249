// npm run dev: serves the demo from a quick build, builds again when a source changes, and reloads the open pages.

import { readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { root, start } from "./lib/run.mjs";
import { serveSite } from "./lib/site.mjs";

const WATCHED = ["src", "shaders", "js", "www"];
/** An editor's save may be several events. */
const SETTLING = 100;
const RELOADER = '<script>new EventSource("/changes").onmessage = () => location.reload();</script>';

const listeners = new Set();
let [isBuilding, isStale, timer] = [false, false];

/** In a process of its own, since a failed build ends it. */
async function build() {
  isStale = true;
  if (isBuilding) return;
  isBuilding = true;
  while (isStale) {
    isStale = false;
    const began = performance.now();
    if (!(await start(process.execPath, ["scripts/build.mjs", "--quick", "--site"]))) continue;
    console.log(`Built in ${((performance.now() - began) / 1000).toFixed(1)} s.`);
    for (const response of listeners) response.write("data: built\n\n");
  }
  isBuilding = false;
}

function intercept(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pathname === "/changes") {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    return listeners.add(response.on("close", () => listeners.delete(response)));
  }
  if (!pathname.endsWith("/")) return false;
  try {
    const page = readFileSync(join(root, "site", pathname, "index.html"), "utf8");
    return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page + RELOADER);
  } catch {
    return false;
  }
}

for (const folder of WATCHED) {
  watch(join(root, folder), { recursive: true }, (_, name) => {
    // The build writes js/wasm itself.
    if (folder === "js" && /^wasm\b/.test(name)) return;
    clearTimeout(timer);
    timer = setTimeout(build, SETTLING);
  });
}
await build();
await serveSite({ intercept });
