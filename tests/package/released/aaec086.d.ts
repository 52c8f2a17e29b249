// The declarations of the release at commit aaec086, without their comments. This file never changes.
/// <reference lib="esnext.disposable" />

declare module "raypick" {
  export type Vec3 = readonly [number, number, number];
  export type Mat4 = ArrayLike<number>;
  export type Plane = readonly [a: number, b: number, c: number, d: number];
  export interface ClientPoint {
    readonly clientX: number;
    readonly clientY: number;
  }
  export interface View {
    readonly view?: Mat4;
    readonly projection: Mat4;
    readonly viewport: ArrayLike<number>;
    readonly depth?: readonly [near: number, far: number];
  }
  export interface Ray {
    readonly origin: ArrayLike<number>;
    readonly direction: ArrayLike<number>;
  }
  export interface Hit {
    readonly object: number;
    readonly triangle: number;
    readonly polygon: number;
    readonly vertices: Vec3;
    readonly barycentric: Vec3;
    readonly distance: number;
    readonly point: Vec3;
    readonly normal: Vec3;
    readonly frontFacing: boolean;
    readonly uv?: readonly [number, number];
    readonly cap?: {
      readonly point: Vec3;
      readonly normal: Vec3;
    };
    readonly snap?: {
      readonly kind: "vertex" | "midpoint" | "edge";
      readonly object: number;
      readonly point: Vec3;
      readonly vertices: readonly number[];
    };
  }
  export type TriangleSet = readonly {
    readonly object: number;
    readonly triangles: readonly number[];
  }[];
  export type TriangleSetInput = readonly {
    readonly object: number;
    readonly triangles?: ArrayLike<number>;
  }[];
  export interface Filter {
    side?: "both" | "front" | "back";
    clip?: readonly Plane[];
    cap?: boolean;
    cutouts?: boolean;
    objects?: readonly number[];
  }
  export interface RayOptions extends Filter {
    near?: number;
    far?: number;
  }
  export interface PickOptions extends Filter {
    radius?: number;
    snap?: number;
    snapTo?: "vertices" | "features";
  }
  export type Region =
    | {
        box: readonly [x0: number, y0: number, x1: number, y1: number];
      }
    | {
        lasso: readonly (readonly [number, number])[];
      }
    | {
        brush: readonly (readonly [number, number])[];
        radius: number;
      };
  export interface SelectOptions extends Filter {
    through?: boolean;
    contained?: boolean;
  }
  export interface ObjectState {
    name: string;
    transform: Mat4;
    visible: boolean;
    pickable: boolean;
    color: string;
    opacity?: number;
    side?: "both" | "front" | "back";
  }
  export interface ObjectInfo extends Readonly<ObjectState> {
    readonly id: number;
    readonly triangles: number;
    readonly bounds: readonly [min: Vec3, max: Vec3];
    readonly node?: number;
    readonly groups: readonly {
      readonly name: string;
      readonly start: number;
      readonly count: number;
    }[];
    readonly material?: {
      readonly name: string;
      readonly extras?: unknown;
    };
  }
  export interface SceneNode {
    readonly id: number;
    readonly parent: number | null;
    readonly name: string;
    readonly objects: readonly number[];
    readonly extras?: unknown;
  }
  export interface MeshData {
    positions: ArrayLike<number>;
    indices?: ArrayLike<number>;
    colors?: Uint8Array;
    triangleColors?: Uint8Array;
    normals?: ArrayLike<number>;
    uvs?: ArrayLike<number>;
    texture?: ImageBitmapSource;
  }
  export interface LoadProgress {
    readonly stage: "download" | "parse" | "build";
    readonly fraction: number;
  }
  export interface LoadOptions {
    format?: "stl" | "obj" | "ply" | "gltf" | "3mf";
    files?: Record<string, Blob | BufferSource>;
    fetch?(
      url: URL,
      init: {
        signal: AbortSignal;
      },
    ): Promise<Response>;
    textures?: boolean;
    sides?: "both" | "file";
    signal?: AbortSignal;
    onProgress?(progress: LoadProgress): void;
    onWarning?(message: string): void;
  }
  export interface Camera {
    readonly position: Vec3;
    readonly target: Vec3;
    readonly up: Vec3;
    readonly projection: "perspective" | "orthographic";
    readonly fov: number;
  }
  export interface Face {
    readonly set: TriangleSet;
    readonly kind: "plane" | "cylinder" | "cone" | "sphere" | "torus" | "other";
    readonly point?: Vec3;
    readonly axis?: Vec3;
    readonly radius?: number;
    readonly concave?: boolean;
  }
  export type Tool =
    "triangle" | "face" | "surface" | "object" | "part" | "box" | "lasso" | "brush" | "distance" | "none";
  export interface WidgetOptions {
    tool: Tool;
    mode: "replace" | "add" | "remove" | "toggle";
    controls: boolean | "cooperative";
    through: boolean;
    angle: number;
    brushRadius: number;
    touchRadius: number;
    edges: boolean | "creases";
    clip: readonly Plane[];
    cap?: boolean;
    background: string;
    selectionColor: string;
    hoverColor: string;
    markerColor: string;
  }
  export interface WidgetEvents {
    pick: CustomEvent<{
      readonly hit: Hit | null;
      readonly source: Event;
    }>;
    hover: CustomEvent<{
      readonly hit: Hit | null;
    }>;
    select: CustomEvent<{
      readonly selection: TriangleSet;
      readonly gesture: TriangleSet;
      readonly mode: WidgetOptions["mode"];
    }>;
    distance: CustomEvent<{
      readonly from: Vec3;
      readonly to: Vec3;
      readonly distance: number;
    }>;
    camera: CustomEvent<{
      readonly camera: Camera;
    }>;
    error: CustomEvent<{
      readonly error: RaypickError;
    }>;
  }
  type ErrorCode =
    | "not-initialized"
    | "invalid-argument"
    | "disposed"
    | "no-webgl2"
    | "gpu-failed"
    | "fetch-failed"
    | "bad-file"
    | "unsupported"
    | "no-triangles"
    | "too-large"
    | "internal";
  export class RaypickError extends Error {
    readonly name: string;
    readonly code: ErrorCode;
    constructor(
      code: ErrorCode,
      message: string,
      options?: {
        cause?: unknown;
      },
    );
  }
  export function init(options?: {
    wasm?: string | URL | BufferSource | WebAssembly.Module;
    assets?: string | URL;
  }): Promise<void>;
  export function toViewport(canvas: HTMLCanvasElement, point: ClientPoint): [number, number];
  export function unproject(window: Vec3, view: View): Vec3;
  export function project(world: Vec3, view: View): Vec3;
  export class Scene {
    constructor();
    add(mesh: MeshData & Partial<ObjectState>): number;
    instance(object: number, state?: Partial<ObjectState>): number;
    load(
      source: string | URL | Blob | BufferSource | (MeshData & Partial<ObjectState>),
      options?: LoadOptions,
    ): Promise<number[]>;
    update(
      object: number,
      change: Partial<ObjectState> & {
        positions?: ArrayLike<number>;
        colors?: Uint8Array | null;
        triangleColors?: Uint8Array | null;
        normals?: ArrayLike<number> | null;
        uvs?: ArrayLike<number> | null;
        texture?: ImageBitmapSource | null;
      },
    ): void;
    remove(object: number): void;
    objects(): readonly ObjectInfo[];
    object(id: number): ObjectInfo;
    nodes(): readonly SceneNode[];
    geometry(object: number): {
      positions: Float64Array;
      indices: Uint32Array;
    };
    raycast(ray: Ray, options?: RayOptions): Hit | null;
    raycastAll(ray: Ray, options?: RayOptions): Hit[];
    raycastMany(
      rays: Float32Array | Float64Array,
      options?: RayOptions,
    ): {
      object: Int32Array;
      triangle: Int32Array;
      distance: Float64Array;
    };
    pick(x: number, y: number, view: View, options?: PickOptions): Hit | null;
    closest(
      point: ArrayLike<number>,
      options?: Filter & {
        far?: number;
      },
    ): Hit | null;
    pointAt(anchor: { object: number; triangle: number; barycentric: ArrayLike<number> }): Vec3;
    select(region: Region, view: View, options?: SelectOptions): TriangleSet;
    grow(
      seed: {
        object: number;
        triangle: number;
      },
      options?: {
        angle?: number;
        clip?: readonly Plane[];
      },
    ): TriangleSet;
    face(seed: { object: number; triangle: number }): Face;
    measure(set?: TriangleSetInput): {
      triangles: number;
      area: number;
      volume: number;
      centroid: Vec3;
      normal: Vec3;
    };
    combine(a: TriangleSetInput, b: TriangleSetInput, mode: "add" | "remove" | "intersect"): TriangleSet;
    expand(set: TriangleSetInput, rings: number): TriangleSet;
    corners(set: TriangleSetInput): Float64Array;
    dispose(): void;
    [Symbol.dispose](): void;
  }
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
  export class Widget extends EventTarget {
    readonly scene: Scene;
    constructor(
      canvas: HTMLCanvasElement,
      options?: Partial<WidgetOptions> & {
        scene?: Scene;
      },
    );
    static over(
      canvas: HTMLCanvasElement,
      options: Partial<WidgetOptions> & {
        scene: Scene;
        view: View;
      },
    ): Widget;
    get camera(): Camera;
    set camera(change: Partial<Camera>);
    get view(): View;
    set view(view: View);
    get selection(): TriangleSet;
    set selection(set: TriangleSetInput);
    configure(options: Partial<WidgetOptions>): void;
    fit(
      set?: TriangleSetInput,
      options?: {
        direction?: Vec3;
      },
    ): void;
    pick(point: ClientPoint, options?: PickOptions): Hit | null;
    highlight(name: string, set: TriangleSetInput | null, color?: string): void;
    locate(point: Vec3): {
      x: number;
      y: number;
      visible: boolean;
    };
    dispose(): void;
    [Symbol.dispose](): void;
  }
}

