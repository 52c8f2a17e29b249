// Reads the channel of a three.js texture that gives alpha, and how the texture lies on a surface.

import type { Texture } from "three";
import * as check from "../check.js";
import { AlphaImage, type AlphaMap, type AlphaPixels } from "../host-materials.js";
import { channelOf } from "../pixels.js";
import { type Fingerprint, isSame } from "./fingerprint.js";

/** A `map` gives its alpha, and an `alphaMap` its green. */
export const Channel = { green: 1, alpha: 3 } as const;
type Channel = (typeof Channel)[keyof typeof Channel];

const [REPEAT_WRAPPING, NEAREST_FILTER] = [1000, 1003];

/** By three.js's formats: the numbers in a pixel, and the places of green and alpha among them. */
const FORMATS: Record<number, { readonly length: number; readonly 1?: number; readonly 3?: number }> = {
  1021: { length: 1, 3: 0 },
  1022: { length: 3, 1: 1 },
  1023: { length: 4, 1: 1, 3: 3 },
  1024: { length: 1, 1: 0 },
  1025: { length: 2, 1: 0, 3: 1 },
  1028: { length: 1 },
  1030: { length: 2, 1: 1 },
};

function fromHalfFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

/** By three.js's `UnsignedByteType`, `FloatType` and `HalfFloatType`. */
const TO_BYTE: Record<number, (value: number) => number> = {
  1009: (value) => value,
  1015: (value) => value * 255,
  1016: (value) => fromHalfFloat(value) * 255,
};

const toLinear = (share: number) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);

type Picture = Partial<HTMLImageElement & HTMLVideoElement & VideoFrame> & { readonly data?: ArrayLike<number> | null };

/** Until then, three.js samples it as transparent black. */
export function hasLoaded(texture: Texture): boolean {
  const image = texture.image as Picture | null;
  return Boolean(image) && image?.complete !== false;
}

/** By a texture's source, which its clones share, and then by channel. */
const images = new WeakMap<object, { fingerprint: Fingerprint; image: AlphaImage }[]>();

function imageOf(texture: Texture, channel: Channel): AlphaImage {
  const { source, format, type } = texture;
  const isEncoded = channel === Channel.green && texture.colorSpace === "srgb";
  const [known, place] = [images.get(source) ?? [], channel + Number(isEncoded)];
  const fingerprint = [source.data, source.version, format, type];
  const entry = known[place];
  if (entry && isSame(entry.fingerprint, fingerprint)) return entry.image;
  const image = new AlphaImage(() => {
    const pixels = readPixels(source.data as Picture, format, type, channel);
    if (!pixels || !isEncoded) return pixels;
    const linear = Uint8ClampedArray.from({ length: 256 }, (_, value) => toLinear(value / 255) * 255);
    return { ...pixels, alpha: pixels.alpha.map((value) => linear[value] as number) };
  });
  known[place] = { fingerprint, image };
  images.set(source, known);
  return image;
}

export function alphaMapOf(texture: Texture, channel: Channel): AlphaMap {
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const [a, d, , b, e, , c, f] = texture.matrix.elements;
  // WebGL never turns a bitmap over.
  const isFlipped = texture.flipY && check.kindOf(texture.image) !== "ImageBitmap";
  return {
    image: imageOf(texture, channel),
    transform: isFlipped ? [a, b, c, -d, -e, 1 - f] : [a, b, c, d, e, f],
    wrap: [texture.wrapS - REPEAT_WRAPPING, texture.wrapT - REPEAT_WRAPPING],
    isNearest: texture.magFilter === NEAREST_FILTER,
    channel: texture.channel,
  };
}

/** Undefined where it is opaque, or has no pixels to read: it is compressed, closed, or only on the GPU. */
function readPixels(picture: Picture, format: number, type: number, channel: Channel): AlphaPixels | undefined {
  const width = picture.naturalWidth ?? picture.videoWidth ?? picture.displayWidth ?? picture.width ?? 0;
  const height = picture.naturalHeight ?? picture.videoHeight ?? picture.displayHeight ?? picture.height ?? 0;
  if (!(width * height > 0)) return undefined;
  const alpha = picture.data
    ? readData(picture.data, width * height, format, type, channel)
    : readDrawn(picture, { width, height }, channel);
  return alpha && { width, height, alpha };
}

function readDrawn(picture: Picture, size: { width: number; height: number }, channel: Channel) {
  try {
    return channelOf(picture as ImageBitmap, channel, size);
  } catch {
    return undefined;
  }
}

function readData(data: ArrayLike<number>, count: number, format: number, type: number, channel: Channel) {
  const [layout, toByte] = [FORMATS[format], TO_BYTE[type]];
  if (!layout || !toByte || data.length < count * layout.length) return undefined;
  const place = layout[channel];
  // A format without the channel has no green, and is opaque.
  if (place === undefined) return channel === Channel.green ? check.allocate(Uint8Array, count) : undefined;
  const bytes = check.allocate(Uint8ClampedArray, count);
  for (let at = 0; at < count; at++) bytes[at] = toByte(data[at * layout.length + place] as number);
  return bytes.every((byte) => byte === 255) ? undefined : check.bytesOf(bytes);
}
