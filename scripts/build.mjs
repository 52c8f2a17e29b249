// npm run build [-- --debug]

import { buildPackage } from "./lib/package.mjs";

await buildPackage({ debug: process.argv.includes("--debug") });
