import type { RaypickError } from "./errors.js";

/** x, y, z. */
export type Vec3 = readonly [number, number, number];
/** 16 numbers, column-major, as in WebGL, gl-matrix and three.js's `Matrix4.elements`. */
export type Mat4 = ArrayLike<number>;
/** Keeps the points where a*x + b*y + c*z + d >= 0, in world space. */
export type Plane = readonly [a: number, b: number, c: number, d: number];

/** Anything with client coordinates: a mouse or pointer event, or a `Touch`. */
export interface ClientPoint {
  readonly clientX: number;
  readonly clientY: number;
}

/** A camera and a viewport. Window coordinates are GL's: drawing-buffer pixels from the bottom left. */
export interface View {
  /** World to eye. Leave it out where `projection` already includes it. */
  readonly view?: Mat4;
  readonly projection: Mat4;
  /** x, y, width and height in window coordinates, as `gl.getParameter(gl.VIEWPORT)` gives them. */
  readonly viewport: ArrayLike<number>;
  /** The NDC depth of the near and far planes: [-1, 1] by default, [0, 1] in WebGPU, [1, 0] reversed. */
  readonly depth?: readonly [near: number, far: number];
}

export interface Ray {
  readonly origin: ArrayLike<number>;
  /** Of any length but zero. */
  readonly direction: ArrayLike<number>;
}

/**
 * What an object is made of. One numbering serves all three: among points or lines, "triangle" means the point or the
 * segment, and a hit's `vertices` are [i, i, i] or [a, b, b].
 */
export type Primitive = "triangles" | "lines" | "points";

/** A triangle of an object. A `Hit` is one. */
export interface Seed {
  readonly object: number;
  readonly triangle: number;
}

/** A point of a triangle, by the weights of its corners. A `Hit` is one. */
export interface SurfacePoint extends Seed {
  readonly barycentric: Vec3;
}

/** A way over the surface, in world space. Each piece lies in one triangle. */
export interface SurfacePath {
  readonly points: readonly Vec3[];
  readonly length: number;
}

export interface Property {
  readonly per: "vertex" | "triangle";
  readonly values: ArrayLike<number>;
}

export interface LabelStyle {
  /** A CSS colour; its alpha lets the model's own look show through. */
  color?: string;
  /**
   * Hidden triangles are not drawn, hit, snapped to or selected, and `grow`, `segment` and `path` do not cross them. Their
   * object has no cap. Faces, `measure`, `between` and `{ object }` in a set still count them.
   */
  visible?: boolean;
  /** Hidden and locked triangles keep their label under `assign`, and so under every tool. */
  locked?: boolean;
}

/** One number from 0 to 65,535 for each triangle of each object; 0 is none. It fires `change` after every step, undo and redo. */
export interface Labels extends EventTarget {
  /**
   * Changes what is given, for label 0 too, and is no step of the history. Without a colour, 0 keeps the model's look, and
   * the others have Okabe and Ito's seven, which colour-blind users can tell apart, and then the same darker and lighter.
   */
  define(label: number, style: LabelStyle): void;
  /** One step of the history, in time that follows the set. */
  assign(set: TriangleSetInput, label: number): void;
  at(seed: Seed): number;
  get(label: number): TriangleSet;
  /** The labels in use, ascending, without 0. */
  counts(): readonly { readonly label: number; readonly triangles: number }[];
  /** A copy, in the object's own numbering. */
  array(object: number): Uint16Array;
  /** One step too. It replaces all, locked ones included. */
  setArray(object: number, labels: ArrayLike<number>): void;
  /** False where there is nothing to undo. No lock stops it. */
  undo(): boolean;
  redo(): boolean;
  /** Forgets every step, as after opening stored labels. */
  clearHistory(): void;
}

