// Runs in the test page, and puts what a test needs there on `window`.

import * as raypick from "/dist/index.js";
import * as hosts from "./browser-hosts.mjs";
import * as spies from "./browser-spies.mjs";
import { idle } from "./idle.mjs";
import * as meshes from "./meshes.mjs";

/** Shows -2 to 2 at z = 0, so on a 200 px canvas the world's (x, y) is at (100 + 50x, 100 - 50y). */
const FRONT = {
  position: [0, 0, 5],
  target: [0, 0, 0],
  projection: "orthographic",
  fov: (Math.atan(2 / 5) * 360) / Math.PI,
};

async function frames(count = 2) {
  for (let left = count; left > 0; left--) await new Promise(requestAnimationFrame);
}

async function until(condition, wait = () => frames(1)) {
  const deadline = performance.now() + 60_000;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`never true: ${condition}`);
    await wait();
  }
}

/** From a task of its own, where nothing on the stack keeps an object alive. */
const collect = () => gc({ type: "major", execution: "async" }).then(() => frames(1));
const collectUntil = (condition) => until(condition, collect);

function makeCanvas(style = "width:200px;height:200px", parent = document.body) {
  const canvas = parent.ownerDocument.createElement("canvas");
  canvas.style.cssText = `display:block;${style}`;
  return parent.appendChild(canvas);
}

/** Sets `canvas`, `widget`, `scene` and `events`. The scene holds a green quad unless `objects` says otherwise. */
async function mount({ style, parent, canvas = makeCanvas(style, parent), camera = FRONT, objects, ...options } = {}) {
  const widget = new raypick.Widget(canvas, options);
  const events = { pick: [], hover: [], select: [], distance: [], camera: [] };
  for (const [type, log] of Object.entries(events)) {
    widget.addEventListener(type, ({ detail }) => log.push({ ...detail, source: detail.source?.type }));
  }
  if (camera) widget.camera = camera;
  for (const object of objects ?? [meshes.quad()]) widget.scene.add({ color: "#00ff00", ...object });
  Object.assign(window, { canvas, widget, scene: widget.scene, events });
  await frames();
  events.camera.length = 0;
  return widget;
}

/** The drawing buffer as straight RGBA, top row first. */
function picture(canvas = window.canvas) {
  const { width, height } = canvas;
  const copy = Object.assign(document.createElement("canvas"), { width, height });
  const context = copy.getContext("2d", { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, width, height).data;
}

function pixel(x, y, canvas = window.canvas) {
  const start = (Math.floor(y) * canvas.width + Math.floor(x)) * 4;
  return [...picture(canvas).subarray(start, start + 4)];
}

/** Names a colour whatever the light on it. */
function nameOf([red, green, blue, alpha]) {
  if (alpha === 0) return "clear";
  const strong = [red, green, blue].map((channel) => Number(channel > Math.max(red, green, blue) * 0.6));
  return ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "grey"][Number.parseInt(strong.join(""), 2)];
}

const colorAt = (x, y, canvas) => nameOf(pixel(x, y, canvas));

/** Takes the canvas's WebGL context away, and waits until it has been given back. */
async function loseAndRestoreContext(canvas = window.canvas) {
  const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  const heard = (type) => new Promise((done) => canvas.addEventListener(type, done, { once: true }));
  const [lost, restored] = [heard("webglcontextlost"), heard("webglcontextrestored")];
  loser.loseContext();
  await lost;
  await frames();
  loser.restoreContext();
  await restored;
}

function errorOf(action) {
  try {
    action();
    return "no error";
  } catch (error) {
    return error instanceof raypick.RaypickError ? `${error.code}: ${error.message}` : `foreign: ${error}`;
  }
}

const helpers = {
  FRONT,
  frames,
  idle,
  until,
  collect,
  collectUntil,
  makeCanvas,
  mount,
  picture,
  pixel,
  nameOf,
  colorAt,
  loseAndRestoreContext,
  errorOf,
};
Object.assign(window, { raypick, ...raypick, ...meshes, ...spies, ...hosts, ...helpers });
