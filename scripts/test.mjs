// npm test [-- suite ...]: sets up what is missing, builds, and runs the suites below.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, ensureChromium, ensureFirefox, ensureWebKit, findChromedriver } from "./lib/browsers.mjs";
import { dataFolder } from "./lib/data.mjs";
import { buildPackage } from "./lib/package.mjs";
import { root, run, stop } from "./lib/run.mjs";
import { buildSite } from "./lib/site.mjs";
import { ensureWasmPack } from "./lib/toolchain.mjs";

const XVFB = ["xvfb-run", "-a"];

function nodeTests(folder, { wrapper = [], env } = {}) {
  const files = readdirSync(join(root, "tests", folder)).filter((name) => name.endsWith(".test.mjs"));
  const [program, ...args] = [
    ...wrapper,
    process.execPath,
    "--test",
    "--test-concurrency=1",
    "--test-reporter=spec",
    ...files.map((name) => join("tests", folder, name)),
  ];
  run(program, args, { env });
}

function overWebDriver(driver, capabilities, wrapper) {
  nodeTests("cross-browser", { wrapper, env: { RAYPICK_WEBDRIVER: JSON.stringify({ driver, capabilities }) } });
}

function wasmPack(browser, driver, capabilities, wrapper = []) {
  ensureWasmPack();
  const settings = join(root, "target", `webdriver-${browser}.json`);
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(settings, JSON.stringify(capabilities));
  // With a driver at hand, wasm-pack has nothing to download.
  const driverFlags = driver
    ? ["--mode", "no-install", `--${browser === "chrome" ? "chromedriver" : "geckodriver"}`, driver]
    : [];
  const cargoFlags = ["--no-default-features", "--features", "widget", "--test", "wasm"];
  const [program, ...args] = [
    ...wrapper,
    "wasm-pack",
    "test",
    "--headless",
    `--${browser}`,
    ...driverFlags,
    ".",
    ...cargoFlags,
  ];
  run(program, args, { env: { WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings, WASM_BINDGEN_TEST_TIMEOUT: "300" } });
}

const SUITES = {
  rust: () => run("cargo", ["test", "--locked", "--", ...(dataFolder ? ["--include-ignored"] : [])]),
  node: () => nodeTests("node"),
  async wasm() {
    const binary = await ensureChromium();
    wasmPack("chrome", findChromedriver(), { "goog:chromeOptions": { binary, args: CHROMIUM_FLAGS } });
  },
  async browser() {
    await ensureChromium();
    nodeTests("browser");
  },
  async package() {
    await ensureChromium();
    nodeTests("package");
  },
  async frameworks() {
    await ensureChromium();
    nodeTests("frameworks");
  },
  firefox() {
    const { firefox, geckodriver, needsXvfb } = ensureFirefox();
    const options = { binary: firefox, prefs: { "webgl.force-enabled": true } };
    const wrapper = needsXvfb ? XVFB : [];
    wasmPack("firefox", geckodriver, { "moz:firefoxOptions": options }, wrapper);
    overWebDriver(geckodriver, { "moz:firefoxOptions": options }, wrapper);
  },
  webkit: () => overWebDriver(ensureWebKit(), {}, XVFB),
};
/** These need another browser, so outside CI they run only when named. */
const CI_ONLY = ["firefox", "webkit"];
/** This takes minutes, so it runs only when named. */
const ON_REQUEST = "frameworks";

const NEEDS_NO_PACKAGE = "rust";

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in SUITES));
if (unknown) stop(`there is no suite "${unknown}"; choose from ${Object.keys(SUITES).join(", ")}`);

const isUsual = (name) => name !== ON_REQUEST && (process.env.CI || !CI_ONLY.includes(name));
const chosen = named.length > 0 ? named : Object.keys(SUITES).filter(isUsual);
let isBuilt = false;
for (const name of chosen) {
  if (!isBuilt && name !== NEEDS_NO_PACKAGE) {
    await buildPackage();
    await buildSite();
    isBuilt = true;
  }
  console.log(`\n== ${name} ==`);
  await SUITES[name]();
}
if (!dataFolder) {
  console.log("\nThe public test files are absent, so the tests marked above as skipped or ignored did not run.");
  console.log("RAYPICK_DATA names their folder.");
}
