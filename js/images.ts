// Decoded images as the core takes them.

import { type AlphaUse, alphaOf } from "./pixels.js";
import { ImageCore } from "./wasm/core.js";

/** Takes the bitmap over: it is closed with the last object that shows it, or when the result is freed unused. */
export const imageOf = (bitmap: ImageBitmap, use: AlphaUse): ImageCore => new ImageCore(bitmap, alphaOf(bitmap, use));
