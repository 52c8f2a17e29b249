//! Tries candidates near a point on screen, nearest first, and looks no farther out than the first that is accepted.

use std::cell::RefCell;

use glam::DVec2;

use crate::bvh::MinHeap;
use crate::error::Result;
use crate::geom::{Bounds, Frame, Overlap, Rect, Region};
use crate::query::descent::{BestFirst, Kinds, Leaf, Participants};
use crate::query::filter::Filter;
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::view_volume::ViewVolume;
use crate::query::visibility::occluders::Occluders;
use crate::scene::Scene;
use crate::view::View;

/// A disc on screen, and what takes part there.
#[derive(Clone, Copy)]
pub struct Neighbourhood<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub filter: &'a Filter,
    pub kinds: Kinds,
    pub centre: DVec2,
    pub radius: f64,
}

/// Takes a candidate and its distance in pixels.
pub type Offer<'a, Candidate> = &'a mut dyn FnMut(f64, Candidate) -> Result<()>;
/// Offers a triangle's candidates.
pub type Gather<'a, 's, Candidate> = &'a mut dyn FnMut(&ProjectedObject<'s, '_>, u32, Offer<Candidate>) -> Result<()>;
pub type Accept<'a, Candidate, Found> = &'a mut dyn FnMut(Candidate, Offer<Candidate>) -> Result<Option<Found>>;

impl<'a> Neighbourhood<'a> {
    pub fn square(&self) -> Rect {
        Rect::spanning(self.centre, self.centre).grown(self.radius)
    }

    pub fn occluders(&self) -> RefCell<Occluders<'a>> {
        RefCell::new(Occluders::new(self.scene, self.view, self.filter, self.square()))
    }

    /// Equally near candidates are tried by object, and then by triangle. What `occluders` hide is passed over.
    /// `accept` may offer further candidates, none of them nearer.
    pub fn first_accepted<Candidate, Found>(
        &self,
        occluders: &RefCell<Occluders<'a>>,
        gather: Gather<'_, 'a, Candidate>,
        accept: Accept<Candidate, Found>,
    ) -> Result<Option<Found>> {
        let Self { scene, view, filter, kinds, centre, radius } = *self;
        let square = Region::rectangle(self.square());
        let localize = |frame: &Frame| ViewVolume::new(view, filter, &square, frame);
        let least_pixels = |volume: &ViewVolume, bounds: &Bounds| {
            if volume.classify_roughly(bounds, 0.0) == Overlap::Outside {
                return None;
            }
            let rect = volume.screen_rect(bounds);
            let pixels = rect.map_or(0.0, |rect| rect.distance_to(centre));
            (pixels <= radius && !occluders.borrow_mut().hide(volume, bounds, rect)).then_some(pixels)
        };
        let mut leaves = BestFirst::new(Participants { scene, filter, kinds }, &localize, &least_pixels)?;
        let mut candidates = MinHeap::default();
        loop {
            while let Some(Leaf { placed, local, triangles }) = leaves.next_within(candidates.least_cost())? {
                let object = ProjectedObject { placed, volume: local, side: filter.side };
                for &triangle in triangles {
                    // Triangles are below 2^27, which leaves five bits for the order of one triangle's candidates.
                    let mut rank = u64::from(placed.object.id) << 32 | u64::from(triangle) << 5;
                    gather(&object, triangle, &mut |pixels, candidate| {
                        rank += 1;
                        if pixels <= radius { candidates.push(pixels, rank, candidate) } else { Ok(()) }
                    })?;
                }
            }
            let Some(candidate) = candidates.pop() else { return Ok(None) };
            if let Some(found) = accept(candidate, &mut |pixels, further| {
                if pixels <= radius { candidates.push(pixels, u64::MAX, further) } else { Ok(()) }
            })? {
                return Ok(Some(found));
            }
        }
    }
}
