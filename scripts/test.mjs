// npm test [-- suite ...]: sets up what is missing, builds, and runs the suites below.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pack } from "../tests/package/support/install.mjs";
import {
  CHROMIUM_FLAGS,
  ensureChromium,
  ensureFirefox,
  ensureHeadlessChromium,
  ensureWebKit,
  findChromedriver,
} from "./lib/browsers.mjs";
import { dataFolder } from "./lib/data.mjs";
import { buildPackage } from "./lib/package.mjs";
import { root, start, startQuietly, stop } from "./lib/run.mjs";
import { buildSite } from "./lib/site.mjs";
import { ensurePackages, ensureRust, ensureWasmPack } from "./lib/toolchain.mjs";

const USUAL = ["rust", "wasm", "node", "browser", "package"];
/** These need another browser, or take minutes. */
const ON_REQUEST = ["firefox", "webkit", "frameworks"];
/** The folders of `tests/` that are suites for Node's test runner. */
const FOLDERS = ["node", "browser", "package", "frameworks"];
const XVFB = ["xvfb-run", "-a"];
/** A file often waits for a frame or a timer, so one more than there are processors. Some take gigabytes. */
const FILES_AT_ONCE = Math.min(availableParallelism() + 1, 4);

const suites = process.argv.length > 2 ? process.argv.slice(2) : USUAL;
const unknown = suites.find((name) => ![...USUAL, ...ON_REQUEST].includes(name));
if (unknown) stop(`there is no suite "${unknown}"; choose from ${[...USUAL, ...ON_REQUEST].join(", ")}`);
const has = (...names) => names.some((name) => suites.includes(name));

const failed = [];
async function check(name, passes) {
  if (!(await passes)) failed.push(name);
}

function nodeTests(folders, { wrapper = [], env } = {}) {
  const files = folders
    .flatMap((folder) => readdirSync(join(root, "tests", folder)).map((name) => join("tests", folder, name)))
    .filter((path) => path.endsWith(".test.mjs"));
  const flags = ["--test", `--test-concurrency=${FILES_AT_ONCE}`, "--test-reporter=spec"];
  const [program, ...args] = [...wrapper, process.execPath, ...flags, ...files];
  return start(program, args, { env });
}

const overWebDriver = ({ driver, capabilities, wrapper }) =>
  nodeTests(["cross-browser"], { wrapper, env: { RAYPICK_WEBDRIVER: JSON.stringify({ driver, capabilities }) } });

function wasmPack(browser, { driver, capabilities, wrapper = [] }) {
  const settings = join(root, "target", `webdriver-${browser}.json`);
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(settings, JSON.stringify(capabilities));
  // With a driver at hand, wasm-pack has nothing to download.
  const driverFlag = browser === "chrome" ? "--chromedriver" : "--geckodriver";
  const browserFlags = ["--headless", `--${browser}`, ...(driver ? ["--mode", "no-install", driverFlag, driver] : [])];
  const cargoFlags = ["--no-default-features", "--features", "widget", "--test", "wasm"];
  const [program, ...args] = [...wrapper, "wasm-pack", "test", ...browserFlags, ".", ...cargoFlags];
  const env = { WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings, WASM_BINDGEN_TEST_TIMEOUT: "300" };
  return startQuietly(program, args, { env });
}

async function chromeDriver() {
  const options = { binary: await ensureChromium(), args: CHROMIUM_FLAGS };
  return { driver: findChromedriver(), capabilities: { "goog:chromeOptions": options } };
}

function firefoxDriver() {
  const { firefox, geckodriver, needsXvfb } = ensureFirefox();
  const options = { binary: firefox, prefs: { "webgl.force-enabled": true } };
  return { driver: geckodriver, capabilities: { "moz:firefoxOptions": options }, wrapper: needsXvfb ? XVFB : [] };
}

if (suites.some((name) => name !== "rust")) {
  ensureRust();
  ensurePackages();
}
if (has("wasm", "firefox")) ensureWasmPack();
if (has("browser", "package", "frameworks")) await ensureHeadlessChromium();
const chrome = has("wasm") && (await chromeDriver());
const firefox = has("firefox") && firefoxDriver();
const webkit = has("webkit") && { driver: ensureWebKit(), capabilities: {}, wrapper: XVFB };

/** They share cargo's folder, so they take turns. */
async function runRustSuites() {
  const ignored = dataFolder ? ["--include-ignored"] : [];
  if (has("rust")) await check("rust", startQuietly("cargo", ["test", "--locked", "--no-fail-fast", "--", ...ignored]));
  if (chrome) await check("wasm", wasmPack("chrome", chrome));
  if (firefox) await check("firefox (wasm-pack)", wasmPack("firefox", firefox));
}

async function build() {
  await buildPackage();
  await buildSite();
}

await Promise.all([runRustSuites(), has(...FOLDERS, "firefox", "webkit") && build()]);
const folders = FOLDERS.filter((name) => has(name));
const env = has("package", "frameworks") ? { RAYPICK_TARBALL: pack() } : {};
if (folders.length > 0) await check(folders.join(" or "), nodeTests(folders, { env }));
if (firefox) await check("firefox", overWebDriver(firefox));
if (webkit) await check("webkit", overWebDriver(webkit));

if (!dataFolder) {
  console.log("\nThe public test files are absent, so the tests marked above as skipped or ignored did not run.");
  console.log("RAYPICK_DATA names their folder.");
}
if (failed.length > 0) stop(`these suites failed: ${failed.join(", ")}`);
