//! The triangles that can be seen in a region: at a pixel centre, or at their own centroid.
//!
//! A ray for each sample would define the answer but is slow. So each tile of the screen is rasterised in f64, and only
//! the samples that this leaves uncertain, being next to an edge, in a depth tie or on a cut-out, get a ray. Boxes and
//! triangles that large triangles hide are dropped first.

use std::cell::RefCell;

use glam::{DVec2, DVec3, Vec4};

use super::cap_mask::CapMask;
use super::centroids::{Centroid, CentroidGrid};
use super::occluders::Occluders;
use super::overdraw::{self, LARGE_AREA, Pruned};
use super::pixels::PixelBuffer;
use super::sight::{ROUNDING_MARGIN, Sight, sight_past_surfaces, surface_under};
use super::visible_thin::ThinProgress;
use crate::bvh::Flow;
use crate::error::{Code, Error, Result};
use crate::geom::{Overlap, Polygon, Rect, Region, area_vector};
use crate::memory::{self, TryGrow};
use crate::order;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::query::screen::projected::{Extent, ProjectedObject};
use crate::query::screen::screen_triangle::{Coverage, ScreenTriangle, near_side_first};
use crate::query::screen::view_volume::ViewVolume;
use crate::query::thin::depth_tile::DepthTile;
use crate::query::thin::front::is_hidden_by;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::View;
use crate::work::Budget;

const TILE_PIXELS: f64 = 72.0;
/// A tile with more centroids than this is split, which bounds memory and keeps the centroid grid sparse.
const CROWDED_TILE: usize = 40_000;
/// A tile that large triangles cover more often than this is split, in the hope that one of them hides the others.
const DEEP_OVERDRAW: f64 = 3.0;
/// Triangles are fetched this many at a time.
const BATCH: usize = 128;
/// Four times an 8K screen in each direction.
const MAX_PIXELS: f64 = (1u32 << 30) as f64;

/// What a piece and a pixel take of a budget.
const PRICES: (usize, usize) = (16, 2);

/// How far a search has come. The scene must stay as it is between its steps.
pub struct VisibleProgress {
    /// The rectangles that are yet to be looked at. Their corners are whole numbers.
    waiting: Vec<Rect>,
    thin: ThinProgress,
    chosen: SetBuilder,
}

impl VisibleProgress {
    pub fn new(scene: &Scene, view: &View, region: &Region, filter: &Filter) -> Result<Self> {
        let on_screen = region.bounds().intersection(view.viewport);
        let pixels = Rect { min: on_screen.min.floor(), max: on_screen.max.floor() + 1.0 };
        if pixels.size().element_product() > MAX_PIXELS || pixels.min.abs().max_element() > MAX_PIXELS {
            return Err(Error::new(Code::TooLarge, "the region covers over 2^30 pixels; use a smaller viewport"));
        }
        let waiting = if scene.has_surfaces() { vec![pixels] } else { Vec::new() };
        Ok(Self { waiting, thin: ThinProgress::new(scene, view, region, filter)?, chosen: SetBuilder::default() })
    }

    pub fn step(
        &mut self,
        scene: &Scene,
        view: &View,
        region: &Region,
        filter: &Filter,
        budget: &mut Budget,
    ) -> Result<Option<TriangleSet>> {
        let mut search = VisibleSearch {
            scene,
            view,
            region,
            filter,
            caps: RefCell::new(CapMask::new(scene, view, filter)?),
            tile: Tile::default(),
            thin: DepthTile::default(),
            buffers: Default::default(),
            chosen: &mut self.chosen,
        };
        while !budget.is_spent()
            && let Some(pixels) = self.waiting.pop()
        {
            if search.cover(pixels, budget)?.is_break() {
                let [first, second] = halves(pixels);
                self.waiting.try_extend(&[second, first])?;
            }
        }
        let is_done =
            self.waiting.is_empty() && self.thin.step(scene, view, region, filter, &mut self.chosen, budget)?;
        is_done.then(|| std::mem::take(&mut self.chosen).finish()).transpose()
    }
}

struct VisibleSearch<'a> {
    scene: &'a Scene,
    view: &'a View,
    region: &'a Region,
    filter: &'a Filter,
    caps: RefCell<CapMask<'a>>,
    tile: Tile,
    /// The points and lines in the tile.
    thin: DepthTile,
    buffers: (PixelBuffer, CentroidGrid),
    chosen: &'a mut SetBuilder,
}

