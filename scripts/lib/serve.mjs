// A static file server on the loopback address, for the demo, the tests and the benchmarks.

import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".map": "application/json",
  ".wasm": "application/wasm",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

function fileFor(mounts, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const prefix = Object.keys(mounts)
    .sort((a, b) => b.length - a.length)
    .find((start) => path.startsWith(start));
  const folder = resolve(mounts[prefix]);
  const file = join(folder, path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
  const stats = statSync(file);
  if (!file.startsWith(folder + sep)) throw new Error("not a served file");
  return { file, stats };
}

/**
 * `mounts` maps URL prefixes such as "/" or "/dist/" to folders. `intercept(request, response)` comes first, and
 * returns true if it has answered. Port 0 takes a free one.
 */
export async function serve(mounts, { port = 0, headers = {}, intercept } = {}) {
  const server = createServer((request, response) => {
    if (intercept?.(request, response)) return;
    try {
      const { file, stats } = fileFor(mounts, request.url);
      if (stats.isDirectory()) {
        // Without the slash, the page's relative links would lead astray.
        const { pathname, search } = new URL(request.url, "http://localhost");
        return response.writeHead(301, { location: `./${pathname.split("/").at(-1)}/${search}` }).end();
      }
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, {
        "content-type": type,
        "content-length": stats.size,
        "cache-control": "no-cache",
        ...headers,
      });
      createReadStream(file)
        .on("error", () => response.destroy())
        .pipe(response);
    } catch {
      response.writeHead(404, headers).end("Not found");
    }
  });
  await new Promise((listening, failed) => server.once("error", failed).listen(port, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}
