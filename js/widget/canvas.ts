// What a widget needs of the canvas that it is given. This is the widget's own; `hosted-canvas.ts` has the other kind.

import { receiveView } from "../block.js";
import * as check from "../check.js";
import { invalid } from "../errors.js";
import type { View } from "../types.js";
import type { OptionsRecord, WidgetCore } from "../wasm/core.js";
import type { InputConsumer } from "./input-interceptor.js";

/** What a canvas may ask of its mount. */
export interface CanvasOwner extends InputConsumer {
  requestFrame(): void;
  /** Draws before the next frame, and in it. */
  drawEarly(): void;
  /** The canvas must be measured before its next use. */
  noteRestyle(): void;
  measure(): void;
  measured<T>(work: (core: WidgetCore) => T): T;
}

export interface WidgetCanvas {
  /** The one that is drawn on. */
  readonly element: HTMLCanvasElement;
  /** The one that takes the input and the focus. */
  readonly target: HTMLCanvasElement;
  /** What the ruler's label comes after in the page. */
  readonly outermost: HTMLElement;
  /** What a screen reader says that the keys do. */
  readonly keys: string;
  /** These hold, whatever the page gives. */
  readonly fixedOptions: Partial<OptionsRecord>;
  /** The view of the renderer that draws, where that is another. */
  readonly hostView?: View;
  /** From now on the owner is handed the input events of these types. */
  start(owner: CanvasOwner, types: readonly string[]): void;
  stop(owner: CanvasOwner, types: readonly string[]): void;
  /** Called before the core measures the canvas. */
  prepare?(core: WidgetCore): void;
  /** Called when the page has scrolled, or the canvas has come into view or left it. */
  moved?(owner: CanvasOwner): void;
  sceneChanged(owner: CanvasOwner): void;
  getView(owner: CanvasOwner): View;
  setView(owner: CanvasOwner, view: unknown): void;
  /** Throws where the widget has no camera. */
  requireCamera?(): void;
}

export function ownCanvas(canvas: HTMLCanvasElement): WidgetCanvas {
  check.canvas(canvas);
  return {
    element: canvas,
    target: canvas,
    outermost: canvas,
    keys: "Arrow keys turn it, plus and minus zoom, and Enter picks at the centre.",
    fixedOptions: {},
    start(owner, types) {
      for (const type of types) canvas.addEventListener(type, owner, { passive: false });
    },
    stop(owner, types) {
      for (const type of types) canvas.removeEventListener(type, owner);
    },
    sceneChanged: (owner) => owner.requestFrame(),
    getView(owner) {
      owner.measured((core) => core.view());
      return receiveView();
    },
    setView() {
      throw invalid("this Widget's view follows its camera; set that, or use Widget.over");
    },
  };
}
