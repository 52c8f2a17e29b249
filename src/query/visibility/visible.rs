//! The triangles that can be seen in a region: at a pixel centre, or at their own centroid.
//!
//! A ray for each sample would define the answer but is slow. So each tile of the screen is rasterised, and only the
//! samples that this leaves uncertain, being next to an edge, in a depth tie or on a cut-out, get a ray. Boxes and
//! triangles that large triangles hide are dropped first.

use std::cell::RefCell;

use glam::{DVec2, DVec3};

use super::cap_mask::CapMask;
use super::centroids::{Centroid, CentroidGrid};
use super::occluders::Occluders;
use super::overdraw::{self, LARGE_AREA, Pruned};
use super::pixels::PixelBuffer;
use super::sight::{ROUNDING_MARGIN, Sight, sight_past_surfaces, surface_under};
use super::tile::{BATCH, Tile};
use super::visible_thin::ThinProgress;
use crate::bvh::Flow;
use crate::error::{Code, Error, Result};
use crate::geom::{Overlap, Rect, Region, area_vector};
use crate::memory::{self, TryGrow};
use crate::order;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::region_query::RegionQuery;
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
const DEEP_OVERDRAW: f64 = 8.0;
/// A box that reaches less than this share of a tile beyond it is quicker to take whole than to open.
const SPARE: f64 = 1.0 / 16.0;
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
    pub fn new(query: RegionQuery) -> Result<Self> {
        let RegionQuery { scene, view, region, .. } = query;
        let on_screen = region.bounds().intersection(view.viewport);
        let pixels = Rect { min: on_screen.min.floor(), max: on_screen.max.floor() + 1.0 };
        if pixels.size().element_product() > MAX_PIXELS || pixels.min.abs().max_element() > MAX_PIXELS {
            return Err(Error::new(Code::TooLarge, "the region covers over 2^30 pixels; use a smaller viewport"));
        }
        let waiting = if scene.has_surfaces() { vec![pixels] } else { Vec::new() };
        Ok(Self { waiting, thin: ThinProgress::new(query)?, chosen: SetBuilder::default() })
    }

    pub fn step(&mut self, query: RegionQuery, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let RegionQuery { scene, view, region, filter } = query;
        let mut search = VisibleSearch {
            scene,
            view,
            region,
            filter,
            caps: RefCell::new(CapMask::new(scene, view, filter)?),
            tile: Tile::default(),
            is_all_in_region: false,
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
        let is_done = self.waiting.is_empty() && self.thin.step(query, &mut self.chosen, budget)?;
        is_done.then(|| std::mem::take(&mut self.chosen).finish()).transpose()
    }
}

