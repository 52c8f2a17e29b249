// npm start: builds the package and the demo, and serves them on localhost.

import { buildPackage } from "./lib/package.mjs";
import { serve } from "./lib/serve.mjs";
import { buildSite } from "./lib/site.mjs";

await buildPackage();
const mounts = { "/": await buildSite() };
const { url } = await serve(mounts, { port: Number(process.env.PORT ?? 8080) }).catch(() => serve(mounts));
console.log(`The demo is at ${url.replace("127.0.0.1", "localhost")}/`);