/** Where a ray or a pick met a triangle. Every number is the caller's or the file's own, and safe to store. */
export interface Hit {
  readonly object: number;
  readonly triangle: number;
  /** The source polygon where a file had quads or n-gons; otherwise equal to `triangle`. */
  readonly polygon: number;
  /** The indices of the triangle's vertices. */
  readonly vertices: Vec3;
  /** The weights of `vertices`. They sum to 1. */
  readonly barycentric: Vec3;
  /** In world units from the ray's origin; for a pick, from the near plane. */
  readonly distance: number;
  /** In world space. */
  readonly point: Vec3;
  /** The unit geometric normal of the front side, in world space. */
  readonly normal: Vec3;
  readonly frontFacing: boolean;
  /** Where the mesh has texture coordinates: the base colour's set as the file gives it, before any texture transform. */
  readonly uv?: readonly [number, number];
  /** With `cap`, where the ray met the cut. The rest of the hit is the triangle by which it would leave that object. */
  readonly cap?: { readonly point: Vec3; readonly normal: Vec3 };
  /** Present when snapping was asked for and found something. A vertex wins over an edge. */
  readonly snap?: {
    /** "center" is that of a visible circle or arc, and ranks with corners. Over an open bore, the hit is a triangle at its rim. */
    readonly kind: "vertex" | "midpoint" | "edge" | "center";
    readonly object: number;
    readonly point: Vec3;
    /** The vertex, or the ends of the edge: for "features", of the whole straight edge. Empty for a centre, and for a point that a clip plane makes. */
    readonly vertices: readonly number[];
    /** With `snapTo: "features"` or the edge tool: the id of the edge that it lies on or is the centre of. A corner has none. */
    readonly edge?: number;
  };
}

/** Ascending by object, then by triangle, with no empty entry. It survives JSON. As input, any order will do. */
export type TriangleSet = readonly {
  readonly object: number;
  readonly triangles: readonly number[];
  /** The ids of edges, where there are some. */
  readonly edges?: readonly number[];
}[];

/** A set as an argument: in any order, with repeats, in typed arrays too, and with neither list for a whole object. */
export type TriangleSetInput = readonly {
  readonly object: number;
  readonly triangles?: ArrayLike<number>;
  readonly edges?: ArrayLike<number>;
}[];

/** What is filtered out, clipped or unpickable hides nothing from a query. */
export interface Filter {
  /** Default "both". */
  side?: "both" | "front" | "back";
  /** Up to six. A face that lies in one of them is kept. */
  clip?: readonly Plane[];
  /** Treat the cut that `clip` makes through a closed object as solid: it hides what is behind it. Default false. */
  cap?: boolean;
  /**
   * Pass through what a `MASK` material cuts away, and through a blended one where its alpha rounds to zero; glass and `opacity`
   * cut nothing away. Default false; a Widget's queries have it on.
   */
  cutouts?: boolean;
  /** Only these objects take part. */
  objects?: readonly number[];
}

export interface RayOptions extends Filter {
  /** An inclusive world distance, whatever the direction's length. Default 0. */
  near?: number;
  /** An inclusive world distance. Default Infinity. */
  far?: number;
  /** A ray meets the points and lines that lie within this world distance of it. Default 0: it meets none. */
  threshold?: number;
}

/** Lengths are drawing-buffer pixels on a `Scene` and CSS pixels on a `Widget`. */
export interface PickOptions extends Filter {
  /** On a miss, take the visible triangle nearest on screen within this distance. */
  radius?: number;
  /** Snap to a visible vertex, border or crease (over 20 degrees) within this distance. Implies that `radius` at least. */
  snap?: number;
  /**
   * Default "vertices". "features" takes a corner or a centre first, then the midpoint of a whole straight edge, then a border,
   * crease or section outline; never a vertex inside a flat face or along a straight edge. The distance tool uses it.
   */
  snapTo?: "vertices" | "features";
}

/** In window coordinates. A lasso may cross itself (even-odd rule); a brush is the path swept by a disc. */
export type Region =
  | { box: readonly [x0: number, y0: number, x1: number, y1: number] }
  | { lasso: readonly (readonly [number, number])[] }
  | { brush: readonly (readonly [number, number])[]; radius: number };

export interface SelectOptions extends Filter {
  /** Also take triangles hidden behind others. Default false. */
  through?: boolean;
  /** Take only triangles whose unclipped part lies wholly inside the region. Default false: any overlap counts. */
  contained?: boolean;
  /** Takes each face, body, object or part that the region touches; with `contained`, each that lies wholly in it. */
  whole?: "face" | "body" | "object" | "part";
}

