// CSS colours as red, green, blue and alpha from 0 to 1.

import * as check from "./check.js";

export type Rgba = readonly [number, number, number, number];

const CACHE_SIZE = 4096;
const cache = new Map<string, Rgba>();
let parser: CanvasRenderingContext2D | null | undefined;

export function parseColor(value: unknown, name: string): Rgba {
  const css = check.text(value, name);
  let color = cache.get(css);
  if (!color) {
    color = fromHex(css) ?? fromBrowser(css);
    if (!color) throw check.wrong(name, "a CSS colour", value);
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(css, color);
  }
  return color;
}

function fromHex(css: string): Rgba | undefined {
  if (!/^#[\da-f]{6}$/i.test(css)) return undefined;
  const bits = Number.parseInt(css.slice(1), 16);
  return [(bits >> 16) / 255, ((bits >> 8) & 255) / 255, (bits & 255) / 255, 1];
}

function fromBrowser(css: string): Rgba | undefined {
  if (parser === undefined) {
    // A simulated DOM has a document but no canvas.
    const canvas = globalThis.CanvasRenderingContext2D && document.createElement("canvas");
    parser = canvas?.getContext("2d", { willReadFrequently: true }) ?? null;
  }
  // With no page there is nothing to draw, so the text only has to look like a colour.
  if (!parser) return /^\s*(#([\da-f]{3,4}|[\da-f]{8})|[a-z]+|[a-z-]+\(.+\))\s*$/i.test(css) ? [1, 1, 1, 1] : undefined;

  const context = parser;
  // A canvas ignores what it cannot parse, so two different colours that both stay give that away.
  const [first, second] = ["#000", "#fff"].map((before) => {
    context.fillStyle = before;
    context.fillStyle = css;
    return String(context.fillStyle);
  }) as [string, string];
  if (first !== second) return undefined;
  let channels: Iterable<number> | undefined = /^rgba\((.+)\)$/.exec(first)?.[1]?.split(",").map(Number);
  if (fromHex(first)) return fromHex(first);
  const alphaScale = channels ? 1 : 255;
  if (!channels) {
    // Other colour spaces keep their own notation, so the canvas has to convert them.
    context.clearRect(0, 0, 1, 1);
    context.fillRect(0, 0, 1, 1);
    channels = context.getImageData(0, 0, 1, 1).data;
  }
  const [red = 0, green = 0, blue = 0, alpha = 0] = channels;
  return [red / 255, green / 255, blue / 255, alpha / alphaScale];
}
