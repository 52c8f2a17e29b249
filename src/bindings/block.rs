//! The ray, the view and the hit cross in one fixed block of f64s, which spares the hottest calls any allocation.
//!
//! The layout goes into a custom section, from which the build writes the offsets in `js/wasm/layout.ts`.

use std::cell::Cell;
use std::mem::offset_of;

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

impl ViewNumbers {
    /// Bit for bit, in one pass without branches.
    #[inline]
    fn is(&self, other: &Self) -> bool {
        let [own, other]: [&[u64; size_of::<Self>() / 8]; 2] = [bytemuck::cast_ref(self), bytemuck::cast_ref(other)];
        own.iter().zip(other).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }
}

/// What is not there is -1.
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
    has_cap: f64,
    cap_point: DVec3,
    cap_normal: DVec3,
}

/// The whole block must stay below 256 numbers, since the layout has a byte for each offset.
const HITS: usize = 6;

#[derive(Zeroable)]
#[repr(C)]
struct Block {
    ray: Cell<RayNumbers>,
    view: Cell<ViewNumbers>,
    /// One hit, or the first of a list.
    hits: [Cell<HitNumbers>; HITS],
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
    hit HitNumbers: has_cap cap_point cap_normal
        object triangle polygon vertices barycentric distance point normal front_facing
        snap_object snap_kind snap_point snap_vertex snap_edge_end;
}

#[used]
#[unsafe(link_section = "raypick-layout")]
static LAYOUT: [LayoutEntry; ENTRIES.len()] = *ENTRIES.first_chunk().unwrap();

thread_local! {
    static BLOCK: Block = const { bytemuck::zeroed() };
/// Inverting a view's matrices costs as much as a ray, and the view is seldom new.
static LAST_VIEW: Cell<Option<Box<(ViewNumbers, View)>>> = const { Cell::new(None) };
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

pub fn with_view<T>(work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
    // Taken out, so that a trap in `work` leaves nothing borrowed.
    let known = LAST_VIEW.take().filter(|known| BLOCK.with(|block| block.view.get().is(&known.0)));
    let known = known.map_or_else(read_view, Ok)?;
    let result = work(&known.1);
    LAST_VIEW.set(Some(known));
    result
}

#[cold]
fn read_view() -> Result<Box<(ViewNumbers, View)>> {
    let numbers @ ViewNumbers { view, projection, viewport, depth } = BLOCK.with(|block| block.view.get());
    Ok(Box::new((
        numbers,
        View::new(DMat4::from_cols_array(&view), DMat4::from_cols_array(&projection), viewport, depth)?,
    )))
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
    hit.inspect(|&hit| BLOCK.with(|block| block.hits[0].set(hit.into()))).is_some()
}

/// As many as there is room for.
pub fn reply_hits(hits: &[Hit]) {
    BLOCK.with(|block| block.hits.iter().zip(hits).for_each(|(numbers, hit)| numbers.set(hit.into())));
}

impl From<&Hit> for HitNumbers {
    fn from(hit: &Hit) -> Self {
        Self {
            object: hit.object.into(),
            triangle: hit.triangle.into(),
            polygon: hit.polygon.into(),
            vertices: hit.vertices.map(f64::from),
            barycentric: hit.barycentric,
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            front_facing: hit.front_facing.into(),
            has_cap: hit.cap.is_some().into(),
            cap_point: hit.cap.map_or(DVec3::ZERO, |cap| cap.point),
            cap_normal: hit.cap.map_or(DVec3::ZERO, |cap| cap.normal),
            snap_object: hit.snap.map_or(-1.0, |snap| snap.object.into()),
            snap_kind: hit.snap.map_or(-1.0, |snap| (snap.kind as u8).into()),
            snap_point: hit.snap.map_or(DVec3::ZERO, |snap| snap.point),
            snap_vertex: hit.snap.and_then(|snap| snap.vertex).map_or(-1.0, f64::from),
            snap_edge_end: hit.snap.and_then(|snap| snap.edge_end).map_or(-1.0, f64::from),
        }
    }
}