export interface ObjectState {
  name: string;
  /** Affine; by default the identity. An object with a singular one is neither drawn nor hit. */
  transform: Mat4;
  /** A hidden object is not drawn, not picked and hides nothing. */
  visible: boolean;
  /** An unpickable object is drawn, but queries pass through it. */
  pickable: boolean;
  /** A CSS colour, drawn opaque. It multiplies vertex colours and textures. Default grey, or white with those. Without a DOM, only its syntax is checked. */
  color: string;
  /** From 0 to 1, default 1. It changes only the picture; with `pickable: false` it makes a ghost. */
  opacity?: number;
  /** The side that is drawn, painted, hit, snapped to and selected. `closest`, caps and `edges` ignore it. Default "both". */
  side?: "both" | "front" | "back";
  /** A point's diameter or a line's width, up to 64: CSS pixels in a widget, drawing-buffer pixels for `Scene.pick` and `select`. Default 3. */
  size?: number;
}

/** What `Scene.object` gives, and a row of `Scene.objects`. */
export interface ObjectInfo extends Readonly<ObjectState> {
  readonly id: number;
  readonly primitive: Primitive;
  /** Or segments, or points. */
  readonly triangles: number;
  /** A world-space box that holds the object. */
  readonly bounds: readonly [min: Vec3, max: Vec3];
  /** The id of its node in `Scene.nodes`, if it came from a glTF or a 3MF. */
  readonly node?: number;
  /** Named triangle ranges: OBJ objects and groups, the solids of an STL, PrusaSlicer's parts. */
  readonly groups: readonly { readonly name: string; readonly start: number; readonly count: number }[];
  /** Where it has `groups`: what the part tool takes, such as an OBJ's `o` with all its `g`, by their places in `groups`. */
  readonly parts?: readonly { readonly name: string; readonly groups: readonly number[] }[];
  /** The names of the file's other scalar columns, such as a PLY's `label` or a LAS file's `classification`, for `Scene.property`. */
  readonly properties: readonly string[];
  /** Where the file gives the whole object one material. `extras` are a glTF's, as plain data. */
  readonly material?: { readonly name: string; readonly extras?: unknown };
}

/** A part or an assembly of a loaded file. */
export interface SceneNode {
  /** Ids count up from 0 in each scene and are never reused. */
  readonly id: number;
  readonly parent: number | null;
  /** The node's, or else its mesh's. */
  readonly name: string;
  /** Its own, without its children's. */
  readonly objects: readonly number[];
  /** As the file has them. A 3MF's top nodes have `{ unit }`. */
  readonly extras?: unknown;
}

export interface MeshData {
  /** Default "triangles". Lines take two indices or vertices a segment, and points no indices. */
  primitive?: Primitive;
  /** x, y, z per vertex. Give doubles for georeferenced data. Copied, never changed. */
  positions: ArrayLike<number>;
  /** Without indices, every three vertices make a triangle. */
  indices?: ArrayLike<number>;
  /**
   * The order of a front face's corners in right-handed axes. Default "ccw"; Babylon.js's built meshes are "cw".
   * It changes no numbering: hits, edge ids and `Scene.geometry` keep the corners in your order.
   */
  winding?: "ccw" | "cw";
  /** A CAD kernel's own face number for each triangle. The faces are then exactly those, and only their surfaces are fitted. */
  faces?: ArrayLike<number>;
  /** r, g, b bytes per vertex. */
  colors?: Uint8Array;
  /** r, g, b bytes per triangle, for labels and heat maps. They replace the other colours. */
  triangleColors?: Uint8Array;
  /** x, y, z per vertex, of any length, for smooth shading. Where one is zero or not finite, the triangle is flat. A hit's normal stays the geometric one. */
  normals?: ArrayLike<number>;
  /** u, v per vertex, with glTF's origin at the image's top left. The image repeats outside 0 to 1. */
  uvs?: ArrayLike<number>;
  /**
   * An image, canvas, video frame, `ImageData` or the like of up to 2^28 pixels. It is laid on by `uvs`, which it needs.
   * Its alpha is blended, and Node ignores it. It is copied at the call,
   * but objects that are given one `ImageBitmap` share a copy. A `Blob` or a loading image shows once it is decoded. If that
   * fails, `load` rejects, and after `add` or `update` the error is reported as uncaught.
   */
  texture?: ImageBitmapSource;
}

