import * as args from "../arguments.js";
import { receiveHit, receiveHits } from "../block.js";
import * as check from "../check.js";
import { parseColor } from "../colors.js";
import { DISPOSE } from "../dispose.js";
import { requireInit } from "../init.js";
import * as names from "../names.js";
import { readSet } from "../results.js";
import { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import type {
  Camera,
  ClientPoint,
  Filter,
  Hit,
  PickOptions,
  TriangleSet,
  TriangleSetInput,
  Vec3,
  View,
  WidgetEvents,
  WidgetOptions,
} from "../types.js";
import type { WidgetCore } from "../wasm/core.js";
import { Announcer } from "./announcer.js";
import { ownCanvas } from "./canvas.js";
import { describeEvent, detailOf, readEvent } from "./events.js";
import { HostedCanvas } from "./hosted-canvas.js";
import { internals } from "./internals.js";
import { Mount } from "./mount.js";
import { cameraRecord, directionRecord, optionsRecord, pageOptions, readCamera } from "./options.js";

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
  /** So it does each dimension, and the distance tool's by 0. */
  readonly #dimensions = new Map([["ruler", 0]]);
  #nextDimension = 1;
  /** Those that a late `pick` may be the answer to. */
  #inputs: Event[] = [];

  /** The WebGL2 context is the canvas's own. Without a `scene` the widget makes one. */
  constructor(canvas: HTMLCanvasElement, options?: Partial<WidgetOptions> & { scene?: Scene });
  /** @internal */
  constructor(canvas: HostedCanvas, options: Partial<WidgetOptions>);
  constructor(where: HTMLCanvasElement | HostedCanvas, options?: Partial<WidgetOptions>) {
    super();
    requireInit();
    const canvas = where instanceof HostedCanvas ? where : ownCanvas(where);
    const fields = names.widgetOptions(options);
    const { scene } = fields;
    if (scene !== undefined && !stores.has(scene as object)) throw check.wrong("scene", "a Scene", scene);
    const given = { ...optionsRecord(fields), ...canvas.fixedOptions };
    const inPage = pageOptions(fields);
    this.#ownsScene = scene === undefined;
    this.scene = (scene as Scene | undefined) ?? new Scene();
    this.#store = stores.get(this.scene) as Store;
    try {
      this.#mount = new Mount(canvas, this.#store, given, (source, isFrame) => this.#deliver(source, isFrame));
    } catch (error) {
      if (this.#ownsScene) this.scene.dispose();
      throw error;
    }
    this.#mount.configure(inPage);
    if (given.tool === "segment") this.#mount.fetchScans();
    internals.set(this, {
      setInert: (isInert) => {
        this.#mount.isInert = isInert;
        this.#mount.requestFrame();
      },
      releaseUp: () => this.#change((core) => core.fix_up(false)),
      present: (direction) => {
        const given = check.optional(direction, "direction", directionRecord);
        this.#change((core) => core.present(given));
      },
    });
  }

  /**
   * The tools, paint and events of a widget, over a canvas that another renderer draws. It lays a transparent canvas
   * of its own on top, listens on `canvas`, and never touches that one's context, size or camera. A drag with the box,
   * lasso or brush is kept from the host's listeners, and all other input reaches them.
   * Set the widget's `view` whenever the host's camera moves. It has no `camera` or `fit`: those are `invalid-argument`.
   */
  static over(
    canvas: HTMLCanvasElement,
    options: Partial<WidgetOptions> & {
      scene: Scene;
      view: View;
      /**
       * The element to listen on, for a canvas that takes no pointer events. Input outside the canvas's box is left to the
       * page, and so is that on a control, a dialog, a scrolling box or anything with a `tabindex`. Keys stay with the canvas.
       */
      eventSource?: Element | undefined;
    },
  ): Widget {
    requireInit();
    check.canvas(canvas);
    const { scene, view, eventSource } = names.widgetOptions(check.fields(options, "options"));
    if (scene === undefined) throw check.wrong("scene", "a Scene", scene);
    return new Widget(new HostedCanvas(canvas, view, eventSource), options);
  }

  /**
   * Setting it changes only the fields that are given. Until a position or target is set, or the user moves it, it frames the
   * first geometry, less specks far from the rest, and turns away from a new `up` that it looks along.
   */
  get camera(): Camera {
    this.#requireCamera();
    return readCamera(this.#mount.current((core) => core.camera()));
  }

  set camera(change: Partial<Camera>) {
    const current = this.camera;
    const fields = names.camera(check.fields(change, "camera"), "camera");
    const isPositioned = fields.position !== undefined || fields.target !== undefined;
    const camera = cameraRecord(fields, current);
    this.#change((core) => core.set_camera(camera, isPositioned));
    if (fields.up !== undefined) this.#change((core) => core.fix_up(true));
  }

  /** The matrices and viewport now in use. Only a widget from `Widget.over` takes new ones. */
  get view(): View {
    this.#mount.requireLive();
    return this.#mount.canvas.getView(this.#mount);
  }

  set view(view: View) {
    this.#mount.requireLive();
    this.#mount.canvas.setView(this.#mount, view);
    // A host sets it in each frame, also when only its meshes have moved.
    this.#store.source?.hostDrew();
    this.#store.source?.setView(this.#mount.canvas.hostView);
  }

  /** Setting it sends no `select` event. */
  get selection(): TriangleSet {
    return readSet(this.#mount.current((core) => core.selection()));
  }

  set selection(set: TriangleSetInput) {
    this.#mount.requireLive();
    const given = args.triangleSet(set, "selection");
    this.#change((core) => core.set_selection(given));
  }

  /** Changes only the options that are given. */
  configure(options: Partial<WidgetOptions>): void {
    this.#mount.requireLive();
    const fields = names.widgetOptions(check.fields(options, "options"));
    const [given, inPage] = [{ ...optionsRecord(fields), ...this.#mount.canvas.fixedOptions }, pageOptions(fields)];
    this.#change((core) => core.configure(given));
    this.#mount.configure(inPage);
    if (given.tool === "segment") this.#mount.fetchScans();
    // The canvas's `touch-action` follows the tool.
    this.#mount.measured(() => {});
  }

  /**
   * Frames the set, or the whole scene. `direction` points from the target to the camera; without it, the viewing
   * direction stays. Looking along `up` leaves the orbit axis as it is.
   */
  fit(set?: TriangleSetInput, options?: { direction?: Vec3 }): void {
    this.#requireCamera();
    const given = check.optional(set, "set", args.triangleSet);
    const direction = check.optional(names.fitOptions(options).direction, "direction", directionRecord);
    this.#mount.requestFrame();
    this.#mount.measured((core) => core.fit(given, direction));
  }

  /** What a click there would pick. For a touch's pointer event, what that tap would. With a `snap` of your own, `snapTo` is "vertices" unless given, whatever the tool. */
  pick(point: ClientPoint, options?: PickOptions): Hit | null {
    this.#mount.requireLive();
    const fields = names.pickOptions(options);
    const client = args.clientPoint(point);
    const [radius, snap] = ["radius", "snap"].map((name) => check.optional(fields[name], name, check.length));
    const radii = { radius, snap, to_features: check.optional(fields.snapTo, "snapTo", args.toFeatures) };
    const filter = args.filter(fields);
    const isTouch = (point as Partial<PointerEvent>).pointerType === "touch";
    const { target } = this.#mount.canvas;
    return this.#mount.measured((core) => core.pick(target, client, isTouch, radii, filter)) ? receiveHit() : null;
  }

  /** Every crossing under the point, nearest first: "select other". */
  pickAll(point: ClientPoint, options?: Filter): Hit[] {
    this.#mount.requireLive();
    const [client, filter] = [args.clientPoint(point), args.filter(names.filterOptions(options))];
    const { target } = this.#mount.canvas;
    return this.#mount.measured((core) => receiveHits(core.pick_all(target, client, filter), core));
  }

  /**
   * Keeps a named dimension drawn between two world points, with `text` (always plain text) or else its formatted
   * length. Null removes it. The distance tool's own is named "ruler", and each measurement replaces it.
   */
  dimension(name: string, gap: { from: Vec3; to: Vec3; text?: string } | null): void {
    this.#mount.requireLive();
    check.text(name, "name");
    const fields = gap === null ? undefined : names.gap(check.fields(gap, "gap"), "gap");
    const ends = fields ? ["from", "to"].flatMap((end) => check.numbers(fields[end], `gap.${end}`, 3)) : [];
    const text = check.optional(fields?.text, "gap.text", check.text);
    const number = this.#dimensions.get(name) ?? this.#nextDimension++;
    this.#change((core) => core.set_dimension(number, ends));
    if (fields || number === 0) {
      this.#dimensions.set(name, number);
      this.#mount.labels.texts.set(number, text);
    } else {
      this.#dimensions.delete(name);
      this.#mount.labels.texts.delete(number);
    }
  }

  /** Keeps a named set painted in a CSS colour, alpha honoured; null removes it. Later names cover earlier ones, and the selection covers all. */
  highlight(name: string, set: TriangleSetInput | null, color?: string): void {
    this.#mount.requireLive();
    const number = this.#highlights.get(check.text(name, "name")) ?? this.#nextHighlight++;
    const given = set === null ? undefined : args.triangleSet(set, "set");
    const rgba = check.optional(color, "color", parseColor);
    this.#change((core) => core.highlight(number, given, rgba));
    if (given) this.#highlights.set(name, number);
    else this.#highlights.delete(name);
  }

  /**
   * CSS pixels from the top left of the canvas's content box. Visible means in view, unclipped and not behind a surface that is
   * at least 90% opaque, its own aside. It reads no styles: like `camera`, it goes by the canvas's size in the last frame, or
   * after the last change to its own `style` or `class`.
   */
  locate(point: Vec3): { x: number; y: number; visible: boolean } {
    this.#mount.requireLive();
    const numbers = check.numbers(point, "point", 3);
    return this.#mount.current((core) => core.locate(numbers));
  }

  /** Frees the scene only if the widget made it. The canvas can take a new widget at once. Safe to call twice. */
  dispose(): void {
    this.#mount.dispose();
    this.#announcer.close();
    if (this.#ownsScene) this.scene.dispose();
  }

  [DISPOSE](): void {
    this.dispose();
  }

  #requireCamera(): void {
    this.#mount.requireLive();
    this.#mount.canvas.requireCamera?.();
  }

  #change(work: (core: WidgetCore) => void): void {
    this.#mount.requestFrame();
    this.#mount.current(work);
  }

  #deliver(source: Event | undefined, isFrame = false): void {
    const canvas = this.#mount.canvas.target;
    if (source?.type === "blur") this.#announcer.close();
    else if (
      source?.target === canvas &&
      (source.type === "keydown" || (source.type === "focus" && canvas.matches(":focus-visible")))
    ) {
      this.#announcer.open(canvas);
    }
    const inputs = source && /up$|^keydown$/.test(source.type) ? [...this.#inputs, source] : this.#inputs;
    // All are taken at once, so that no listener runs while the core is being asked.
    const records = this.#mount.call((core) => core.take_events());
    const events = records.filter(({ labels }) => !labels).map((record) => readEvent(record, inputs));
    this.#inputs = this.#mount.call((core) => core.owes_pick()) ? inputs : [];
    const steps = records.length - events.length;
    if (steps > 0) this.#store.notify();
    const error = this.#mount.takeFailure();
    if (error) events.push({ type: "error", detail: { error } });
    const words = events
      .map((event) => describeEvent(event, this.#store))
      .join(" ")
      .trim();
    if (words || steps > 0) this.#announcer.say(steps > 0 ? `${words} Labelled.`.trim() : words);
    for (const event of events) {
      if (!this.#mount.isDisposed)
        this.dispatchEvent(new CustomEvent(event.type, { detail: detailOf(event, this.#store) }));
    }
    for (let step = 0; step < steps; step++) this.scene.labels.dispatchEvent(new Event("change"));
    if (isFrame && !this.#mount.isDisposed)
      internals.get(this)?.afterFrame?.(this.#mount.call((core) => core.has_failed()));
  }
}
