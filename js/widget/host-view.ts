// The view that another renderer draws with.

import { sendView } from "../block.js";
import * as check from "../check.js";
import * as names from "../names.js";
import { viewNotes } from "../store.js";
import type { View } from "../types.js";

/** A checked copy, with the fields that were given. */
export function copyView(value: unknown): View {
  const { view, projection, viewport, depth } = names.view(check.fields(value, "view"), "view");
  const copy = {
    ...(view !== undefined && { view: check.numbers(view, "the view matrix", 16) }),
    projection: check.numbers(projection, "the projection matrix", 16),
    viewport: check.numbers(viewport, "the viewport", 4),
    ...(depth !== undefined && { depth: check.numbers(depth, "the view's depth", 2) as [number, number] }),
  };
  sendView(copy);
  viewNotes.set(copy, viewNotes.get(value as object));
  return copy;
}

/** A view with the size of the drawing buffer that it was meant for, so that it still fits once that is resized. */
export class HostView {
  readonly view: View;
  readonly #host: HTMLCanvasElement;
  #buffer: [width: number, height: number];

  constructor(host: HTMLCanvasElement, view: unknown) {
    this.view = copyView(view);
    this.#host = host;
    this.#buffer = [host.width, host.height];
  }

  get buffer(): [width: number, height: number] {
    // A host may set the view first and resize its canvas after.
    const { width, height } = this.#host;
    if (isSame(this.view.viewport, [0, 0, width, height])) this.#buffer = [width, height];
    return this.#buffer;
  }

  equals({ view, buffer }: HostView): boolean {
    const names = ["view", "projection", "viewport", "depth"] as const;
    return isSame(this.buffer, buffer) && names.every((name) => isSame(this.view[name], view[name]));
  }
}

const isSame = (a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean =>
  a.length === b.length && Array.from(a).every((value, at) => value === b[at]);
