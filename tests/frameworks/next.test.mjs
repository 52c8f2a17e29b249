import { testNext } from "../package/support/next.mjs";

testNext("turbopack", "dev");
testNext("webpack", "build");
testNext("webpack", "dev");
