import * as args from "../arguments.js";
import { block, send } from "../block.js";
import * as check from "../check.js";
import { parseColor } from "../colors.js";
import { requireInit } from "../init.js";
import { readHit, readSet, vectorAt } from "../results.js";
import { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import type {
  Camera,
  ClientPoint,
  Hit,
  PickOptions,
  TriangleSet,
  Vec3,
  View,
  WidgetEvents,
  WidgetOptions,
} from "../types.js";
import type { WidgetCore } from "../wasm/core.js";
import { Announcer } from "./announcer.js";
import { describeEvent, detailOf, takeEvents } from "./events.js";
import { afterFrame } from "./frames.js";
import { Mount } from "./mount.js";
import { type EncodedOptions, encodeCamera, encodeOptions, readCamera } from "./options.js";

export interface Widget {
  addEventListener<K extends keyof WidgetEvents>(
    type: K,
    listener: (event: WidgetEvents[K]) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: AddEventListenerOptions | boolean,
  ): void;
  removeEventListener<K extends keyof WidgetEvents>(
    type: K,
    listener: (event: WidgetEvents[K]) => void,
    options?: EventListenerOptions | boolean,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: EventListenerOptions | boolean,
  ): void;
}

/**
 * A scene drawn on a canvas, with camera, pointer and keyboard handling. It redraws by itself when its scene changes,
 * frames the first geometry unless a camera was placed, and drops removed objects from its selection and highlights.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface only narrows what EventTarget implements.
export class Widget extends EventTarget {
  readonly scene: Scene;
  readonly #ownsScene: boolean;
  readonly #store: Store;
  readonly #mount: Mount;
  readonly #announcer = new Announcer();
  /** The core knows each highlight by a number. */
  readonly #highlights = new Map<string, number>();
  #nextHighlight = 0;
  #options: EncodedOptions;

  /** The WebGL2 context is the canvas's own. Without a `scene` the widget makes one. */
  constructor(canvas: HTMLCanvasElement, options?: Partial<WidgetOptions> & { scene?: Scene }) {
    super();
    requireInit();
    check.canvas(canvas);
    const fields = check.optionalFields(options, "options");
    const { scene } = fields;
    if (scene !== undefined && !stores.has(scene as object)) throw check.wrong("scene", "a Scene", scene);
    this.#options = encodeOptions(fields);
    this.#ownsScene = scene === undefined;
    this.scene = (scene as Scene | undefined) ?? new Scene();
    this.#store = stores.get(this.scene) as Store;
    try {
      this.#mount = new Mount(canvas, this.#store, this.#options.flat(), (source) => this.#deliver(source));
    } catch (error) {
      if (this.#ownsScene) this.scene.dispose();
      throw error;
    }
  }

  /** Setting it changes only the fields that are given. */
  get camera(): Camera {
    this.#mount.refreshed().camera();
    return readCamera(block());
  }

  set camera(change: Partial<Camera>) {
    const current = this.camera;
    const fields = check.fields(change, "camera");
    const places = fields.position !== undefined || fields.target !== undefined;
    this.#change(encodeCamera(fields, current)).set_camera(places);
  }

  /** The matrices and viewport now in use. */
  get view(): View {
    this.#mount.refreshed().view();
    const numbers = Array.from(block().subarray(0, 34));
    return { view: numbers.slice(0, 16), projection: numbers.slice(16, 32), viewport: [0, 0, ...numbers.slice(32)] };
  }

  /** Setting it sends no `select` event. */
  get selection(): TriangleSet {
    return readSet(this.#mount.refreshed().selection());
  }

  set selection(set: TriangleSet) {
    this.#mount.core();
    const encoded = args.encodeSet(set, "selection");
    this.#change().set_selection(encoded);
  }

  /** Changes only the options that are given. */
  configure(options: Partial<WidgetOptions>): void {
    this.#mount.core();
    this.#options = encodeOptions(check.fields(options, "options"), this.#options);
    this.#change(this.#options.flat()).configure();
    // The canvas's `touch-action` follows the tool.
    this.#mount.refreshed();
  }

  /** Frames the set, or the whole scene, keeping the viewing direction. */
  fit(set?: TriangleSet): void {
    this.#mount.core();
    const encoded = set === undefined ? undefined : args.encodeSet(set, "set");
    this.#change().fit(encoded);
  }

  /** What a click there would pick. For a touch's pointer event, what that tap would. */
  pick(point: ClientPoint, options?: PickOptions): Hit | null {
    this.#mount.core();
    const fields = check.optionalFields(options, "options");
    const numbers: number[] = [];
    args.pushClientPoint(numbers, point);
    args.pushReach(numbers, fields, Number.NaN);
    const objects = args.pushFilter(numbers, fields);
    const isTouch = (point as Partial<PointerEvent>).pointerType === "touch";
    return this.#ask(numbers).pick(this.#mount.canvas, objects, isTouch) ? readHit(block()) : null;
  }

  /** Keeps a named set painted in a CSS colour, alpha honoured; null removes it. Later names cover earlier ones, and the selection covers all. */
  highlight(name: string, set: TriangleSet | null, color?: string): void {
    this.#mount.core();
    const number = this.#highlights.get(check.text(name, "name")) ?? this.#nextHighlight++;
    const encoded = set === null ? undefined : args.encodeSet(set, "set");
    this.#change(color === undefined ? [0] : [1, ...parseColor(color, "color")]).highlight(number, encoded);
    if (encoded) this.#highlights.set(name, number);
    else this.#highlights.delete(name);
  }

  /** CSS pixels from the top left of the canvas's content box. Visible means in view, unclipped and not behind anything drawn, its own surface aside. */
  locate(point: Vec3): { x: number; y: number; visible: boolean } {
    this.#mount.core();
    const numbers: number[] = [];
    check.numbers(numbers, point, "point", 3);
    const visible = this.#ask(numbers).locate();
    const [x, y] = vectorAt(block(), 0);
    return { x, y, visible };
  }

  /** Frees the scene only if the widget made it. The canvas can take a new widget at once. Safe to call twice. */
  dispose(): void {
    this.#mount.dispose();
    this.#announcer.close();
    if (this.#ownsScene) this.scene.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #ask(numbers: readonly number[]): WidgetCore {
    const core = this.#mount.refreshed();
    send(numbers);
    return core;
  }

  #change(numbers: readonly number[] = []): WidgetCore {
    this.#mount.requestFrame();
    return this.#ask(numbers);
  }

  #deliver(source: Event | undefined): void {
    const { canvas } = this.#mount;
    if (source?.type === "blur") this.#announcer.close();
    else if (
      source?.target === canvas &&
      (source.type === "keydown" || (source.type === "focus" && canvas.matches(":focus-visible")))
    ) {
      this.#announcer.open(canvas);
    }
    const events = takeEvents(this.#mount.core(), source);
    const words = events
      .map((event) => describeEvent(event, this.#store))
      .join(" ")
      .trim();
    if (words) this.#announcer.say(words);
    for (const event of events) {
      if (!this.#mount.isDisposed)
        this.dispatchEvent(new CustomEvent(event.type, { detail: detailOf(event, this.#store) }));
    }
    if (!source && !this.#mount.isDisposed) afterFrame.get(this)?.();
  }
}