export interface LoadProgress {
  readonly stage: "download" | "parse" | "build";
  /**
   * Of this stage, from 0 to 1. The download's is that of the model's own file, and reaches 1 with its buffers. Until then it
   * stays at 0 without a `Content-Length`, or for a compressed response. Another origin's length counts only if a GLB's or binary
   * STL's header confirms it, or the server exposes `Content-Encoding: identity`. "build" reaches 1 once the images are decoded.
   */
  readonly fraction: number;
}

export interface LoadOptions {
  /** Needed only where the content does not tell. */
  format?: "stl" | "obj" | "ply" | "gltf" | "3mf" | "las" | "xyz";
  /**
   * By default a file gives its triangles, and its lines and points only if it has no triangle, so that stored ids hold.
   * "all" adds them after the objects of triangles.
   */
  primitives?: "all";
  /** Files that the model refers to, by relative path or else bare name, in any letter case. Others are fetched beside the model's URL, and only from its origin. */
  files?: Record<string, Blob | BufferSource>;
  /**
   * Used for the model and for every file that it refers to, which may then be on any http(s) origin; not for embedded data,
   * files on disk or the package's own. It runs on the calling thread, may change `url`, and follows redirects itself. If it
   * throws or gives no Response, the error is `fetch-failed`, with what it threw as `cause`; for an image or a `.mtl`, a warning.
   */
  fetch?(url: URL, init: { signal: AbortSignal }): Promise<Response>;
  /** Default true. False fetches and decodes no image, as in Node. Hits still have `uv`, and `.mtl` files are still read. */
  textures?: boolean;
  /** Default "both". "file" gives the objects of a single-sided glTF material, or of none, `side: "front"`. */
  sides?: "both" | "file";
  /** Scales a file that states its unit (3MF; glTF's is the metre) to this one, by its objects' transforms. Default: as it is. */
  unit?: "millimeter" | "centimeter" | "meter" | "inch";
  signal?: AbortSignal;
  /** What this or `onWarning` throws is reported, and stops nothing. */
  onProgress?(progress: LoadProgress): void;
  /** Is told what was passed over or mended. Default: `console.warn`. */
  onWarning?(message: string): void;
}

export interface Camera {
  readonly position: Vec3;
  readonly target: Vec3;
  /** The orbit axis. Default [0, 1, 0], or [0, 0, 1] while the scene's first object is from a 3MF, a LAS or an XYZ. */
  readonly up: Vec3;
  readonly projection: "perspective" | "orthographic";
  /** Vertical, in degrees. An orthographic camera shows the same height at the target. Default 45. */
  readonly fov: number;
}

/** The face that a CAD program would select, in world space. */
export interface Face {
  readonly object: number;
  /** The number from `MeshData.faces`; otherwise its lowest triangle. */
  readonly id: number;
  readonly set: TriangleSet;
  /** "other" is a free-form face: a smooth patch between sharp edges and faces of the other kinds. */
  readonly kind: "plane" | "cylinder" | "cone" | "sphere" | "torus" | "other";
  readonly area: number;
  /** A plane's centroid; the middle of a cylinder's axis; a cone's apex; the centre of a sphere or torus. */
  readonly point?: Vec3;
  /** Of unit length: a plane's front normal, or the axis of revolution. A cone's points from its apex to its opening. */
  readonly axis?: Vec3;
  /** Of a cylinder or sphere, or a torus's tube: that of the true surface, on which the vertices lie. */
  readonly radius?: number;
  /** Whether its axis or centre lies outside the material, as in a hole. On an open surface: whether the front looks toward it. */
  readonly concave?: boolean;
  /** For a cylinder, cone or torus: how far it goes round its axis, in degrees. 360 for a bore or a pin, 90 for the usual fillet. */
  readonly sweep?: number;
}

