// The section: across an axis, on a picked plane, or through a picked hole.

import type { Hit, Vec3, Widget } from "raypick";
import { button, element, followSwitch, input, setText } from "./dom.js";
import { formatLength } from "./format.js";
import type { Markup } from "./markup.js";
import { clearMessages, showMessage } from "./message.js";
import type { Model } from "./model/model.js";
import { dot, minus, scaled } from "./vectors.js";

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** The cut lies this share of the model's size in front of a picked face, so that rounding takes no bits out of that. */
const CLEARANCE = 2e-6;

/** The plane is `normal · x = offset`, and what lies behind it is kept. */
interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** Sends "change". */
export class Section extends EventTarget {
  readonly #widget: Widget;
  readonly #model: () => Model;
  readonly #slider = input("#section");
  readonly #flip = input("#flip");
  readonly #choice = element("#section-axis", HTMLSelectElement);
  readonly #pickedOption = element("#picked-plane", HTMLOptionElement);
  #picked?: Plane;
  #normal: Vec3 = [0, 0, 1];
  /** Where the model begins and ends along the normal. */
  #span: readonly [number, number] = [0, 0];

  constructor(widget: Widget, markup: Markup, model: () => Model) {
    super();
    this.#widget = widget;
    this.#model = model;
    this.#slider.addEventListener("input", () => this.#cut());
    this.#choice.addEventListener("input", () => this.#turn());
    this.#flip.addEventListener("input", () => {
      // At either end of the slider, the other side is nothing at all.
      if (this.#slider.valueAsNumber % 1 === 0) this.#slider.valueAsNumber = this.#uncut;
      this.#cut();
    });
    followSwitch("#cap", (cap) => widget.configure({ cap }));
    button("#section-here").addEventListener("click", () => {
      const hit = markup.click?.hit;
      clearMessages();
      if (hit && !hit.cap) this.#pick(this.#planeAt(hit));
      else showMessage("First pick a flat or a hole, with the Face tool.");
    });
    button("#section-off").addEventListener("click", () => {
      this.#slider.valueAsNumber = this.#uncut;
      this.#cut();
    });
  }

  get isCut(): boolean {
    return this.#slider.valueAsNumber !== this.#uncut;
  }

  /** For a new model. */
  reset(): void {
    if (this.#pickedOption.selected) this.#choice.value = "z";
    this.#slider.valueAsNumber = 1;
    this.#pick(undefined);
  }

  get #uncut(): number {
    return this.#flip.checked ? 0 : 1;
  }

  /** A flat's own plane, one through a round face's axis that faces the camera, or else the triangle's. */
  #planeAt(hit: Hit): Plane {
    const face = this.#model().isCad ? this.#widget.scene.face(hit) : undefined;
    const { axis = hit.normal, point = hit.point } = face ?? {};
    if (face?.sweep === undefined) return { normal: axis, offset: dot(axis, point) };
    const across = (way: Vec3) => minus(way, scaled(axis, dot(way, axis)));
    const toCamera = across(minus(this.#widget.camera.position, point));
    // A drawing's section is square to the part.
    const square = AXES.filter((way) => Math.abs(dot(way, axis)) < 1e-3).flatMap((way) => [way, scaled(way, -1)]);
    const way = across(square.sort((a, b) => dot(b, toCamera) - dot(a, toCamera))[0] ?? toCamera);
    const normal = scaled(way, 1 / Math.hypot(...way));
    return { normal, offset: dot(normal, point) };
  }

  #pick(plane: Plane | undefined): void {
    this.#picked = plane;
    this.#flip.checked = false;
    this.#pickedOption.disabled = !plane;
    if (plane) this.#pickedOption.selected = true;
    this.#turn();
  }

  #turn(): void {
    const picked = this.#pickedOption.selected ? this.#picked : undefined;
    const normal = picked?.normal ?? (AXES[this.#choice.selectedIndex] as Vec3);
    let [least, most] = [Infinity, -Infinity];
    for (const { bounds } of this.#widget.scene.objects()) {
      const end = (side: number) =>
        ([0, 1, 2] as const).reduce(
          (sum: number, at) => sum + normal[at] * bounds[normal[at] * side > 0 ? 1 : 0][at],
          0,
        );
      if (Number.isFinite(end(1) - end(-1))) [least, most] = [Math.min(least, end(-1)), Math.max(most, end(1))];
    }
    this.#normal = normal;
    this.#span = [least, most];
    if (picked) {
      const offset = picked.offset + CLEARANCE * this.#model().size;
      this.#slider.valueAsNumber = Math.min(1, (offset - least) / (most - least)) || 0;
    }
    this.#cut();
  }

  #cut(): void {
    const [least, most] = this.#span;
    const offset = least + (most - least) * this.#slider.valueAsNumber;
    const sign = this.#flip.checked ? 1 : -1;
    const isCut = this.isCut && Number.isFinite(offset);
    this.#widget.configure({ clip: isCut ? [[...scaled(this.#normal, sign), -sign * offset]] : [] });
    const origin = this.#pickedOption.selected ? (this.#picked?.offset ?? 0) + CLEARANCE * this.#model().size : 0;
    setText("#section-place", isCut ? `at ${formatLength(offset - origin, this.#model())}` : "");
    button("#section-off").disabled = !isCut;
    this.dispatchEvent(new Event("change"));
  }
}
