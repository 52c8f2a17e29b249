//! The ray, the view and the hit cross in one fixed block of f64s, which spares the hottest calls any allocation.
//!
//! The layout goes into a custom section, from which the build writes the offsets in `js/wasm/layout.ts`.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::mem::offset_of;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::geom::Ray;
use crate::query::Hit;
use crate::view::View;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RayNumbers {
    origin: DVec3,
    direction: DVec3,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewNumbers {
    view: [f64; 16],
    projection: [f64; 16],
    viewport: [f64; 4],
    depth: [f64; 2],
}

/// A `snap_object` of -1 or a `has_…` of 0 says that the rest of those is stale. A vertex or edge that is not there is -1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HitNumbers {
    object: f64,
    triangle: f64,
    polygon: f64,
    vertices: [f64; 3],
    barycentric: DVec3,
    distance: f64,
    point: DVec3,
    normal: DVec3,
    front_facing: f64,
    snap_object: f64,
    snap_kind: f64,
    snap_point: DVec3,
    snap_vertex: f64,
    snap_edge_end: f64,
    snap_edge: f64,
    has_uv: f64,
    uv: [f64; 2],
    has_cap: f64,
    cap_point: DVec3,
    cap_normal: DVec3,
}

/// The whole block must stay below 256 numbers, since the layout has a byte for each offset.
const HITS: usize = 5;

#[derive(Zeroable)]
#[repr(C)]
struct Block {
    ray: Cell<RayNumbers>,
    view: Cell<ViewNumbers>,

    /// One hit, or the first of a list.
    hits: [UnsafeCell<HitNumbers>; HITS],
}

/// A name, and an offset or a length in f64s.
#[derive(Clone, Copy)]
#[repr(C)]
struct LayoutEntry([u8; 31], u8);

const fn entry(name: &str, bytes: usize) -> LayoutEntry {
    assert!(bytes / size_of::<f64>() <= u8::MAX as usize, "the block has outgrown its entries; lower HITS");
    let mut padded = [b' '; 31];
    padded.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    LayoutEntry(padded, (bytes / size_of::<f64>()) as u8)
}

macro_rules! layout {
    ($($prefix:ident $type:ty: $($field:ident)*;)*) => {
        const ENTRIES: &[LayoutEntry] = &[$(
            entry(concat!(stringify!($prefix), "_length"), size_of::<$type>()),
            $(entry(concat!(stringify!($prefix), "_", stringify!($field)), offset_of!($type, $field)),)*
        )*];
    };
}

layout! {
    block Block: ray view hits;
    ray RayNumbers: origin direction;
    view ViewNumbers: view projection viewport depth;
    hit HitNumbers: has_uv uv has_cap cap_point cap_normal
        object triangle polygon vertices barycentric distance point normal front_facing
        snap_object snap_kind snap_point snap_vertex snap_edge_end snap_edge;
}

#[used]
#[unsafe(link_section = "raypick-layout")]
static LAYOUT: [LayoutEntry; ENTRIES.len()] = *ENTRIES.first_chunk().unwrap();

thread_local! {
    static BLOCK: Block = const { bytemuck::zeroed() };
    /// Inverting a view's matrices costs as much as a ray, and the view is seldom new.
    static LAST_VIEW: RefCell<Option<Rc<View>>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
pub fn block_address() -> usize {
    BLOCK.with(|block| std::ptr::from_ref(block).expose_provenance())
}

/// None for a ray that is not finite or has no direction, which the scripts refuse first.
pub fn ray() -> Option<Ray> {
    let RayNumbers { origin, direction } = BLOCK.with(|block| block.ray.get());
    Ray::new(origin, direction)
}

/// The scripts call this after they have written a view, which they do only if it differs from the last.
#[wasm_bindgen]
pub fn adopt_view() -> Result<()> {
    let ViewNumbers { view, projection, viewport, depth } = BLOCK.with(|block| block.view.get());
    let view = View::new(DMat4::from_cols_array(&view), DMat4::from_cols_array(&projection), viewport, depth)?;
    LAST_VIEW.set(Some(Rc::new(view)));
    Ok(())
}

pub fn view() -> Rc<View> {
    LAST_VIEW.with_borrow(Option::clone).expect("the scripts send a view first")
}

/// For a view with GL's depth.
pub fn reply_view(view: &View) {
    let (corner, size) = (view.viewport.min, view.viewport.size());
    let numbers = ViewNumbers {
        view: view.eye_from_world.to_cols_array(),
        projection: view.projection.to_cols_array(),
        viewport: [corner.x, corner.y, size.x, size.y],
        depth: View::GL_DEPTH,
    };
    BLOCK.with(|block| block.view.set(numbers));
}

/// Returns whether there is a hit.
pub fn reply_hit(hit: Option<&Hit>) -> bool {
    reply_hits(hit.map_or(&[], std::slice::from_ref));
    hit.is_some()
}

/// As many as there is room for.
pub fn reply_hits(hits: &[Hit]) {
    // SAFETY: the block is this thread's, and `write` calls nothing that could reach it. A `Cell` would copy each hit
    // whole, which makes a ray a tenth slower.
    BLOCK.with(|block| block.hits.iter().zip(hits).for_each(|(numbers, hit)| unsafe { (*numbers.get()).write(hit) }));
}

impl HitNumbers {
    fn write(&mut self, hit: &Hit) {
        (self.object, self.triangle, self.polygon) = (hit.object.into(), hit.triangle.into(), hit.polygon.into());
        self.vertices = [hit.vertices[0].into(), hit.vertices[1].into(), hit.vertices[2].into()];
        (self.barycentric, self.distance, self.point, self.normal) =
            (hit.barycentric, hit.distance, hit.point, hit.normal);
        (self.front_facing, self.has_cap, self.snap_object) = (hit.front_facing.into(), 0.0, -1.0);
        self.has_uv = 0.0;
        if let Some(uv) = &hit.uv {
            (self.has_uv, self.uv) = (1.0, [uv.x, uv.y]);
        }
        if let Some(cap) = &hit.cap {
            (self.has_cap, self.cap_point, self.cap_normal) = (1.0, cap.point, cap.normal);
        }
        if let Some(snap) = &hit.snap {
            (self.snap_object, self.snap_kind, self.snap_point) =
                (snap.object.into(), (snap.kind as u8).into(), snap.point);
            (self.snap_vertex, self.snap_edge_end) =
                (snap.vertex.map_or(-1.0, f64::from), snap.edge_end.map_or(-1.0, f64::from));
            self.snap_edge = snap.edge.map_or(-1.0, f64::from);
        }
    }
}

impl From<&Hit> for HitNumbers {
    fn from(hit: &Hit) -> Self {
        let mut numbers = Self::zeroed();
        numbers.write(hit);
        numbers
    }
}
