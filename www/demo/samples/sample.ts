import type { Vec3 } from "raypick";
import type { Outline } from "../model/part-tree.js";

/** A generated model, once it is in a scene. Its lengths are millimetres, and y is up. */
export interface Sample {
  readonly name: string;
  readonly objects: readonly number[];
  readonly outline?: readonly Outline[];
  /** From the model to the camera in the first view. */
  readonly direction: Vec3;
}
