//! What a point or a segment covers on screen. `shaders/` draws the same.

use glam::{DVec2, DVec3};

use crate::error::Result;
use crate::geom::{Bounds, Frame, Overlap, Rect, Region, Segment};
use crate::mesh::Primitive;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::{Filter, Side};
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::view_volume::ViewVolume;
use crate::scene::{Object, Scene};
use crate::view::View;

/// All within a radius of a segment on screen, at the depth of the segment's nearest point. A point's ends coincide.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub element: u32,
    /// In window coordinates.
    pub ends: [DVec3; 2],
    /// How far along the element each end is.
    shares: [f64; 2],
    /// The second end's homogeneous w over the first's.
    foreshortening: f64,
}

impl Capsule {
    #[inline]
    pub fn axis(&self) -> Segment {
        Segment { from: self.ends[0].truncate(), to: self.ends[1].truncate() }
    }

    /// The point of its axis that is nearest on screen, and how far along that is.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> (DVec3, f64) {
        let [from, to] = self.ends;
        if from.truncate() == to.truncate() {
            return if to.z < from.z { (to, 1.0) } else { (from, 0.0) };
        }
        let fraction = self.axis().fraction_nearest(point);
        (if fraction == 1.0 { to } else { from + (to - from) * fraction }, fraction)
    }

    /// From a fraction of its axis on screen to a share of the element.
    pub fn share_at(&self, fraction: f64) -> f64 {
        let [first, last] = self.shares;
        first + (last - first) * (fraction / (fraction + (1.0 - fraction) * self.foreshortening))
    }
}

/// An object of points or lines, and the part of the screen from which they can reach into some rectangle.
pub struct ThinObject<'a, 'v> {
    pub projected: ProjectedObject<'a, 'v>,
    pub radius: f64,
}

impl ThinObject<'_, '_> {
    /// Of what the view volume and all planes leave of some elements.
    #[inline(never)]
    pub fn for_each_capsule(&self, elements: &[u32], visit: &mut dyn FnMut(&Capsule)) {
        let (projected, placed) = (&self.projected, &self.projected.placed);
        let (mesh, is_all_there) = (placed.shape.mesh(), placed.is_all_there());
        for &element in elements {
            if mesh.primitive() == Primitive::Points {
                if let Some(centre) = projected.point_in_view(element, is_all_there) {
                    visit(&Capsule { element, ends: [centre; 2], shares: [0.0; 2], foreshortening: 1.0 });
                }
                continue;
            }
            let [from, to, _] = mesh.corners(element);
            placed.for_each_stretch(element, projected.planes(), &mut |shares| {
                let at = |share: f64| projected.homogeneous(if share == 1.0 { to } else { from + (to - from) * share });
                let (first, last) = (at(shares[0]), at(shares[1]));
                let ends = [first.truncate() / first.w, last.truncate() / last.w];
                if ends[0].is_finite() && ends[1].is_finite() {
                    visit(&Capsule { element, ends, shares, foreshortening: last.w / first.w });
                }
            });
        }
    }

    /// Visits the leaves that may reach the rectangle, those of low cost first, as `Branch::descend` does.
    pub fn descend(
        &self,
        cost_of: &dyn Fn(&Bounds) -> Option<f64>,
        limit: &mut f64,
        visit: &mut dyn FnMut(&Capsule, &mut f64),
    ) {
        let Some(root) = self.projected.placed.shape.tree().root() else { return };
        let cost_of = |bounds: &Bounds| {
            if self.projected.volume.classify(bounds) == Overlap::Outside { None } else { cost_of(bounds) }
        };
        root.descend(&cost_of, limit, &mut |elements, limit| {
            self.for_each_capsule(elements, &mut |capsule| visit(capsule, limit));
        });
    }
}

/// In the view's pixels. The least covers a pixel centre wherever it is.
pub fn radius_of(size: f64, filter: &Filter) -> f64 {
    (size * filter.density / 2.0).max(0.71)
}

/// Visits the objects of points and lines that may reach into a rectangle.
pub fn for_each_reaching<'a>(
    scene: &'a Scene,
    view: &View,
    filter: &Filter,
    rect: Rect,
    visit: &mut dyn FnMut(&ThinObject<'a, '_>) -> Result<()>,
) -> Result<()> {
    let participants = Participants { scene, filter, kinds: Kinds::Thin };
    let widest = Region::rectangle(rect.grown(radius_of(Object::MAX_SIZE, filter)));
    let top = ViewVolume::new(view, filter, &widest, &Frame::moved_to(participants.tree().1));
    participants.for_each(&mut |bounds| top.classify(bounds), &mut |placed| {
        let radius = radius_of(placed.object.size, filter);
        let region = Region::rectangle(rect.grown(radius));
        let volume = &ViewVolume::new(view, filter, &region, placed.frame);
        visit(&ThinObject { projected: ProjectedObject { placed, volume, side: Side::Both }, radius })
    })
}
