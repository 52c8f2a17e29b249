// npm start: makes a quick build of the package and the demo, and serves them on localhost.

import { buildPackage } from "./lib/package.mjs";
import { buildSite, serveSite } from "./lib/site.mjs";

await buildPackage({ quick: true });
await buildSite();
await serveSite();
