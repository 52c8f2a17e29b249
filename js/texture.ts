// A caller's `texture`: its copy, and its way to an object.

import * as check from "./check.js";
import { invalid, makeError, messageOf, RaypickError, report } from "./errors.js";
import { AS_STORED, alphaOf } from "./pixels.js";
import type { Store } from "./store.js";
import { ImageCore, type WeakImage } from "./wasm/core.js";

/** The most that browsers' canvases hold. */
const MAX_PIXELS = 2 ** 28;
const SOURCES =
  /^(Blob|File|ImageBitmap|ImageData|OffscreenCanvas|VideoFrame|(HTML(Canvas|Image|Video)|SVGImage)Element)$/;

/** A bitmap cannot change, so the objects that are given it share one copy. */
const copies = new WeakMap<object, WeakImage>();
/** Those that were decoded here, and need no copy. */
const owned = new WeakSet<object>();
/** By object, the decoding whose image it is to get. */
const awaited = new WeakMap<Store, Map<number, Promise<unknown>>>();

/** Undefined where no image can be drawn, as in Node. `mesh` is for a new object. */
export function checkTexture(value: unknown, mesh?: check.Fields): ImageBitmapSource | undefined {
  if (value === undefined) return undefined;
  if (!SOURCES.test(check.kindOf(value)))
    throw check.wrong("texture", "an image, canvas, video, ImageBitmap, ImageData or Blob", value);
  if (mesh && mesh.uvs === undefined) throw invalid("a mesh with a texture needs uvs");
  return typeof OffscreenCanvas === "function" ? (value as ImageBitmapSource) : undefined;
}

function own(bitmap: ImageBitmap): ImageBitmap {
  owned.add(bitmap);
  return bitmap;
}

/** Undefined where it has its pixels already. */
export function decoding(source: ImageBitmapSource): Promise<ImageBitmapSource> | undefined {
  const image = source as HTMLImageElement;
  const decoded = /Blob|File/.test(check.kindOf(source))
    ? createImageBitmap(source, AS_STORED).then(own)
    : image.complete === false
      ? image.decode().then(() => image)
      : undefined;
  return decoded?.catch((cause) => Promise.reject(unreadable(cause)));
}

/** Makes a change to an object, and gives it a texture or with null none. Does both or neither. */
export function withTexture(store: Store, source: ImageBitmapSource | null | undefined, change: () => number): number {
  if (source === undefined) return change();
  const pending = source ? decoding(source) : undefined;
  const image = source && !pending ? copyOf(store, source) : undefined;
  let id: number;
  try {
    id = change();
  } catch (error) {
    store.guard.free(image);
    pending?.catch(() => {});
    throw error;
  }
  const waiting = awaited.get(store) ?? new Map<number, Promise<unknown>>();
  awaited.set(store, waiting);
  waiting.delete(id);
  if (!pending) store.change((core) => core.set_texture(id, image));
  else {
    waiting.set(id, pending);
    pending
      .then((decoded) => waiting.get(id) === pending && store.has(id) && withTexture(store, decoded, () => id))
      .catch(report)
      .finally(() => waiting.get(id) === pending && waiting.delete(id));
  }
  return id;
}

const unreadable = (cause: unknown): RaypickError =>
  new RaypickError("invalid-argument", `texture cannot be read: ${messageOf(cause)}`, { cause });

function copyOf(store: Store, source: ImageBitmapSource): ImageCore {
  const shared = store.ask(() => copies.get(source)?.upgrade());
  if (shared) return shared;
  const bitmap = owned.has(source) ? (source as ImageBitmap) : canvasOf(source);
  const image = store.ask(() => new ImageCore(bitmap, alphaOf(bitmap, "channel")));
  if (bitmap !== source && check.kindOf(source) === "ImageBitmap") copies.set(source, image.downgrade());
  return image;
}

/** A canvas stands in for a bitmap, since only a promise gives one with straight alpha. */
function canvasOf(source: ImageBitmapSource): ImageBitmap {
  const sizes = source as unknown as check.Fields;
  const sizeOf = (name: string) => {
    const own = sizes[name.toLowerCase()] as number | SVGAnimatedLength;
    const size = sizes[`natural${name}`] ?? sizes[`video${name}`] ?? sizes[`display${name}`] ?? own;
    return typeof size === "number" ? size : Math.ceil((own as SVGAnimatedLength).baseVal.value);
  };
  const [width, height] = [sizeOf("Width"), sizeOf("Height")];
  if (!(width * height > 0)) throw invalid("texture has no pixels: it is empty, closed or failed to load");
  if (width * height > MAX_PIXELS)
    throw makeError("too-large", `texture has ${width * height} pixels; the limit is ${MAX_PIXELS}`);
  try {
    // Safari 16's WebGL refuses an OffscreenCanvas, so that is only for a worker, where nothing is drawn.
    const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(0, 0);
    Object.assign(canvas, { width, height });
    // This keeps it off the GPU, where a lost context would clear it.
    const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    if (check.kindOf(source) === "ImageData") context.putImageData(source as ImageData, 0, 0);
    else context.drawImage(source as CanvasImageSource, 0, 0, width, height);
    // This throws for an image from another origin.
    context.getImageData(0, 0, 1, 1);
    return Object.assign(canvas, { close: () => Object.assign(canvas, { width: 0 }) });
  } catch (cause) {
    throw unreadable(cause);
  }
}
