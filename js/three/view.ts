import type { Camera, Vector4 } from "three";
import * as check from "../check.js";
import { viewNotes } from "../store.js";
import type { View } from "../types.js";
import { updateMatrices } from "./matrices.js";
import type { Viewer } from "./states.js";

/** three.js's `WebGPUCoordinateSystem`. */
const ZERO_TO_ONE_DEPTH = 2001;

/** What is read of a `WebGLRenderer` or a `WebGPURenderer`. */
interface Renderer {
  readonly domElement: { readonly height: number };
  readonly xr?: { readonly isPresenting: boolean };
  readonly localClippingEnabled?: boolean;
  getPixelRatio(): number;
  getViewport(target: Vector4): Vector4;
  getRenderTarget(): { readonly viewport: Vector4; readonly height: number } | null;
}

/**
 * A snapshot of what the camera shows through the viewport of a `WebGLRenderer` or `WebGPURenderer`, for `Scene.pick`,
 * `Scene.select` and `Widget.over`. While a render target is set, window coordinates are that target's pixels.
 * It follows layers, zoom, view offsets, reversed depth, the pixel ratio and `setViewport`, and updates the camera's matrices
 * as the renderer would. For an `ArrayCamera` or in XR, give it one of the cameras inside; those are read as they are.
 */
export function viewOf(camera: Camera, renderer: Renderer): View {
  if (!camera?.isCamera) throw check.wrong("camera", "a three.js Camera", camera);
  if (typeof renderer?.getViewport !== "function") throw check.wrong("renderer", "a three.js renderer", renderer);
  // The renderer never updates the cameras of an ArrayCamera, and in XR their matrices include a rig that is not their parent.
  const isPlacedByOthers = camera.viewport || ("isArrayCamera" in camera && renderer.xr?.isPresenting);
  if (camera.parent || !isPlacedByOthers) updateMatrices(camera);
  const view: View = {
    view: [...camera.matrixWorldInverse.elements],
    projection: [...camera.projectionMatrix.elements],
    viewport: ("isWebGPURenderer" in renderer ? viewportFromTop : viewportFromBottom)(camera, renderer),
    depth: camera.reversedDepth ? [1, 0] : camera.coordinateSystem === ZERO_TO_ONE_DEPTH ? [0, 1] : [-1, 1],
  };
  const [pixelRatio, isPerspective] = [renderer.getPixelRatio(), view.projection[11] === -1];
  viewNotes.set(view, {
    mask: camera.layers.mask,
    clips: renderer.localClippingEnabled !== false,
    pixelRatio,
    sizesPoints: !("isWebGPURenderer" in renderer),
    ...(isPerspective && {
      attenuation: { view: view.view as number[], depth: renderer.domElement?.height / pixelRatio / 2 },
    }),
  } satisfies Viewer);
  return view;
}

/** In CSS pixels. `getCurrentViewport` would not do: it is empty until the renderer is first given a size. */
const ownViewport = (renderer: Renderer) => renderer.getViewport({ copy: (viewport: Vector4) => viewport } as Vector4);

function viewportFromBottom(camera: Camera, renderer: Renderer): number[] {
  // Each camera of an ArrayCamera has its own.
  const inPixels = camera.viewport ?? renderer.getRenderTarget()?.viewport;
  if (inPixels) return inPixels.toArray();
  return ownViewport(renderer)
    .toArray()
    .map((length) => Math.round(length * renderer.getPixelRatio()));
}

/** A `WebGPURenderer` counts so with either back end, and also scales a camera's own viewport. */
function viewportFromTop(camera: Camera, renderer: Renderer): number[] {
  const target = renderer.getRenderTarget();
  const { x, y, z: width, w: height } = camera.viewport ?? target?.viewport ?? ownViewport(renderer);
  const pixels = (length: number) => Math.floor(length * (target ? 1 : renderer.getPixelRatio()));
  const bottom = (target ?? renderer.domElement).height - pixels(y) - pixels(height);
  return [pixels(x), bottom, pixels(width), pixels(height)];
}
