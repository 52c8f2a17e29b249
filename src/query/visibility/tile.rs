//! Fills a tile with pieces. Small triangles that nothing cuts are projected in f32, and the others in f64.

use glam::{DVec3, Mat4, Vec4, Vec4Swizzles};

use super::centroids::Centroid;
use super::overdraw::LARGE_AREA;
use super::pieces::{Piece, Pieces, ROUNDING};
use crate::error::Result;
use crate::geom::{Aabb, Polygon, Rect, area_vector};
use crate::memory::TryGrow;
use crate::query::filter::Filter;
use crate::query::screen::projected::{Extent, ProjectedObject};
use crate::query::screen::screen_triangle::{Coverage, DEPTH_ERROR, EDGE_ERROR, ScreenTriangle};

/// Triangles are fetched this many at a time. No more than a `u128` has bits.
pub const BATCH: usize = 128;
/// In pixels. A batch that f32 would project worse than this is projected in f64.
const MAX_ERROR: f32 = 1e-3;
/// Added to each term of an error bound, for the numbers that are too small for f32.
const UNDERFLOW: f32 = 1e-30;

/// What may touch some pixels.
pub struct Tile<'a> {
    pub pixels: Rect,
    pub pieces: Pieces<'a>,
    /// Those that may lie in the tile.
    pub centroids: Vec<Centroid>,
    pub has_large_pieces: bool,
    /// The slack of pieces that were projected in f64.
    least_slack: Vec4,
    /// Half the tile's size, and more than any slack.
    reach: Vec4,
    /// From the last object's stored coordinates to those of the pieces, and whether all of that object is in view.
    to_tile: Mat4,
    is_uncut: bool,
    admitted: Vec<u32>,
    fetched: Vec<[Vec4; 3]>,
}

/// Projects offsets from a point near a batch, so that its errors follow the batch's size and not its place.
struct Projection {
    anchor: Vec4,
    to_tile: Mat4,
}

impl Projection {
    #[inline(always)]
    fn homogeneous(&self, point: Vec4) -> Vec4 {
        let (offset, matrix) = (point - self.anchor, &self.to_tile);
        matrix.x_axis * offset.xxxx() + matrix.y_axis * offset.yyyy() + (matrix.z_axis * offset.zzzz() + matrix.w_axis)
    }
}

impl Default for Tile<'_> {
    fn default() -> Self {
        Self {
            pixels: Rect::EMPTY,
            pieces: Pieces::default(),
            centroids: Vec::new(),
            has_large_pieces: false,
            least_slack: Vec4::ZERO,
            reach: Vec4::ZERO,
            to_tile: Mat4::ZERO,
            is_uncut: false,
            admitted: Vec::new(),
            fetched: Vec::new(),
        }
    }
}

impl<'a> Tile<'a> {
    pub fn begin(&mut self, pixels: Rect) {
        let (pieces, size) = (&mut self.pieces, pixels.size().as_vec2());
        let slack = EDGE_ERROR as f32 + size.max_element() / 2.0 * ROUNDING;
        self.least_slack = Vec4::new(slack, slack, 2.0 * DEPTH_ERROR as f32, 0.0);
        self.reach = (size / 2.0 + 2.0 * (slack + MAX_ERROR)).extend(0.0).extend(0.0);
        (self.pixels, self.has_large_pieces) = (pixels, false);
        (pieces.origin, pieces.slack) = (pixels.centre().extend(1.0), self.least_slack);
        pieces.all.clear();
        pieces.objects.clear();
        pieces.exact.clear();
        self.centroids.clear();
    }

