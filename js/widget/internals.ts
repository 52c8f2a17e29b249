// What `<ray-pick>` needs of its widget beyond the public class.

import type { Vec3 } from "../types.js";

export interface Internals {
  /** Called after each frame, with whether the GPU has failed to draw. */
  afterFrame?(hasFailed: boolean): void;
  /** An inert widget takes no input. */
  setInert(isInert: boolean): void;
  /** Leaves the camera's `up` to the model again. */
  releaseUp(): void;
  /**
   * Has the first view look from a direction, or else from one that suits the model, and stay framed as the canvas is
   * resized, until the camera is moved.
   */
  present(direction: Vec3 | undefined): void;
}

export const internals = new WeakMap<object, Internals>();
