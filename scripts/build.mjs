// npm run build [-- --names --quick --site]

import { buildPackage } from "./lib/package.mjs";
import { buildSite } from "./lib/site.mjs";

const has = (flag) => process.argv.includes(`--${flag}`);
await buildPackage({ names: has("names"), quick: has("quick") });
if (has("site")) await buildSite();