/** Where two faces meet, sharply or at a tangent, or a border: from corner to corner, or all the way round. */
export interface Edge {
  readonly object: number;
  /** Its lowest triangle side: 3t + k is the side from corner k of triangle t to the next. */
  readonly id: number;
  /** Only this edge. */
  readonly set: TriangleSet;
  readonly kind: "line" | "circle" | "other";
  /** Face ids, ascending; one for a border. */
  readonly faces: readonly number[];
  /** In order. The first and last are its corners, or the same point where it has none. */
  readonly points: readonly Vec3[];
  /** Of the true line or arc; of the polyline for "other". */
  readonly length: number;
  /**
   * Through the material, in degrees, at its middle: 90 on a cube, 180 at a tangent, 270 in an inside corner. Beside a free form,
   * a bend of under 20 is a tangent. Absent for a border.
   */
  readonly angle?: number;
  readonly center?: Vec3;
  readonly axis?: Vec3;
  readonly radius?: number;
}

/** A concave cylinder that goes all the way round. A counterbore is two holes on one axis. An inside fillet or a slot is none. */
export interface Hole {
  /** Its face's id. */
  readonly face: number;
  readonly diameter: number;
  /** Of the cylinder, along its axis. */
  readonly depth: number;
  /** The middle of its axis. */
  readonly point: Vec3;
  readonly axis: Vec3;
  /** Whether it is open at both ends. A counterbore has a floor, and is not. */
  readonly through: boolean;
}

/** One solid, with the cavities inside it, or one connected sheet. Solids that only touch are separate. */
export interface Body {
  readonly set: TriangleSet;
  readonly closed: boolean;
  /** Positive however it is wound. Absent where it is not closed. */
  readonly volume?: number;
}

/** Each list is ascending by id or by lowest triangle. */
export interface Topology {
  readonly faces: readonly Face[];
  readonly edges: readonly Edge[];
  readonly holes: readonly Hole[];
  readonly bodies: readonly Body[];
}

export interface Gap {
  readonly distance: number;
  readonly from: Vec3;
  readonly to: Vec3;
}

/** What `Scene.between` gives: the nearest points, and more where each of the two is a point, one face or one edge. */
export interface Between extends Gap {
  /** Between their true centres, parallel axes or parallel planes. A circle, sphere or torus counts as its centre; a cylinder, cone or line as its axis. */
  readonly centers?: Gap;
  /** In degrees. Between two planes' normals, from 0 to 180; with a line or an axis, also a circle's, from 0 to 90. */
  readonly angle?: number;
}

/**
 * What the primary pointer selects. "face" is `Scene.face` and "surface" is `Scene.grow`; "distance" measures between two snapped points;
 * "segment" is `Scene.segment`: a click starts a part, Shift adds a seed to it and Alt excludes one, as does a change of `mode` to "add" or "remove";
 * "part" takes the hit's OBJ object or STL solid, or every object of its node, or else the object; "none" paints nothing. `pick` and `hover` fire with every tool.
 */
export type Tool =
  | "triangle"
  | "edge"
  | "face"
  | "surface"
  | "body"
  | "object"
  | "part"
  | "segment"
  | "box"
  | "lasso"
  | "brush"
  | "distance"
  | "none";

