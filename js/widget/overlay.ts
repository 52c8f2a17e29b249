// Keeps an element on top of a canvas: the transparent canvas of `Widget.over`, or the frame of the axes.

import { align, copyStyles, coverCanvas, makeCover, setStyles } from "./cover.js";

const TRANSFORMS = ["transform", "translate", "rotate", "scale"];

export class Overlay<Tag extends "span" | "canvas"> {
  readonly host: HTMLCanvasElement;
  readonly cover: HTMLElementTagNameMap[Tag];
  /** Round the cover, from the inside out: one for each box that clips the host but would not clip that. */
  readonly #frames: HTMLElement[] = [];

  constructor(host: HTMLCanvasElement, tag: Tag) {
    this.host = host;
    this.cover = makeCover(host.ownerDocument, tag);
  }

  /** What stands beside the host in the page. */
  get outermost(): HTMLElement {
    return this.#frames.at(-1) ?? this.cover;
  }

  /** Gives the cover the host's place and shape, on top of `below`. It is in the page only while the host is laid out. */
  follow(below: Element = this.host): void {
    const { host, cover } = this;
    const style = host.clientWidth > 0 && styleOf(host);
    if (!style) {
      this.remove();
      return;
    }
    const clippers = escapedClippers(host);
    this.#nest(clippers.length);
    const { outermost } = this;
    const isAfter = below.compareDocumentPosition(outermost) & host.DOCUMENT_POSITION_FOLLOWING;
    if (outermost.parentNode !== host.parentNode || !isAfter) below.after(outermost);
    if (outermost.slot !== host.slot) outermost.slot = host.slot;
    for (let at = clippers.length - 1; at >= 0; at--)
      clipAs(this.#frames[at] as HTMLElement, clippers[at] as HTMLElement);
    // Only the top layer shows above an element that fills the screen.
    const popover = host.matches(":fullscreen") ? "manual" : null;
    if (cover.showPopover && cover.popover !== popover) {
      cover.popover = popover;
      if (popover) cover.showPopover();
    }
    copyStyles(cover, style, "visibility opacity border-radius clip-path");
    coverCanvas(cover, host, style);
  }

  remove(): void {
    this.outermost.remove();
  }

  #nest(depth: number): void {
    if (this.#frames.length === depth) return;
    this.remove();
    this.#frames.length = 0;
    while (this.#frames.length < depth) {
      const frame = makeCover(this.host.ownerDocument, "span");
      frame.append(this.outermost);
      this.#frames.push(frame);
    }
  }
}

export const styleOf = (element: Element) => element.ownerDocument.defaultView?.getComputedStyle(element);

export const parentOf = (element: Element): HTMLElement | undefined =>
  element.assignedSlot ?? element.parentElement ?? ((element.parentNode as ShadowRoot | null)?.host as HTMLElement);

/** From the inside out. A cover is positioned, so it is not scrolled or clipped by ancestors below the first that is too. */
function escapedClippers(host: HTMLCanvasElement): HTMLElement[] {
  const { body, documentElement } = host.ownerDocument;
  const clippers: HTMLElement[] = [];
  if (/absolute|fixed/.test(styleOf(host)?.position ?? "")) return clippers;
  for (let box = parentOf(host); box && box !== documentElement; box = parentOf(box)) {
    const style = styleOf(box) as CSSStyleDeclaration;
    if (style.display === "contents") continue;
    if (style.position !== "static" || TRANSFORMS.some((name) => !/^(none)?$/.test(style.getPropertyValue(name))))
      break;
    // The body's overflow is the window's, unless the root has one of its own.
    const isWindow = box === body && styleOf(documentElement)?.overflow === "visible";
    if (style.overflow !== "visible" && style.display !== "inline" && !isWindow) clippers.push(box);
  }
  return clippers;
}

/** The frame's borders stand for the box's own and for its scroll bars. */
function clipAs(frame: HTMLElement, box: HTMLElement): void {
  const { offsetWidth, offsetHeight, clientWidth, clientHeight, clientLeft, clientTop } = box;
  const style = styleOf(box) as CSSStyleDeclaration;
  const zoom = (box.currentCSSZoom ?? 1) / (frame.currentCSSZoom ?? 1);
  const pixels = (...lengths: number[]) => lengths.map((length) => `${length * zoom}px`).join(" ");
  const [right, bottom] = [offsetWidth - clientWidth - clientLeft, offsetHeight - clientHeight - clientTop];
  setStyles(frame, {
    width: pixels(clientWidth),
    height: pixels(clientHeight),
    "border-width": pixels(clientTop, Math.max(right, 0), Math.max(bottom, 0), clientLeft),
    "border-radius": style.borderRadius,
    overflow: style.overflow.replace(/auto|scroll|hidden/g, "clip"),
  });
  align(frame, box);
}
