// A server of dist/ and of files made by a test, under a strict policy.

import { join } from "node:path";
import { root } from "../../../scripts/lib/run.mjs";
import { STRICT_POLICY, serveFor } from "./pages.mjs";

/**
 * `/held/name` sends the first half of that file, and the rest on `release()`. `requests` lists every path asked for,
 * and `dropped` those that the browser gave up.
 */
export async function serveFiles(context, files) {
  const [requests, dropped, held] = [[], [], []];
  const headers = { "content-security-policy": STRICT_POLICY };
  const all = { "": "<!doctype html><title>Test</title>", ...files };
  function intercept({ url }, response) {
    requests.push(url);
    const name = url.replace(/^\/(held\/)?|\?.*/g, "");
    if (!Object.hasOwn(all, name)) return false;
    const bytes = Buffer.from(all[name]);
    const type = name ? "application/octet-stream" : "text/html";
    response.writeHead(200, { ...headers, "content-type": type, "content-length": bytes.length });
    if (!url.startsWith("/held/")) return response.end(bytes);
    response.on("close", () => response.writableEnded || dropped.push(url)).write(bytes.subarray(0, bytes.length >> 1));
    return held.push(() => response.end(bytes.subarray(bytes.length >> 1)));
  }
  const url = `${await serveFor(context, { "/dist/": join(root, "dist") }, { headers, intercept })}/`;
  function release() {
    for (const finish of held.splice(0)) finish();
  }
  return { url, requests, dropped, release };
}
