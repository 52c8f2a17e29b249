// npm start: builds the package and the demo, and serves them on localhost.

import { buildPackage } from "./lib/package.mjs";
import { buildSite, serveSite } from "./lib/site.mjs";

await buildPackage();
await buildSite();
await serveSite();