    /// Takes up to `BATCH` triangles.
    #[inline(never)]
    pub fn add(&mut self, object: &ProjectedObject<'a, '_>, triangles: &[u32], filter: &Filter) -> Result<()> {
        let (placed, mut admitted) = (object.placed, std::mem::take(&mut self.admitted));
        admitted.clear();
        if !object.admits_all() {
            admitted.extend(triangles.iter().filter(|&&triangle| object.corners(triangle).is_some()));
        }
        let triangles = if object.admits_all() { triangles } else { &admitted };
        if let Some(&first) = triangles.first() {
            if self.pieces.objects.last().is_none_or(|last| last.0.object.id != placed.object.id) {
                self.enter(object, first)?;
            }
            let may_have_holes = filter.cutouts && placed.object.may_have_holes(placed.shape);
            let mut left = match self.fetch(object, triangles) {
                Some(projection) => self.add_small(&projection, triangles, may_have_holes.then_some(filter))?,
                None => u128::MAX >> (u128::BITS as usize - triangles.len()),
            };
            while left != 0 {
                self.add_exactly(object, triangles[left.trailing_zeros() as usize], filter)?;
                left &= left - 1;
            }
        }
        self.admitted = admitted;
        Ok(())
    }

    #[inline(never)]
    fn enter(&mut self, object: &ProjectedObject<'a, '_>, triangle: u32) -> Result<()> {
        let (pieces, shape, to_window) = (&mut self.pieces, object.placed.shape, object.volume.to_window);
        if pieces.objects.is_empty()
            && let depth @ 0.0..1.0 = object.project(shape.mesh().corners(triangle)[0]).z
        {
            pieces.origin.z = depth;
        }
        for axis in 0..3 {
            let column = to_window.col(axis);
            *self.to_tile.col_mut(axis) = (column - pieces.origin.extend(0.0) * column.w).as_vec4();
        }
        self.is_uncut = object.volume.holds(&shape.tree().bounds().widen());
        pieces.objects.try_push((object.placed, to_window))
    }

    /// None where a plane may cut the triangles, or f32 is too coarse for them.
    #[inline(never)]
    fn fetch(&mut self, object: &ProjectedObject, triangles: &[u32]) -> Option<Projection> {
        // In a loop of their own, the reads wait for memory together.
        let (fetcher, mut bounds) = (object.placed.shape.mesh().fetcher(), Aabb::EMPTY);
        self.fetched.clear();
        self.fetched.extend(triangles.iter().map(|&triangle| fetcher.lanes(triangle)));
        for &corners in &self.fetched {
            bounds = bounds.union(Aabb::of_triangle(corners));
        }
        let (wide, size) = (bounds.widen(), bounds.max - bounds.min);
        let is_uncut = (self.is_uncut || object.volume.holds(&wide))
            && object.placed.object.clip().is_none_or(|clip| clip.keeps(&wide.corners().collect::<Vec<_>>()));
        let anchor = object.homogeneous(wide.min);
        let to_tile = Mat4 { w_axis: (anchor - self.pieces.origin.extend(0.0) * anchor.w).as_vec4(), ..self.to_tile };
        let (mut greatest, mut least) = (to_tile.w_axis.abs() + UNDERFLOW, to_tile.w_axis);
        for (column, length) in [(to_tile.x_axis, size.x), (to_tile.y_axis, size.y), (to_tile.z_axis, size.z)] {
            greatest += (column.abs() + UNDERFLOW) * length;
            least += column.min(Vec4::ZERO) * length;
        }
        // A centroid has been through seven roundings before the division, and so has its divisor.
        let ratio = greatest / least.w;
        let error = ratio * (1.0 + ratio.w) * (ROUNDING / 2.0);
        let is_precise = least.w > 0.0 && greatest.max_element() < f32::MAX / 4.0;
        (is_uncut && is_precise && error.cmple(Vec4::splat(MAX_ERROR)).all()).then(|| {
            self.pieces.slack = self.pieces.slack.max(self.least_slack + error.max(error.yxzw()) * 2.0);
            Projection { anchor: bounds.min, to_tile }
        })
    }

