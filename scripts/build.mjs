// npm run build [-- --names]

import { buildPackage } from "./lib/package.mjs";

await buildPackage({ names: process.argv.includes("--names") });
