// A widget's options and camera, checked and copied into the core's records.

import { label, planes, whole } from "../arguments.js";
import { vectorAt } from "../block.js";
import type { Fields } from "../check.js";
import * as check from "../check.js";
import { parseColor } from "../colors.js";
import { invalid } from "../errors.js";
import * as names from "../names.js";
import type { Camera } from "../types.js";
import type { CameraRecord, Controls, DirectionRecord, Edges, OptionsRecord } from "../wasm/core.js";
import type { Format } from "./dimension-labels.js";

const TOOLS = [
  "triangle",
  "edge",
  "face",
  "surface",
  "body",
  "object",
  "part",
  "segment",
  "box",
  "lasso",
  "brush",
  "distance",
  "none",
] as const;
const MODES = ["replace", "add", "remove", "toggle"] as const;

const length = (value: unknown, name: string) => check.length(check.finite(value, name), name);

function controls(value: unknown, name: string): Controls {
  const choice = check.choice(value, name, [false, true, "cooperative"]);
  return choice === "cooperative" ? choice : choice ? "on" : "off";
}

function edges(value: unknown, name: string): Edges {
  const choice = check.choice(value, name, [false, true, "creases", "faces"]);
  return typeof choice === "string" ? choice : choice ? "all" : "none";
}

function interval(value: unknown, name: string, most: number): [min: number, max: number] {
  if (value === undefined) return [0, most];
  const ends = check.list(value, name, 2);
  const [min, max] = [length(ends[0], `${name}[0]`), check.length(ends[1], `${name}[1]`)];
  if (min > max) throw invalid(`${name} must be [min, max], but ${min} is more than ${max}`);
  if (min > most || (max > most && max < Infinity)) throw invalid(`${name} must be in degrees from 0 to ${most}`);
  return [min, Math.min(max, most)];
}

function limits(value: unknown, name: string): number[] {
  if (Array.isArray(value)) throw check.wrong(name, "an object with distance or polar", value);
  const fields = names.limits(check.fields(value, name), name);
  const distance = interval(fields.distance, `${name}.distance`, Infinity);
  if (distance[1] === 0) throw check.wrong(`${name}.distance[1]`, "above 0", 0);
  return [...distance, ...interval(fields.polar, `${name}.polar`, 180).map((degrees) => (degrees / 180) * Math.PI)];
}

export function optionsRecord(fields: Fields): OptionsRecord {
  const given = <T>(name: string, read: (value: unknown, name: string) => T) =>
    check.optional(fields[name], name, read);
  return {
    tool: given("tool", (value, name) => check.choice(value, name, TOOLS)),
    mode: given("mode", (value, name) => check.choice(value, name, MODES)),
    controls: given("controls", controls),
    orbit: given("orbit", (value, name) => check.choice(value, name, ["turntable", "free"])),
    limits: given("limits", limits),
    through: given("through", check.flag),
    contained: given("contained", check.flag),
    sets_whole: fields.whole !== undefined,
    whole: given("whole", (value, name) => (value === null ? undefined : whole(value, name))),
    label: given("label", (value, name) => (value === null ? -1 : label(value, name))),
    along: given("along", (value, name) => check.choice(value, name, ["line", "surface"])),
    snap: given("snap", length),
    edges: given("edges", edges),
    xray: given("xray", check.flag),
    angle: given("angle", length),
    brush_radius: given("brushRadius", length),
    touch_radius: given("touchRadius", length),
    background: given("background", parseColor),
    selection_color: given("selectionColor", parseColor),
    hover_color: given("hoverColor", parseColor),
    marker_color: given("markerColor", parseColor),
    clip: given("clip", planes),
    cap: given("cap", check.flag),
  };
}

/** The options that the core never sees. They are drawn in the page. */
export interface PageOptions {
  readonly format: Format | undefined;
  readonly axes: boolean | undefined;
}

export function pageOptions({ format, axes }: Fields): PageOptions {
  if (format !== undefined && typeof format !== "function") throw check.wrong("format", "a function", format);
  return { format: format as Format | undefined, axes: check.optional(axes, "axes", check.flag) };
}

export const readCamera = ({ position, target, up, orthographic, fov }: CameraRecord): Camera => ({
  position: vectorAt(position),
  target: vectorAt(target),
  up: vectorAt(up),
  projection: orthographic ? "orthographic" : "perspective",
  fov,
});

export function cameraRecord(change: Fields, current: Camera): CameraRecord {
  const { position = current.position, target = current.target, up = current.up } = change;
  const { projection = current.projection, fov = current.fov } = change;
  return {
    position: check.numbers(position, "camera.position", 3),
    target: check.numbers(target, "camera.target", 3),
    up: check.numbers(up, "camera.up", 3),
    orthographic: check.choice(projection, "camera.projection", ["perspective", "orthographic"]) === "orthographic",
    fov: check.finite(fov, "camera.fov"),
  };
}

export function directionRecord(value: unknown, name: string): DirectionRecord {
  const [x, y, z] = vectorAt(check.numbers(value, name, 3));
  if (!(x || y || z)) throw invalid(`${name} is zero`);
  return { x, y, z };
}
