// Decodes a model's images with the browser's own codecs, on the job's thread.

import { messageOf } from "../errors.js";
import { type AlphaUse, AS_STORED, alphaOf, channelOf } from "../pixels.js";
import type { ImageRecord } from "../wasm/readers.js";
import type { Reply } from "./protocol.js";
import type { ResourceRequests } from "./resource-requests.js";

/** For all of one model's images: 1 GB, or sixteen of 4096 × 4096. */
const MOST_PIXELS = 2 ** 28;
/** GPUs take images this wide, so one is asked only about wider ones. */
const SAFE_SIDE = 4096;

type Bytes = Uint8Array<ArrayBuffer>;
type SizeOf = (bytes: Uint8Array) => ArrayLike<number> | undefined;

export class Decoder {
  readonly #resources: ResourceRequests;
  readonly #send: (reply: Reply) => void;
  readonly #sizeOf: SizeOf;
  #pixels = 0;
  /** Images are counted in the file's order, so that the network does not decide which are past the limit. */
  #turn: Promise<unknown> = Promise.resolve();
  #largestSide: number | undefined;

  constructor(resources: ResourceRequests, send: (reply: Reply) => void, sizeOf: SizeOf) {
    this.#resources = resources;
    this.#send = send;
    this.#sizeOf = sizeOf;
  }

  /** Sends the first of these that can be decoded, or else a warning. */
  async decode(choices: readonly ImageRecord[], use: AlphaUse): Promise<void> {
    let warning: string | undefined;
    for (const image of choices) {
      try {
        const { source, backdrop, ramp } = image;
        let bitmap = await this.#bitmapOf(image);
        if (backdrop) bitmap = laidOn(bitmap, backdrop);
        return this.#send({ kind: "image", source, bitmap, bytes: ramp ? rampOf(bitmap, ramp) : alphaOf(bitmap, use) });
      } catch (error) {
        warning ??= `the image ${JSON.stringify(image.name)} was left out: ${messageOf(error)}`;
      }
    }
    if (warning) this.#send({ kind: "warning", message: warning });
  }

  async #bitmapOf({ name, bytes, uri, start, end }: ImageRecord): Promise<ImageBitmap> {
    const file = uri === undefined ? (bytes as Bytes) : this.#resources.file(uri);
    const counted = this.#turn.then(async () => this.#count((await file).subarray(start, end)));
    this.#turn = counted.catch(() => {});
    const { blob, width, height } = await counted;
    const decoded = await createImageBitmap(blob, AS_STORED).catch(() => {
      this.#pixels -= width * height;
      throw "it is damaged, or this browser cannot decode it";
    });
    return this.#fitted(decoded, name);
  }

  #count(bytes: Bytes): { blob: Blob; width: number; height: number } {
    const [width, height] = Array.from(this.#sizeOf(bytes) ?? []);
    if (!width || !height) {
      const isKtx = String.fromCharCode(...bytes.subarray(1, 4)) === "KTX";
      throw isKtx ? "it is KTX2, which is not decoded" : "it is damaged, or is not PNG, JPEG, WebP, AVIF, GIF or BMP";
    }
    if (this.#pixels + width * height > MOST_PIXELS) {
      throw `its ${width} × ${height} pixels would bring the model past the limit of ${MOST_PIXELS}`;
    }
    this.#pixels += width * height;
    return { blob: new Blob([bytes]), width, height };
  }

  async #fitted(bitmap: ImageBitmap, name: string): Promise<ImageBitmap> {
    const side = Math.max(bitmap.width, bitmap.height);
    if (side <= SAFE_SIDE) return bitmap;
    this.#largestSide ??= largestSide();
    if (side <= this.#largestSide) return bitmap;
    const fit = (length: number) => Math.max(1, Math.floor((length * (this.#largestSide as number)) / side));
    const [resizeWidth, resizeHeight] = [fit(bitmap.width), fit(bitmap.height)];
    const message = `the image ${JSON.stringify(name)} is larger than the GPU allows, and was scaled down`;
    this.#send({ kind: "warning", message: `${message} to ${resizeWidth} × ${resizeHeight}` });
    const options = { ...AS_STORED, resizeWidth, resizeHeight, resizeQuality: "medium" } as const;
    return createImageBitmap(bitmap, options).finally(() => bitmap.close());
  }
}

/** Closes the bitmap that it is given. */
function laidOn(bitmap: ImageBitmap, color: Uint8Array): ImageBitmap {
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return bitmap;
  context.fillStyle = `rgb(${color.join()})`;
  context.fillRect(0, 0, bitmap.width, bitmap.height);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas.transferToImageBitmap();
}

/** Each pixel's opacity, which goes with one channel from `from` to `to`. */
function rampOf(bitmap: ImageBitmap, [channel = 0, from = 0, to = 0]: Uint8Array): Uint8Array {
  const values = channelOf(bitmap, channel) ?? new Uint8Array(bitmap.width * bitmap.height).fill(255);
  for (let at = 0; at < values.length; at++) values[at] = from + ((to - from) * (values[at] as number)) / 255 + 0.5;
  return values;
}

/** A load has no widget to ask. Where this thread has no WebGL, the renderer's own check is left. */
function largestSide(): number {
  const gl = typeof OffscreenCanvas === "function" ? new OffscreenCanvas(1, 1).getContext("webgl2") : null;
  const side: number | undefined = gl?.getParameter(gl.MAX_TEXTURE_SIZE);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return side || Infinity;
}
