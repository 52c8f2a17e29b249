// What picks and the GPU need of a decoded image. A worker uses this too, so it knows nothing of the core.

/** For `createImageBitmap`. The shaders want the file's own values. */
export const AS_STORED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

/**
 * What a material reads as alpha: nothing, where all that use the image are opaque; its alpha channel; or, for an alpha
 * map, that channel if it has any transparency and else its grey.
 */
export type AlphaUse = "none" | "channel" | "map";

/** Pixels that are read at a time. */
const BAND = 1 << 20;

/** WebKit's WebGL refuses a bitmap that a worker has transferred, but takes a copy. In Chromium that would stall the page. */
export async function adopted(bitmap: ImageBitmap): Promise<ImageBitmap> {
  if (!globalThis.navigator?.vendor?.startsWith("Apple")) return bitmap;
  return createImageBitmap(bitmap, AS_STORED).finally(() => bitmap.close());
}

/** A byte for each pixel, or none where all are opaque. */
export function alphaOf(bitmap: ImageBitmap, use: AlphaUse): Uint8Array {
  let alpha = use === "none" ? undefined : channelOf(bitmap, 3);
  if (use === "map") alpha ??= channelOf(bitmap, 1);
  return alpha ?? new Uint8Array();
}

/** Undefined where it is 255 throughout. */
export function channelOf(
  bitmap: ImageBitmap,
  channel: number,
  { width, height }: { width: number; height: number } = bitmap,
): Uint8Array | undefined {
  const rows = Math.min(height, Math.ceil(BAND / width));
  const context = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true });
  if (!context) return undefined;
  context.globalCompositeOperation = "copy";
  const values = new Uint8Array(width * height);
  let all = 255;
  for (let top = 0; top < height; top += rows) {
    context.drawImage(bitmap, 0, -top);
    const { data } = context.getImageData(0, 0, width, Math.min(rows, height - top));
    for (let from = channel, to = top * width; from < data.length; from += 4, to++) {
      values[to] = data[from] as number;
      all &= data[from] as number;
    }
  }
  return all === 255 ? undefined : values;
}