declare module "raypick/element" {
  import type { LoadOptions, LoadProgress, RaypickError, Tool, Widget, WidgetEvents } from "raypick";

  interface RayPickEvents extends WidgetEvents {
    load: Event;
    loadprogress: CustomEvent<LoadProgress>;
    loaderror: CustomEvent<{
      readonly error: RaypickError;
    }>;
  }
  type EventMap = RayPickEvents & Omit<HTMLElementEventMap, keyof RayPickEvents>;
  export interface RayPickElement {
    src: string;
    alt: string;
    tool: Tool | (string & {});
    up: string;
    direction: string;
    controls: string;
    background: string;
    addEventListener<K extends keyof EventMap>(
      type: K,
      listener: (this: RayPickElement, event: EventMap[K]) => void,
      options?: AddEventListenerOptions | boolean,
    ): void;
    addEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject | null,
      options?: AddEventListenerOptions | boolean,
    ): void;
    removeEventListener<K extends keyof EventMap>(
      type: K,
      listener: (this: RayPickElement, event: EventMap[K]) => void,
      options?: EventListenerOptions | boolean,
    ): void;
    removeEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject | null,
      options?: EventListenerOptions | boolean,
    ): void;
  }
  const Base: typeof HTMLElement;
  export class RayPickElement extends Base {
    constructor();
    get ready(): Promise<Widget>;
    get fetch(): LoadOptions["fetch"];
    set fetch(fetcher: LoadOptions["fetch"] | null);
  }
  global {
    interface HTMLElementTagNameMap {
      "ray-pick": RayPickElement;
    }
  }
}

declare module "raypick/three" {
  import type { Scene, View } from "raypick";
  import type { Camera, Mesh, Object3D, Vector4 } from "three";
  export interface Link {
    readonly scene: Scene;
    sync(changed?: Object3D): void;
    sync(): void;
    ids(mesh: Mesh): readonly number[];
    source(object: number): {
      readonly mesh: Mesh;
      readonly instanceId?: number;
    };
    dispose(): void;
  }
  export function link(
    root: Object3D,
    options?: {
      materials?: boolean;
    },
  ): Promise<Link>;
  interface Renderer {
    readonly domElement: {
      readonly height: number;
    };
    readonly xr?: {
      readonly isPresenting: boolean;
    };
    getPixelRatio(): number;
    getViewport(target: Vector4): Vector4;
    getRenderTarget(): {
      readonly viewport: Vector4;
      readonly height: number;
    } | null;
  }
  export function viewOf(camera: Camera, renderer: Renderer): View;
}
