//! The triangles in a box, lasso or brush stroke.

use super::whole::{Whole, WholeSearch};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::Region;
use crate::mesh::Primitive;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::{Filter, Side};
use crate::query::screen::projected::{self, Extent, OutlineScratch, ProjectedObject};
use crate::query::screen::region_query::RegionQuery;
use crate::query::screen::view_volume::ViewVolume;
use crate::query::visibility::visible::VisibleProgress;
use crate::scene::{Revisions, Scene, SetBuilder, TriangleSet};
use crate::view::View;
use crate::work::{Budget, Restarts, finished};

#[derive(Clone, Copy, Debug, Default)]
pub struct SelectOptions {
    /// Also take triangles that others hide.
    pub through: bool,
    /// Take only triangles whose unclipped part lies wholly in the region.
    pub contained: bool,
    /// Take each of these that the region touches, or with `contained` that lies wholly in it.
    pub whole: Option<Whole>,
}

/// What asking whether a triangle is enclosed takes of a budget.
const ENCLOSURE_PRICE: usize = 16;

pub fn select(scene: &Scene, view: &View, region: &Region, how: SelectOptions, filter: &Filter) -> Result<TriangleSet> {
    let query = RegionQuery { scene, view, region, filter };
    finished(Stage::Start.step(&Selection { query, how }, &mut Budget::unlimited()))
}

/// `select` in steps. It begins anew when the scene changes.
pub struct RegionSearch {
    view: View,
    region: Region,
    how: SelectOptions,
    filter: Filter,
    restarts: Restarts<(Revisions, u32)>,
    stage: Stage,
}

impl RegionSearch {
    pub fn new(view: View, region: Region, how: SelectOptions, filter: Filter) -> Self {
        Self { view, region, how, filter, restarts: Restarts::default(), stage: Stage::Start }
    }

    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let Self { view, region, how, filter, restarts, stage } = self;
        let selection = Selection { query: RegionQuery { scene, view, region, filter }, how: *how };
        if restarts.is_due(scene.version()) {
            // Faces can take seconds, and are kept. So they are waited for, even in a scene that never rests.
            if restarts.are_used_up() && how.whole.is_some() && matches!(stage, Stage::Start | Stage::Visible(_)) {
                let touched = SelectOptions { whole: None, contained: false, ..*how };
                *stage = selection.after_triangles(select(scene, view, region, touched, filter)?);
            }
            if let Stage::Wholes(wholes, _) = stage
                && restarts.are_used_up()
                && wholes.step(scene, budget)?.is_none()
            {
                return Ok(None);
            }
            *stage = Stage::Start;
            return restarts.within(budget, |budget| stage.step(&selection, budget));
        }
        stage.step(&selection, budget)
    }
}

struct Selection<'a> {
    query: RegionQuery<'a>,
    how: SelectOptions,
}

enum Stage {
    Start,
    Visible(VisibleProgress),
    /// Keeps the visible triangles that lie wholly in the region.
    Enclosed(Filtering),
    /// With a set, these wholes reach out of the region, and are to be taken off that.
    Wholes(WholeSearch, Option<TriangleSet>),
    /// Keeps the triangles of the touched wholes that reach out. What is hidden or faces away must be within the region too.
    Outside(Filtering),
    Done(TriangleSet),
}

impl Stage {
    fn step(&mut self, selection: &Selection, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let &Selection { query, how } = selection;
        let RegionQuery { scene, view, region, filter } = query;
        loop {
            let next = match self {
                Self::Start if region.bounds().intersection(view.viewport).is_empty() => {
                    Some(Self::Done(TriangleSet::default()))
                }
                Self::Start if how.through => {
                    let set = selection.through()?;
                    budget.take(set.triangle_count() * 2);
                    Some(selection.after_triangles(set))
                }
                Self::Start => Some(Self::Visible(VisibleProgress::new(query)?)),
                Self::Visible(progress) => progress.step(query, budget)?.map(|set| selection.after_triangles(set)),
                Self::Enclosed(filtering) => {
                    filtering.step(selection, filter.side, budget, is_enclosed)?.map(Self::Done)
                }
                Self::Wholes(search, touched) => match (search.step(scene, budget)?, touched) {
                    (None, _) => None,
                    (Some(outside), Some(touched)) => Some(Self::Done(touched.difference(&outside)?)),
                    (Some(touched), None) if how.contained => Some(Self::Outside(Filtering::new(touched))),
                    (Some(touched), None) => Some(Self::Done(touched)),
                },
                Self::Outside(filtering) => filtering
                    .step(selection, Side::Both, budget, reaches_out)?
                    .zip(how.whole)
                    .map(|(outside, whole)| {
                        Self::Wholes(WholeSearch::new(outside, whole), Some(std::mem::take(&mut filtering.set)))
                    }),
                Self::Done(set) => return Ok(Some(std::mem::take(set))),
            };
            let Some(next) = next else { return Ok(None) };
            *self = next;
        }
    }
}