struct VisibleSearch<'a> {
    scene: &'a Scene,
    view: &'a View,
    region: &'a Region,
    filter: &'a Filter,
    caps: RefCell<CapMask<'a>>,
    tile: Tile<'a>,
    is_all_in_region: bool,
    /// The points and lines in the tile.
    thin: DepthTile,
    buffers: (PixelBuffer, CentroidGrid),
    chosen: &'a mut SetBuilder,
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
        self.is_all_in_region = overlap == Overlap::Inside;
        if pixels.size().max_element() > TILE_PIXELS {
            return Ok(Flow::Break(()));
        }
        let flow = self.gather(pixels)?;
        budget.take(self.tile.pieces.all.len() * PRICES.0 + pixels.size().element_product() as usize * PRICES.1);
        if flow.is_break() {
            return Ok(flow);
        }
        let mut centroids = std::mem::take(&mut self.tile.centroids);
        if self.scene.has_thin() && !self.tile.pieces.all.is_empty() {
            self.choose_among_thin(pixels)?;
        }
        self.resolve(pixels, memory::collected(0..self.tile.pieces.all.len() as u32)?, &mut centroids)?;
        self.tile.centroids = centroids;
        for piece in self.tile.pieces.all.iter().filter(|piece| piece.is_chosen) {
            self.chosen.push(self.tile.pieces.placed(piece).object.id, piece.triangle)?;
        }
        Ok(flow)
    }

    /// Rays decide the pixels that a point or a line covers.
    fn choose_among_thin(&mut self, pixels: Rect) -> Result<()> {
        let Self { scene, view, region, filter, thin, chosen, .. } = self;
        thin.draw(scene, view, filter, pixels)?;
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
        let Self { scene, view, filter, tile, .. } = self;
        tile.begin(pixels);
        let limit = if pixels.size().max_element() > 1.0 { CROWDED_TILE } else { usize::MAX };
        let spare = pixels.size().max_element() * SPARE;
        let (square, occluders) =
            (Region::rectangle(pixels), RefCell::new(Occluders::new(scene, view, filter, pixels)));
        Participants { scene, filter, kinds: Kinds::Surfaces }.walk(
            &|frame| ViewVolume::new(view, filter, &square, frame),
            &|volume, bounds| match (volume.classify_roughly(bounds, spare), &mut *occluders.borrow_mut()) {
                (overlap, occluders) if overlap == Overlap::Outside || occluders.is_spent() => overlap,
                (overlap, occluders) => match occluders.hide(volume, bounds, volume.screen_rect(bounds)) {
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
                triangles.chunks(BATCH).try_for_each(|batch| tile.add(&object, batch, filter))?;
                Ok(if tile.centroids.len() > limit { Flow::Break(()) } else { Flow::Continue(()) })
            },
        )
    }

    /// Chooses among the listed pieces by the samples in some of the tile's pixels.
    fn resolve(&mut self, pixels: Rect, mut listed: Vec<u32>, centroids: &mut Vec<Centroid>) -> Result<()> {
        let (area, mut is_settled) = (pixels.size().element_product(), false);
        if self.tile.has_large_pieces {
            let pieces = &self.tile.pieces;
            let (origin, slack) = (pieces.origin.truncate(), f64::from(pieces.slack.x));
            let place = |centroid: &Centroid| origin + DVec2::new(centroid.0.x.into(), centroid.0.y.into());
            let around = centroids.iter().fold(Rect::EMPTY, |rect, centroid| rect.including(place(centroid)));
            let (around, centres) = (around.grown(slack), pixels.grown(-0.5));
            let samples = Rect { min: around.min.min(centres.min), max: around.max.max(centres.max) };
            let overdraw;
            Pruned { is_settled, overdraw } = overdraw::prune(pieces, &mut listed, samples);
            if overdraw > area * DEEP_OVERDRAW && area > LARGE_AREA {
                return halves(pixels).into_iter().try_for_each(|half| {
                    let mut own = memory::copied(centroids)?;
                    own.retain(|centroid| half.contains(place(centroid).max(pixels.min).min(pixels.max)));
                    self.resolve(half, memory::copied(&listed)?, &mut own)
                });
            }
        }
        let mut parted = memory::filled(0, listed.len())?;
        let sides = self.tile.pieces.near_side_first(&listed, &mut parted);
        if let Some(&first) = listed.first() {
            self.choose_at_pixels(pixels, sides, is_settled.then_some(first))?;
        }
        centroids.retain(|centroid| !self.tile.pieces.all[centroid.piece() as usize].is_chosen);
        self.buffers.1.shade(centroids, &mut self.tile.pieces, sides)?;
        self.choose_at_centroids(centroids)
    }

    /// Whether every sample in the tile counts.
    fn wants_all(&self) -> bool {
        let (viewport, pixels) = (self.view.viewport, self.tile.pixels);
        self.is_all_in_region && viewport.intersection(pixels) == pixels && !self.scene.has_thin() && !self.filter.cap
    }

    /// `settled` is a piece that is known to be the nearest at every pixel.
    fn choose_at_pixels(&mut self, pixels: Rect, listed: [&[u32]; 2], settled: Option<u32>) -> Result<()> {
        let wants_all = self.wants_all();
        let Self { scene, view, region, filter, caps, tile, is_all_in_region, thin, buffers, chosen } = self;
        let wanted = |centre| {
            view.viewport.contains(centre)
                && (*is_all_in_region || region.contains(centre))
                && thin.depth_at(centre) == f64::INFINITY
                && !caps.borrow_mut().covers(centre)
        };
        if let Some(piece) = settled {
            tile.pieces.all[piece as usize].is_chosen |= centres_of(pixels).any(wanted);
            return Ok(());
        }
        let wanted = if wants_all { None } else { Some(&wanted as &dyn Fn(DVec2) -> bool) };
        buffers.0.choose((pixels, view), (&mut tile.pieces, listed), wanted, &mut |centre| {
            surface_under(scene, view, centre, filter).map_or(Ok(()), |hit| chosen.push(hit.object, hit.triangle))
        })
    }

    /// Whether a centroid that no triangle hides makes its own seen. Among points and lines it goes by its pixel.
    fn counts(&mut self, index: u32) -> bool {
        let pieces = &self.tile.pieces;
        let (piece, window) = (&pieces.all[index as usize], pieces.centroid(index));
        let point = window.truncate();
        self.tile.pixels.contains(point)
            && (self.is_all_in_region || self.region.contains(point))
            && window.z < self.thin.depth_at(point)
            && !self.caps.get_mut().covers(point)
            // An edge-on triangle is not seen, but one without area is part of the surface that it lies in.
            && (pieces.stored(index).is_some()
                || piece.has_area(pieces.slack)
                || !pieces.exact(index).is_edge_on()
                || area_vector(&pieces.placed(piece).shape.mesh().corners(piece.triangle)) == DVec3::ZERO)
    }

    /// Takes those that `CentroidGrid::shade` has left.
    fn choose_at_centroids(&mut self, centroids: &[Centroid]) -> Result<()> {
        let (wants_all, mut uncertain) = (self.wants_all(), Vec::new());
        let well_inside = self.tile.pieces.narrowed(self.tile.pixels.max.extend(0.0)) - self.tile.pieces.slack;
        for centroid in centroids {
            let (pieces, index) = (&self.tile.pieces, centroid.piece());
            let is_plain = wants_all
                && centroid.0.abs().cmpge(well_inside).bitmask() & 3 == 0
                && pieces.all[index as usize].has_area(pieces.slack);
            if is_plain || self.counts(index) {
                let piece = &mut self.tile.pieces.all[index as usize];
                piece.is_chosen |= !piece.needs_ray;
                if piece.needs_ray {
                    uncertain.try_push(*centroid)?;
                }
            }
        }
        // In this order copies of one triangle come together, and need only one ray.
        let Self { scene, view, filter, tile: Tile { pieces, .. }, .. } = self;
        let mut last = (DVec3::NAN, false);
        for at in order::ranked(uncertain.len(), &|at| pieces.centroid(uncertain[at].piece()).element_sum().to_bits())?
        {
            let index = uncertain[at].piece() as usize;
            let placed = pieces.placed(&pieces.all[index]);
            let [a, b, c] = placed.shape.mesh().corners(pieces.all[index].triangle);
            let centroid = placed.frame.point_to_world((a + b + c) / 3.0);
            if centroid != last.0 {
                last = (
                    centroid,
                    matches!(sight_past_surfaces(scene, view, centroid, ROUNDING_MARGIN, filter), Sight::Clear),
                );
            }
            pieces.all[index].is_chosen |= last.1;
        }
        Ok(())
    }
}
