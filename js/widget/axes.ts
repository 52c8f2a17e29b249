// The small axes in a corner. They are elements of the page, so the keyboard and screen readers reach their ends.

import type { DirectionRecord } from "../wasm/core.js";
import { MovementWatcher } from "./movement.js";
import { Overlay } from "./overlay.js";

// A button is a target that is larger than its disc. It makes no stacking context, so that every disc is above all targets.
const CSS = `
div{all:initial;direction:ltr;visibility:inherit;pointer-events:none;--arm:30px;--target:30px;position:absolute;z-index:0;--inset:calc(var(--arm) + var(--target)/2 + 4px);left:calc(var(--left) + var(--inset));bottom:calc(var(--bottom) + var(--inset));forced-color-adjust:none}
@media(any-pointer:coarse){div{--arm:36px;--target:44px}}
button,b,i{position:absolute;box-sizing:border-box}
button{left:calc(var(--x)*var(--arm) - var(--target)/2);top:calc(var(--y)*var(--arm) - var(--target)/2);width:var(--target);height:var(--target);padding:0;border:0;border-radius:50%;background:none;outline:0;touch-action:manipulation;-webkit-user-select:none;user-select:none;-webkit-tap-highlight-color:transparent}
button:enabled{pointer-events:auto;cursor:pointer}
b{z-index:var(--z);inset:calc(50% - 10px);border-radius:50%;font:700 11px/20px system-ui,sans-serif;text-align:center;white-space:nowrap;color:#fff;background:var(--color);box-shadow:0 0 0 1px #fffd}
.negative b{font-size:9px;color:var(--color);background:#fff;box-shadow:inset 0 0 0 1.5px}
@media(hover:hover){button:hover b{scale:1.2}}
button:focus-visible b{z-index:999;box-shadow:0 0 0 2px #fff,0 0 0 4px #10141f}
i{z-index:calc(var(--z) - 1);left:50%;top:calc(50% - 1.25px);width:calc(var(--length)*var(--arm));height:2.5px;border-radius:2px;transform-origin:0;rotate:var(--angle);background:var(--color);box-shadow:0 0 0 .5px #fff9;pointer-events:none}`;

const COLORS = { x: "#d8303f", y: "#238636", z: "#216be0" };

export interface AxesOwner extends EventListenerObject {
  /** The canvas has moved. */
  requestFrame(): void;
  lookFrom(direction: DirectionRecord): void;
}

export class Axes {
  readonly #overlay: Overlay<"span">;
  readonly #moves: MovementWatcher;
  readonly #group: HTMLElement;
  readonly #ends: { button: HTMLButtonElement; axis: number; sign: number }[] = [];

  constructor(canvas: HTMLCanvasElement, owner: AxesOwner) {
    const page = canvas.ownerDocument;
    this.#overlay = new Overlay(canvas, "span");
    this.#moves = new MovementWatcher(canvas, () => owner.requestFrame());
    // The page's rules stay outside a shadow root, and a constructed sheet needs no 'unsafe-inline'.
    const root = this.#overlay.cover.attachShadow({ mode: "open" });
    const sheet = new (page.defaultView ?? window).CSSStyleSheet();
    sheet.replaceSync(CSS);
    root.adoptedStyleSheets = [sheet];
    this.#group = root.appendChild(page.createElement("div"));
    this.#group.setAttribute("role", "group");
    this.#group.setAttribute("aria-label", "Axes");
    // The keys go on moving the camera after a click, and the wheel zooms here as it does round about.
    this.#group.addEventListener("mousedown", (event) => event.preventDefault());
    this.#group.addEventListener("wheel", owner, { passive: false });

    for (const [axis, [name, color]] of Object.entries(COLORS).entries()) {
      for (const sign of [1, -1]) {
        const [button, letter] = [this.#group.appendChild(page.createElement("button")), name.toUpperCase()];
        button.setAttribute("aria-label", `View from ${sign > 0 ? "+" : "\u2212"}${letter}`);
        button.style.setProperty("--color", color);
        if (sign > 0) button.append(page.createElement("i"));
        else button.className = "negative";
        button.appendChild(page.createElement("b")).textContent = sign > 0 ? letter : `\u2212${letter}`;
        button.addEventListener("click", () => owner.lookFrom({ x: 0, y: 0, z: 0, [name]: sign }));
        this.#ends.push({ button, axis, sign });
      }
    }
  }

  /** `axes` has the steps of x, y and z to the right, up and toward the viewer. It goes on top of `below`. */
  show(below: Element, axes: Float64Array, acts: boolean): void {
    const { cover } = this.#overlay;
    this.#overlay.follow(below);
    this.#moves.settle();
    setVariables(this.#group, { left: cover.style.paddingLeft, bottom: cover.style.paddingBottom });
    for (const { button, axis, sign } of this.#ends) {
      const [x = 0, y = 0, z = 0] = axes.subarray(axis * 3).map((step) => step * sign);
      const [length, angle] = [Math.hypot(x, y), `${Math.atan2(y, -x)}rad`];
      setVariables(button, { x, y: -y, z: Math.round(100 + z * 90), length, angle });
      button.disabled = !acts;
    }
  }

  remove(): void {
    this.#moves.stop();
    this.#overlay.remove();
  }
}

function setVariables(element: HTMLElement, values: Record<string, number | string>): void {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, String(value));
}