/// What may touch some pixels.
#[derive(Default)]
struct Tile {
    pieces: Vec<ScreenTriangle>,
    /// Those that lie in the tile and in the region.
    centroids: Vec<Centroid>,
    fetched: Vec<[Vec4; 3]>,
    has_large_pieces: bool,
    is_all_in_region: bool,
}

/// Of a rectangle with whole-numbered corners and more than one pixel.
fn halves(pixels: Rect) -> [Rect; 2] {
    let size = pixels.size();
    let half = if size.x >= size.y { DVec2::new(size.x / 2.0, 0.0) } else { DVec2::new(0.0, size.y / 2.0) }.floor();
    let second = pixels.min + DVec2::select(half.cmpgt(DVec2::ZERO), size - half, half);
    [Rect { min: pixels.min, max: pixels.max - half }, Rect { min: second, max: pixels.max }]
}

fn centres_of(pixels: Rect) -> impl Iterator<Item = DVec2> {
    let (width, height) = (pixels.size().x as i32, pixels.size().y as i32);
    (0..width * height).map(move |at| pixels.min + DVec2::new((at % width).into(), (at / width).into()) + 0.5)
}

impl VisibleSearch<'_> {
    /// It breaks where the rectangle is too large or too crowded for one tile.
    fn cover(&mut self, pixels: Rect, budget: &mut Budget) -> Result<Flow> {
        let overlap = self.region.classify(pixels);
        if overlap == Overlap::Outside {
            return Ok(Flow::Continue(()));
        }
        self.tile.is_all_in_region = overlap == Overlap::Inside;
        if pixels.size().max_element() > TILE_PIXELS {
            return Ok(Flow::Break(()));
        }
        let flow = self.gather(pixels)?;
        budget.take(self.tile.pieces.len() * PRICES.0 + pixels.size().element_product() as usize * PRICES.1);
        if flow.is_break() {
            return Ok(flow);
        }
        let mut centroids = std::mem::take(&mut self.tile.centroids);
        if self.scene.has_thin() && !self.tile.pieces.is_empty() {
            self.choose_among_thin(pixels, &mut centroids)?;
        }
        self.resolve(pixels, memory::collected(0..self.tile.pieces.len() as u32)?, &mut centroids)?;
        self.tile.centroids = centroids;
        for piece in self.tile.pieces.iter().filter(|piece| piece.chosen) {
            self.chosen.push(piece.object, piece.triangle)?;
        }
        Ok(flow)
    }

    /// Rays decide the pixels that a point or a line covers. A centroid goes by the pixel that it is in.
    fn choose_among_thin(&mut self, pixels: Rect, centroids: &mut Vec<Centroid>) -> Result<()> {
        let Self { scene, view, region, filter, thin, chosen, .. } = self;
        thin.draw(scene, view, filter, pixels)?;
        centroids.retain(|centroid| centroid.point.z < thin.depth_at(centroid.point.truncate()));
        for centre in centres_of(pixels).filter(|&centre| thin.depth_at(centre).is_finite() && region.contains(centre))
        {
            let window = centre.extend(thin.depth_at(centre));
            match surface_under(scene, view, centre, filter) {
                Some(hit) if hit.cap.is_none() && is_hidden_by(&hit, view, window) => {
                    chosen.push(hit.object, hit.triangle)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Fills the tile. It breaks where that is too crowded.
    fn gather(&mut self, pixels: Rect) -> Result<Flow> {
        let Self { scene, view, region, filter, tile, .. } = self;
        tile.pieces.clear();
        tile.centroids.clear();
        tile.has_large_pieces = false;
        let limit = if pixels.size().max_element() > 1.0 { CROWDED_TILE } else { usize::MAX };
        let (square, occluders) =
            (Region::rectangle(pixels), RefCell::new(Occluders::new(scene, view, filter, pixels)));
        Participants { scene, filter, kinds: Kinds::Surfaces }.walk(
            &|frame| ViewVolume::new(view, filter, &square, frame),
            &|volume, bounds| match (volume.classify(bounds), &mut *occluders.borrow_mut()) {
                (Overlap::Outside, _) => Overlap::Outside,
                (overlap, occluders) => match occluders.hide(volume, bounds) {
                    true => Overlap::Outside,
                    // Part of it may yet be hidden.
                    false if occluders.has_any() => Overlap::Partial,
                    false => overlap,
                },
            },
            &mut |placed, volume, triangles, inside| {
                if inside && triangles.len() > limit {
                    return Ok(Flow::Break(()));
                }
                let object = ProjectedObject { placed, volume, side: filter.side };
                triangles
                    .chunks(BATCH)
                    .try_for_each(|batch| tile.add(&object, batch, inside, pixels, region, filter))?;
                Ok(if tile.centroids.len() > limit { Flow::Break(()) } else { Flow::Continue(()) })
            },
        )
    }

    /// Chooses among the listed pieces by the samples in some of the tile's pixels.
    fn resolve(&mut self, pixels: Rect, mut listed: Vec<u32>, centroids: &mut Vec<Centroid>) -> Result<()> {
        let (area, mut is_settled) = (pixels.size().element_product(), false);
        if self.tile.has_large_pieces {
            let samples =
                centroids.iter().fold(pixels.grown(-0.5), |rect, centroid| rect.including(centroid.point.truncate()));
            let overdraw;
            Pruned { is_settled, overdraw } = overdraw::prune(&self.tile.pieces, &mut listed, samples);
            if overdraw > area * DEEP_OVERDRAW && area > 2.0 * LARGE_AREA {
                return halves(pixels).into_iter().try_for_each(|half| {
                    let mut own = memory::copied(centroids)?;
                    own.retain(|centroid| half.contains(centroid.point.truncate()));
                    self.resolve(half, memory::copied(&listed)?, &mut own)
                });
            }
        }
        let sides = near_side_first(&self.tile.pieces, &listed)?;
        if let Some(&first) = listed.first() {
            self.choose_at_pixels(pixels, &sides, is_settled.then_some(first))?;
        }
        let caps = self.caps.get_mut();
        centroids.retain(|centroid| {
            !self.tile.pieces[centroid.piece as usize].chosen && !caps.covers(centroid.point.truncate())
        });
        self.choose_at_centroids(centroids, &sides)
    }

    /// `settled` is a piece that is known to be the nearest at every pixel.
    fn choose_at_pixels(&mut self, pixels: Rect, listed: &[Vec<u32>; 2], settled: Option<u32>) -> Result<()> {
        let Self { scene, view, region, filter, caps, tile, thin, buffers, chosen } = self;
        let wanted = |centre| {
            view.viewport.contains(centre)
                && (tile.is_all_in_region || region.contains(centre))
                && thin.depth_at(centre) == f64::INFINITY
                && !caps.borrow_mut().covers(centre)
        };
        if let Some(piece) = settled {
            tile.pieces[piece as usize].chosen |= centres_of(pixels).any(wanted);
            return Ok(());
        }
        buffers.0.choose(pixels, (&mut tile.pieces, listed), &wanted, &mut |centre| {
            surface_under(scene, view, centre, filter).map_or(Ok(()), |hit| chosen.push(hit.object, hit.triangle))
        })
    }

    fn choose_at_centroids(&mut self, centroids: &[Centroid], listed: &[Vec<u32>; 2]) -> Result<()> {
        let Self { scene, view, filter, tile: Tile { pieces, .. }, buffers, .. } = self;
        let mut uncertain = Vec::new();
        for centroid in buffers.1.shade(centroids, pieces, listed)?.iter().filter(|centroid| !centroid.is_hidden()) {
            if centroid.is_uncertain {
                uncertain.try_push(*centroid)?;
            } else {
                pieces[centroid.piece as usize].chosen = true;
            }
        }
        // In this order copies of one triangle come together, and need only one ray.
        let mut last = (DVec3::NAN, false);
        for index in order::ranked(uncertain.len(), &|index| uncertain[index].point.element_sum().to_bits())? {
            let piece = &mut pieces[uncertain[index].piece as usize];
            let Some(placed) = scene.drawn_by_id(piece.object) else { continue };
            let [a, b, c] = placed.shape.mesh().corners(piece.triangle);
            let centroid = placed.frame.point_to_world((a + b + c) / 3.0);
            if centroid != last.0 {
                last = (
                    centroid,
                    matches!(sight_past_surfaces(scene, view, centroid, ROUNDING_MARGIN, filter), Sight::Clear),
                );
            }
            piece.chosen |= last.1;
        }
        Ok(())
    }
}

impl Tile {
    /// `inside` says that the triangles are wholly in the tile, in view and unclipped.
    #[inline(never)]
    fn add(
        &mut self,
        object: &ProjectedObject,
        triangles: &[u32],
        inside: bool,
        pixels: Rect,
        region: &Region,
        filter: &Filter,
    ) -> Result<()> {
        let may_have_holes = filter.cutouts && object.placed.object.materials.is_some();
        // In a loop of their own, the reads wait for memory together.
        let fetcher = object.placed.shape.mesh().fetcher();
        self.fetched.clear();
        self.fetched.extend(triangles.iter().map(|&triangle| fetcher.lanes(triangle)));
        for (at, &triangle) in triangles.iter().enumerate() {
            let [a, b, c] = self.fetched[at];
            let corners @ [a, b, c] = [a.truncate().as_dvec3(), b.truncate().as_dvec3(), c.truncate().as_dvec3()];
            if !object.admits(triangle, &corners) {
                continue;
            }
            let (first, centroid) = (self.pieces.len(), (a + b + c) * (1.0 / 3.0));
            let is_edge_on = match object.project_whole(&corners, inside) {
                Some(projected) => {
                    let piece = ScreenTriangle::new(projected, object.placed.object.id, triangle);
                    let is_edge_on = piece.is_edge_on();
                    self.push(piece, pixels)?;
                    is_edge_on
                }
                None if self.add_clipped(object, triangle, &corners, pixels)? && object.keeps(centroid) => false,
                None => continue,
            };
            if may_have_holes && self.pieces.len() > first && filter.may_pass(&object.placed, triangle) {
                self.pieces[first..].iter_mut().for_each(|piece| piece.has_holes = true);
                if filter.passes(&object.placed, triangle, DVec3::splat(1.0 / 3.0)) {
                    continue;
                }
            }
            let point = object.project(centroid);
            // An edge-on triangle is not seen, but one without area is part of the surface that it lies in.
            if self.pieces.len() > first
                && pixels.contains(point.truncate())
                && (!is_edge_on || area_vector(&corners) == DVec3::ZERO)
                && (self.is_all_in_region || region.contains(point.truncate()))
            {
                self.centroids.try_push(Centroid { point, piece: first as u32, is_uncertain: false })?;
            }
        }
        Ok(())
    }

    /// Adds what the planes leave of a triangle, as a fan. Returns whether that can be seen.
    #[inline(never)]
    fn add_clipped(
        &mut self,
        object: &ProjectedObject,
        triangle: u32,
        corners: &[DVec3; 3],
        pixels: Rect,
    ) -> Result<bool> {
        let (mut polygon, mut is_seen) = (Polygon::default(), area_vector(corners) == DVec3::ZERO);
        for part in object.parts() {
            if !object.clip(*corners, part, Extent::InViewport, &mut polygon) {
                continue;
            }
            polygon.corners_mut().iter_mut().for_each(|corner| *corner = object.project(*corner));
            let corners = polygon.corners();
            for pair in corners[1..].windows(2) {
                let piece = ScreenTriangle::new([corners[0], pair[0], pair[1]], object.placed.object.id, triangle);
                is_seen |= !piece.is_edge_on();
                self.push(piece, pixels)?;
            }
        }
        Ok(is_seen)
    }

    /// Leaves out what misses the pixels, as most slivers whose boxes meet them do.
    #[inline(always)]
    fn push(&mut self, piece: ScreenTriangle, pixels: Rect) -> Result<()> {
        let bounds = piece.bounds();
        if !bounds.meets(pixels) {
            return Ok(());
        }
        // Nothing takes its address before it is in place: V8 would make a call of the copy.
        self.pieces.try_push(piece)?;
        if bounds.size().element_product() >= LARGE_AREA {
            self.cull_last(pixels);
        }
        Ok(())
    }

    #[inline(never)]
    fn cull_last(&mut self, pixels: Rect) {
        let Some(piece) = self.pieces.last() else { return };
        if Coverage::new(piece).misses(pixels) {
            self.pieces.pop();
        } else {
            self.has_large_pieces |= piece.area() >= LARGE_AREA;
        }
    }
}
