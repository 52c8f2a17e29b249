// An element that is listened to in place of a canvas. It may be larger, and hold other things of the page's.

import * as check from "../check.js";
import { parentOf, styleOf } from "./overlay.js";

/** What takes input of its own. */
const CONTROLS = `a[href],button,input,select,textarea,label,summary,dialog,[popover],[controls],[tabindex],
[role=button],[draggable=true],[contenteditable]:not([contenteditable=false])`;

export function checkEventSource(value: unknown, canvas: HTMLCanvasElement): HTMLElement {
  if (value === undefined) return canvas;
  const element = value as HTMLElement | null;
  if (element?.nodeType === 1 && element.ownerDocument === canvas.ownerDocument) return element;
  throw check.wrong("eventSource", "an element of the canvas's document", value);
}

/** Whether the pointer is where the canvas shows, and not on a control, a scrolling box or a scroll bar. */
export function isAimedAt(canvas: HTMLCanvasElement, source: HTMLElement, event: MouseEvent): boolean {
  const holders: EventTarget[] = [];
  let isClipped = true;
  for (let box: HTMLElement | undefined = canvas; box; box = parentOf(box)) {
    holders.push(box);
    const { overflow, position, visibility } = styleOf(box) as CSSStyleDeclaration;
    // The body's overflow is as a rule the window's.
    isClipped &&= box !== canvas.ownerDocument.body;
    if (box === canvas && visibility !== "visible") return false;
    if ((box === canvas || (isClipped && overflow !== "visible")) && !holds(box, event)) return false;
    isClipped &&= !/absolute|fixed/.test(position);
  }
  const path = event.composedPath() as HTMLElement[];
  for (const element of path) {
    if (element === source || holders.includes(element)) break;
    if (element.nodeType === 1 && (element.matches(CONTROLS) || scrolls(element))) return false;
  }
  return !isOnScrollBar(path[0] as HTMLElement, event);
}

function holds(box: Element, { clientX, clientY }: MouseEvent): boolean {
  const { left, right, top, bottom } = box.getBoundingClientRect();
  return clientX >= left && clientX < right && clientY >= top && clientY < bottom;
}

const scrolls = (box: Element): boolean =>
  (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) &&
  /auto|scroll/.test(styleOf(box)?.overflow ?? "");

function isOnScrollBar(box: Element, { offsetX, offsetY, clientX, clientY }: MouseEvent): boolean {
  const isWindow = box === box.ownerDocument.documentElement;
  const [x, y] = isWindow ? [clientX, clientY] : [offsetX, offsetY];
  return (isWindow || scrolls(box)) && (x < 0 || x >= box.clientWidth || y >= box.clientHeight);
}