    /// Adds the fetched triangles. Returns a bit for each that it has left out for being large, or for its holes.
    #[inline(never)]
    fn add_small(&mut self, projection: &Projection, triangles: &[u32], holes: Option<&Filter>) -> Result<u128> {
        let Self { pieces: Pieces { all, objects, .. }, centroids, fetched, reach, .. } = self;
        let (object, mut left) = (objects.len() - 1, 0);
        for (at, (&[a, b, c], &triangle)) in fetched.iter().zip(triangles).enumerate() {
            let [a, b, c] = [projection.homogeneous(a), projection.homogeneous(b), projection.homogeneous(c)];
            let (corners, sum) = ([a / a.wwww(), b / b.wwww(), c / c.wwww()], a + b + c);
            let Aabb { min, max } = Aabb::of_triangle(corners);
            if min.max(-max).cmpgt(*reach).bitmask() & 3 != 0 {
                continue;
            }
            let size = max - min;
            if size.x * size.y >= LARGE_AREA as f32
                || holes.is_some_and(|filter| filter.may_pass(&objects[object].0, triangle))
            {
                left |= 1 << at;
                continue;
            }
            let centroid = sum / sum.wwww();
            if centroid.abs().cmpgt(*reach).bitmask() & 3 == 0 {
                centroids.try_push(Centroid::new(centroid, all.len() as u32))?;
            }
            all.try_push(Piece::new(corners, object as u32, triangle))?;
        }
        Ok(left)
    }

    #[inline(never)]
    fn add_exactly(&mut self, object: &ProjectedObject, triangle: u32, filter: &Filter) -> Result<()> {
        let corners @ [a, b, c] = object.placed.shape.mesh().fetcher().doubles(triangle);
        let (first, centroid) = (self.pieces.all.len(), (a + b + c) * (1.0 / 3.0));
        let has_holes = filter.may_pass(&object.placed, triangle);
        let is_seen = match object.project_whole(&corners, self.is_uncut) {
            Some(projected) => self.push(projected, object, triangle, (has_holes, false))?,
            None => self.add_clipped(object, triangle, &corners, has_holes)? && object.keeps(centroid),
        };
        if self.pieces.all.len() == first {
            return Ok(());
        }
        let point = object.project(centroid);
        // An edge-on triangle is not seen, but one without area is part of the surface that it lies in.
        if self.pixels.contains(point.truncate())
            && (is_seen || (area_vector(&corners) == DVec3::ZERO && object.keeps(centroid)))
            && !(has_holes && filter.passes(&object.placed, triangle, DVec3::splat(1.0 / 3.0)))
        {
            self.centroids.try_push(Centroid::new(self.pieces.narrowed(point), first as u32))?;
        }
        Ok(())
    }

    /// Adds what the planes leave of a triangle, as a fan. Returns whether that is more than edge-on.
    #[inline(never)]
    fn add_clipped(
        &mut self,
        object: &ProjectedObject,
        triangle: u32,
        corners: &[DVec3; 3],
        has_holes: bool,
    ) -> Result<bool> {
        let is_cut = object.placed.object.clip().is_some()
            || object.volume.cutting_planes().iter().any(|plane| corners.iter().any(|&it| plane.height(it) < 0.0));
        let (mut polygon, mut is_seen) = (Polygon::default(), false);
        for part in object.parts() {
            if !object.clip(*corners, part, Extent::InViewport, &mut polygon) {
                continue;
            }
            polygon.corners_mut().iter_mut().for_each(|corner| *corner = object.project(*corner));
            let corners = polygon.corners();
            for pair in corners[1..].windows(2) {
                is_seen |= self.push([corners[0], pair[0], pair[1]], object, triangle, (has_holes, is_cut))?;
            }
        }
        Ok(is_seen)
    }

    /// Leaves out what misses the pixels, as most slivers whose boxes meet them do. Returns whether it is not edge-on.
    fn push(
        &mut self,
        corners @ [a, b, c]: [DVec3; 3],
        object: &ProjectedObject,
        triangle: u32,
        (has_holes, is_cut): (bool, bool),
    ) -> Result<bool> {
        let (own, pieces) = (ScreenTriangle::new(corners, object.placed.object.id, triangle), &mut self.pieces);
        if own.bounds().meets(self.pixels) && !Coverage::new(&own).misses(self.pixels) {
            let corners = [pieces.narrowed(a), pieces.narrowed(b), pieces.narrowed(c)];
            let (object, exact) = (pieces.objects.len() as u32 - 1, pieces.exact.len() as u32);
            pieces.all.try_push(Piece { exact, has_holes, is_cut, ..Piece::new(corners, object, triangle) })?;
            pieces.exact.try_push(ScreenTriangle { has_holes, ..own })?;
            self.has_large_pieces |= own.area() >= LARGE_AREA;
        }
        Ok(!own.is_edge_on())
    }
}