impl Selection<'_> {
    fn after_triangles(&self, set: TriangleSet) -> Stage {
        match self.how.whole {
            Some(whole) => Stage::Wholes(WholeSearch::new(set, whole), None),
            None if self.how.contained && !self.how.through => Stage::Enclosed(Filtering::new(set)),
            None => Stage::Done(set),
        }
    }

    fn through(&self) -> Result<TriangleSet> {
        let &Self { query: RegionQuery { scene, view, region, filter }, how } = self;
        let (mut chosen, mut scratch) = (SetBuilder::default(), OutlineScratch::default());
        let (all, contained) =
            (Participants { scene, filter, kinds: Kinds::All }, how.contained && how.whole.is_none());
        _ = projected::for_each_in_region(all, view, region, &mut |object_view, triangles, inside| {
            let (placed, object) = (&object_view.placed, object_view.placed.object.id);
            if inside && object_view.admits_all() {
                return chosen.extend(object, triangles).map(Flow::Continue);
            }
            if inside && object_view.takes_both_sides() && placed.object.clip().is_none() {
                let mut there = triangles.iter().filter(|&&triangle| placed.takes_part(triangle));
                return there.try_for_each(|&triangle| chosen.push(object, triangle)).map(Flow::Continue);
            }
            if placed.shape.mesh().primitive() == Primitive::Points {
                return add_points(object_view, triangles, region, &mut chosen).map(Flow::Continue);
            }
            for &triangle in triangles {
                let overlaps =
                    object_view.any_outline(triangle, Extent::InViewport, &mut scratch, &mut |it| region.overlaps(it));
                if overlaps && (!contained || is_enclosed(object_view, triangle, region, &mut scratch)) {
                    chosen.push(object, triangle)?;
                }
            }
            Ok(Flow::Continue(()))
        })?;
        chosen.finish()
    }
}

type Test = fn(&ProjectedObject, u32, &Region, &mut OutlineScratch) -> bool;

/// Finds the triangles of a set that pass a test.
struct Filtering {
    set: TriangleSet,
    /// How many entries are done, and how many triangles of the next.
    done: (usize, usize),
    passed: SetBuilder,
}

impl Filtering {
    fn new(set: TriangleSet) -> Self {
        Self { set, done: (0, 0), passed: SetBuilder::default() }
    }

    fn step(
        &mut self,
        selection: &Selection,
        side: Side,
        budget: &mut Budget,
        test: Test,
    ) -> Result<Option<TriangleSet>> {
        let (RegionQuery { scene, view, region, filter }, mut scratch) = (selection.query, OutlineScratch::default());
        while let Some(entry) = self.set.entries().get(self.done.0) {
            if let Some(placed) = scene.drawn_by_id(entry.object) {
                let object_view =
                    ProjectedObject { placed, volume: &ViewVolume::new(view, filter, region, placed.frame), side };
                while let Some(batch) = budget.next_batch(self.done.1, entry.triangles.len(), ENCLOSURE_PRICE) {
                    self.done.1 = batch.end;
                    for &triangle in
                        entry.triangles[batch].iter().filter(|&&own| test(&object_view, own, region, &mut scratch))
                    {
                        self.passed.push(entry.object, triangle)?;
                    }
                }
                if self.done.1 < entry.triangles.len() {
                    return Ok(None);
                }
            }
            self.done = (self.done.0 + 1, 0);
        }
        std::mem::take(&mut self.passed).finish().map(Some)
    }
}

fn reaches_out(object_view: &ProjectedObject, triangle: u32, region: &Region, scratch: &mut OutlineScratch) -> bool {
    object_view.any_outline(triangle, Extent::Unbounded, scratch, &mut |outline| !region.encloses(outline))
}

/// A point is in a region if its centre is.
#[inline(never)]
fn add_points(cloud: &ProjectedObject, points: &[u32], region: &Region, chosen: &mut SetBuilder) -> Result<()> {
    let is_all_there = cloud.placed.is_all_there();
    for &point in points {
        if cloud.point_in_view(point, is_all_there).is_some_and(|window| region.contains(window.truncate())) {
            chosen.push(cloud.placed.object.id, point)?;
        }
    }
    Ok(())
}

fn is_enclosed(object_view: &ProjectedObject, triangle: u32, region: &Region, scratch: &mut OutlineScratch) -> bool {
    let mut is_left = false;
    let reaches_out = object_view.any_outline(triangle, Extent::Unbounded, scratch, &mut |outline| {
        is_left = true;
        !region.encloses(outline)
    });
    is_left && !reaches_out
}
