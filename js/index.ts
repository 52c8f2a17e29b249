/// <reference lib="esnext.disposable" preserve="true" />

export { RaypickError } from "./errors.js";
export { init } from "./init.js";
export { Scene } from "./scene.js";
export { project, toViewport, unproject } from "./screen.js";
export type * from "./types.js";
export { Widget } from "./widget/widget.js";
