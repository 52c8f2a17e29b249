// Lays an element of raypick's exactly over one of the page's.

/** A page's own rules for canvases are often important, so these are too. */
export function setStyles(element: HTMLElement, styles: Record<string, string>): void {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, "important");
}

export function copyStyles(element: HTMLElement, from: CSSStyleDeclaration, names: string): void {
  for (const name of names.split(" ")) setStyles(element, { [name]: from.getPropertyValue(name) });
}

/** It takes no room and no input. */
export function makeCover<Tag extends "span" | "canvas">(page: Document, tag: Tag): HTMLElementTagNameMap[Tag] {
  const cover = page.createElement(tag);
  cover.style.cssText = "all:initial;font:inherit";
  setStyles(cover, {
    position: "absolute",
    display: "block",
    "pointer-events": "none",
    background: "none",
    border: "solid transparent",
    "max-width": "none",
    "max-height": "none",
  });
  return cover;
}

const SHAPE =
  "box-sizing width height padding border-width transform transform-origin translate rotate scale zoom z-index";

/** For a cover beside a canvas that has this computed style. */
export function coverCanvas(cover: HTMLElement, canvas: HTMLCanvasElement, style: CSSStyleDeclaration): void {
  copyStyles(cover, style, SHAPE);
  setStyles(cover, { position: style.position === "fixed" ? "fixed" : "absolute" });
  align(cover, canvas);
}

export function middleOf(element: Element): [x: number, y: number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** In pixels. Layout works in steps of 1/64. */
const ALIGNED = 0.05;

/** Moves the cover by its margins, so that it goes along with the page's flow. Trying them shows what its ancestors' transforms do. */
export function align(cover: HTMLElement, covered: Element): void {
  const miss = (): [x: number, y: number] => {
    const [[x, y], [wantedX, wantedY]] = [middleOf(cover), middleOf(covered)];
    return [wantedX - x, wantedY - y];
  };
  const missAt = (left: number, top: number) => {
    setStyles(cover, { margin: `${top}px ${-left}px ${-top}px ${left}px` });
    return miss();
  };
  if (Math.hypot(...miss()) < ALIGNED) return;
  const step = -1000;
  const [[x, y], across, down] = [missAt(0, 0), missAt(step, 0), missAt(0, step)];
  const [a, b, c, d] = [x - across[0], y - across[1], x - down[0], y - down[1]];
  const scale = step / (a * d - b * c);
  missAt((d * x - c * y) * scale, (a * y - b * x) * scale);
}
