// Finds, or else installs, the browsers that tests and benchmarks run in.

import { attempt, isExecutable, npmProgram, onPath, stop } from "./run.mjs";
import { fromConda } from "./toolchain.mjs";

const isRoot = process.getuid?.() === 0;

/** Software WebGL2, and no traffic of the browser's own. */
export const CHROMIUM_FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(isRoot ? ["--no-sandbox"] : []),
];

const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

let hasPackageLists = false;

function fromSystem(packages) {
  if (!isRoot || !onPath("apt-get")) return false;
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  hasPackageLists ||= attempt("apt-get", ["update", "-qq"], { env });
  return hasPackageLists && attempt("apt-get", ["install", "-qqy", ...packages], { env });
}

async function findChromium() {
  const { chromium } = await import("playwright-core");
  const candidates = [process.env.RAYPICK_CHROMIUM, onPath("chromium", "chromium-browser", "google-chrome", "chrome")];
  return [...candidates, ...USUAL_PLACES, chromium.executablePath()].find((path) => path && isExecutable(path));
}

export async function ensureChromium() {
  if (!(await findChromium()) && !fromSystem(["chromium", "chromium-driver"])) {
    attempt(npmProgram("playwright-core"), ["install", "chromium"]);
  }
  return (await findChromium()) ?? stop("install Chromium or Chrome, or name its program in RAYPICK_CHROMIUM");
}

const findHeadlessShell = () => onPath("chromium-headless-shell", "chrome-headless-shell");

/** Chromium without its user interface, which opens a page in a third of the time. The whole one serves too. */
export async function ensureHeadlessChromium() {
  if (!process.env.RAYPICK_CHROMIUM && !findHeadlessShell()) fromSystem(["chromium-headless-shell"]);
  await ensureChromium();
}

/** Undefined leaves it to wasm-pack to download one. */
export function findChromedriver() {
  if (!onPath("chromedriver")) fromSystem(["chromium-driver"]);
  return onPath("chromedriver");
}

/** Headless Firefox has WebGL only under an X server, hence Xvfb on Linux. */
export function ensureFirefox() {
  const needsXvfb = process.platform === "linux";
  const isComplete = () => onPath("firefox", "firefox-esr") && (!needsXvfb || (onPath("xvfb-run") && onPath("xauth")));
  if (!isComplete()) fromSystem(["firefox-esr", "xvfb", "xauth", "libgl1-mesa-dri", "libegl1"]);
  if (!isComplete()) stop("install Firefox, and on Linux Xvfb");
  if (!onPath("geckodriver") && !fromConda("geckodriver")) stop("install geckodriver: cargo install geckodriver");
  return { firefox: onPath("firefox", "firefox-esr"), geckodriver: onPath("geckodriver"), needsXvfb };
}

/** WebKitGTK, which is Safari's engine on Linux. Returns its driver. */
export function ensureWebKit() {
  const isComplete = () => onPath("WebKitWebDriver") && onPath("xvfb-run") && onPath("xauth");
  if (!isComplete()) fromSystem(["webkit2gtk-driver", "xvfb", "xauth", "libgl1-mesa-dri", "libegl1"]);
  if (!isComplete()) stop("install WebKitGTK's WebDriver (webkit2gtk-driver) and Xvfb, on Linux");
  return onPath("WebKitWebDriver");
}

export async function launchChromium(extraFlags = []) {
  const { chromium } = await import("playwright-core");
  const executablePath = (!process.env.RAYPICK_CHROMIUM && findHeadlessShell()) || (await ensureChromium());
  return chromium.launch({ executablePath, args: [...CHROMIUM_FLAGS, ...extraFlags] });
}
