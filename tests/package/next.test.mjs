// The other ways to run Next.js take minutes, and are in ../frameworks.

import { testNext } from "./support/next.mjs";

testNext("turbopack", "build");