export interface WidgetOptions {
  /** Default "triangle". */
  tool: Tool;
  /** What a gesture does to the selection. Default "replace"; Shift adds and Alt removes. "toggle" flips each of its triangles. */
  mode: "replace" | "add" | "remove" | "toggle";
  /**
   * Orbit, pan and zoom. Default true. "cooperative" leaves the plain wheel to the page, and vertical swipes unless the tool drags.
   * With a dragging tool, the other buttons and two fingers navigate; so does one finger once a pen has been seen.
   */
  controls: boolean | "cooperative";
  /**
   * "turntable" (the default) keeps `up` upright. "free" tumbles, which changes `camera.up`; Home, the axes, a `fit` with
   * a direction and "turntable" bring back the one that your code or the file gave. Both turn about the point under the
   * pointer, and beside the model about the middle of what was last framed. `Widget.over` ignores it.
   */
  orbit?: "turntable" | "free";
  /**
   * Bounds on what the user can do, not on your code: the distance from the target, and the angle from `up`, from 0 to 180
   * degrees. A camera outside them can only come nearer to them. Default `{}`, which has none. `Widget.over` ignores it.
   */
  limits?: { distance?: readonly [min: number, max: number]; polar?: readonly [min: number, max: number] };
  /**
   * Small axes in the bottom left corner. A click on one looks along it, and a second one from the other side. Without
   * `controls`, and in `Widget.over`, they only show. Default false.
   */
  axes?: boolean;
  /** Whether the box, lasso and brush also take hidden triangles. Default false. */
  through: boolean;
  /** For the box, lasso and brush, as in `SelectOptions`. Default null. */
  whole?: SelectOptions["whole"] | null;
  /** For the box, lasso and brush, as in `SelectOptions`. Default false. */
  contained?: boolean;
  /** With a number, each gesture assigns that label, as one step, and leaves the selection alone; Alt assigns 0. Default null. */
  label?: number | null;
  /** What the distance tool measures: in a straight line (the default), or by `Scene.path`. */
  along?: "line" | "surface";
  /** The distance tool's reach, in CSS pixels; 0 is none. Default 10. It snaps only to what a person can see as an edge. */
  snap?: number;
  /** For "surface", in degrees. Default 20. */
  angle: number;
  /** In CSS pixels. Default 16. */
  brushRadius: number;
  /** The `radius` of a finger's pick, in CSS pixels. Default 10. */
  touchRadius: number;
  /**
   * True draws every triangle's edges, and "creases" only borders and bends of over 20 degrees. "faces" draws the edges
   * between faces, tangent ones fainter, and the silhouettes: a CAD program's look. Default false.
   */
  edges: boolean | "creases" | "faces";
  /** Paint that is hidden behind the model shows through faintly. Default false. */
  xray?: boolean;
  /** The text of a length on the ruler and on dimensions. Default: five digits and no exponent, and 0 below a millionth of the scene's radius. */
  format?: (length: number) => string;
  /** Up to six. Cuts both the picture and every query that the widget makes. */
  clip: readonly Plane[];
  /** Draw and pick the section's cut as solid. Default false. */
  cap?: boolean;
  /** A CSS colour. Default transparent. */
  background: string;
  /** A CSS colour. Default translucent red. */
  selectionColor: string;
  /** A CSS colour. Default a light tint. */
  hoverColor: string;
  /** A CSS colour, for the dot at the picked point and for measurements. Default dark red. */
  markerColor: string;
}

export interface WidgetEvents {
  /** A click, a tap or Enter, never a drag. */
  pick: CustomEvent<{ readonly hit: Hit | null; readonly source: Event }>;
  /** The triangle under a mouse or pen changed, or the edge tool's edge, also because the camera or scene moved; at most one a frame. */
  hover: CustomEvent<{ readonly hit: Hit | null }>;
  /** Once per finished user gesture; never for a cancelled one or one that labels, nor when code sets `selection`. */
  select: CustomEvent<{
    readonly selection: TriangleSet;
    readonly gesture: TriangleSet;
    readonly mode: WidgetOptions["mode"];
  }>;
  /** The second end of a measurement was placed. Along the surface, `distance` is the length of `points`, or Infinity where there is no way. */
  distance: CustomEvent<{
    readonly from: Vec3;
    readonly to: Vec3;
    readonly distance: number;
    readonly points?: readonly Vec3[];
  }>;
  /** The view changed, by any cause, a resize too; at most one a frame. Never from `Widget.over`. */
  camera: CustomEvent<{ readonly camera: Camera }>;
  /**
   * `gpu-failed`: it cannot draw, even without multisampling. Picks go on, and unless a shader failed it tries again when objects
   * come or go or its size changes. `fetch-failed`: the code for `segment` and `path` could not be fetched.
   */
  error: CustomEvent<{ readonly error: RaypickError }>;
}
