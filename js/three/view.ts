import type { Camera, Vector4, WebGLRenderer } from "three";
import * as check from "../check.js";
import type { View } from "../types.js";

/** three.js's `WebGPUCoordinateSystem`. */
const ZERO_TO_ONE_DEPTH = 2001;

/**
 * A snapshot of what the camera shows through the renderer's viewport, for `Scene.pick` and `Scene.select`. While a
 * render target is set, window coordinates are that target's pixels.
 */
export function viewOf(camera: Camera, renderer: WebGLRenderer): View {
  if (!camera?.isCamera) throw check.wrong("camera", "a three.js Camera", camera);
  if (typeof renderer?.getViewport !== "function") throw check.wrong("renderer", "a three.js renderer", renderer);
  camera.updateWorldMatrix(true, false);
  return {
    view: [...camera.matrixWorldInverse.elements],
    projection: [...camera.projectionMatrix.elements],
    viewport: viewportOf(camera, renderer),
    depth: camera.reversedDepth ? [1, 0] : camera.coordinateSystem === ZERO_TO_ONE_DEPTH ? [0, 1] : [-1, 1],
  };
}

/** `getCurrentViewport` would not do: it is empty until the renderer is first given a size. */
function viewportOf(camera: Camera, renderer: WebGLRenderer): number[] {
  // Each camera of an ArrayCamera has its own.
  const inPixels = camera.viewport ?? renderer.getRenderTarget()?.viewport;
  if (inPixels) return inPixels.toArray();
  const inCssPixels = renderer.getViewport({ copy: (viewport: Vector4) => viewport } as Vector4);
  return inCssPixels.toArray().map((length) => Math.round(length * renderer.getPixelRatio()));
}
