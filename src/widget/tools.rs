//! What each tool does with a click or a stroke.

use glam::{DAffine3, DVec2, DVec3};

use super::{Event, Mode, State, Tool};
use crate::dom::Keys;
use crate::error::Result;
use crate::geom::{Rect, Region};
use crate::memory::{self, TryGrow};
use crate::query::{self, Filter, Hit, Selecting};
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::Device;

/// A drag with the box, lasso or brush.
pub struct Stroke {
    /// In CSS pixels. A brush keeps only those that it has yet to paint, after the last one that it has.
    pub points: Vec<DVec2>,
    pub painted: TriangleSet,
    has_fresh_points: bool,
    mode: Mode,
}

/// The picked point, kept on its triangle so that it moves with the object.
#[derive(Clone, Copy)]
pub struct Marker {
    object: u32,
    triangle: u32,
    weights: DVec3,
}

impl Marker {
    pub fn point(&self, scene: &Scene) -> Option<DVec3> {
        let placed = scene.drawn_by_id(self.object)?;
        let [a, b, c] = placed.shape.mesh().corners(self.triangle);
        Some(placed.frame.point_to_world(a * self.weights.x + b * self.weights.y + c * self.weights.z))
    }
}

/// One end of a measurement. It lapses when its object moves, is reshaped or goes.
pub struct RulerEnd {
    pub point: DVec3,
    object: u32,
    pose: Option<(DAffine3, u32)>,
}

impl RulerEnd {
    pub fn holds_in(&self, scene: &Scene) -> bool {
        pose_of(scene, self.object) == self.pose
    }
}

fn pose_of(scene: &Scene, object: u32) -> Option<(DAffine3, u32)> {
    scene.get(object).ok().map(|(object, shape)| (object.transform, shape.revision()))
}

/// The point that a measurement takes from a hit.
pub fn measured_point(hit: &Hit) -> DVec3 {
    hit.snap.map_or(hit.point, |snap| snap.point)
}

impl State {
    pub(super) fn click(&mut self, scene: &Scene, device: Device, at: DVec2, keys: Keys) -> Result<()> {
        let hit = self.pick(scene, at, self.reach(device), Filter::default())?;
        self.events.push(Event::Pick(hit));
        let gesture = match (self.options.tool, hit) {
            (Tool::None, _) | (Tool::Distance, None) => return Ok(()),
            (Tool::Distance, Some(hit)) => {
                self.measure_to(scene, &hit);
                return Ok(());
            }
            (Tool::Brush, _) => self.select(scene, &[at])?,
            (_, None) => TriangleSet::default(),
            (Tool::Triangle | Tool::Box | Tool::Lasso, Some(hit)) => TriangleSet::single(hit.object, hit.triangle),
            (Tool::Surface, Some(hit)) => {
                query::grow(scene, hit.object, hit.triangle, self.options.angle, &self.options.clip)?
            }
            (Tool::Object, Some(hit)) => {
                let mut whole = SetBuilder::default();
                whole.extend_with_first(hit.object, scene.get(hit.object)?.1.mesh().triangle_count())?;
                whole.finish()?
            }
        };
        self.commit(gesture, self.options.mode.with_keys(keys))?;
        self.marker = hit.filter(|_| self.options.tool != Tool::Brush).map(|hit| Marker {
            object: hit.object,
            triangle: hit.triangle,
            weights: hit.barycentric,
        });
        Ok(())
    }

    fn measure_to(&mut self, scene: &Scene, hit: &Hit) {
        if self.ruler.len() == 2 {
            self.ruler.clear();
        }
        let object = hit.snap.map_or(hit.object, |snap| snap.object);
        self.ruler.push(RulerEnd { point: measured_point(hit), object, pose: pose_of(scene, object) });
        if let [from, to] = &self.ruler[..] {
            self.events.push(Event::Distance([from.point, to.point]));
        }
    }

    pub(super) fn begin_stroke(&mut self, at: DVec2, keys: Keys) {
        let mode = self.options.mode.with_keys(keys);
        self.stroke = Some(Stroke { points: vec![at], painted: TriangleSet::default(), has_fresh_points: true, mode });
    }

    pub(super) fn extend_stroke(&mut self, at: DVec2) -> Result<()> {
        let Some(stroke) = &mut self.stroke else { return Ok(()) };
        if self.options.tool == Tool::Box {
            stroke.points.truncate(1);
        }
        stroke.has_fresh_points = true;
        stroke.points.try_push(at)
    }

    /// Lets the brush catch up with the pointer.
    pub(super) fn paint_stroke(&mut self, scene: &Scene) -> Result<()> {
        let is_due = |stroke: &&Stroke| self.options.tool == Tool::Brush && stroke.has_fresh_points;
        let Some(stroke) = self.stroke.as_ref().filter(is_due) else { return Ok(()) };
        let painted = stroke.painted.union(&self.select(scene, &stroke.points)?)?;
        self.paints.set_preview(Some(self.paints.combined(&painted, stroke.mode)?));
        if let Some(stroke) = &mut self.stroke {
            stroke.points.drain(..stroke.points.len() - 1);
            (stroke.painted, stroke.has_fresh_points) = (painted, false);
        }
        Ok(())
    }

    pub(super) fn take_stroke(&mut self) -> Option<Stroke> {
        self.paints.set_preview(None);
        self.stroke.take()
    }

    pub(super) fn end_stroke(&mut self, scene: &Scene, click: Option<(Device, DVec2)>, keys: Keys) -> Result<()> {
        let Some(stroke) = self.take_stroke() else { return Ok(()) };
        if let Some((device, _)) = click {
            // Where the press was, since that is where the brush has already shown its paint.
            return self.click(scene, device, stroke.points[0], keys);
        }
        self.marker = None;
        let gesture = stroke.painted.union(&self.select(scene, &stroke.points)?)?;
        self.commit(gesture, stroke.mode.with_keys(keys))
    }

    /// What the current tool takes along these points.
    fn select(&self, scene: &Scene, points: &[DVec2]) -> Result<TriangleSet> {
        let mut window = memory::copied(points)?;
        window.iter_mut().for_each(|point| *point = self.rig.to_window(*point));
        let region = match (self.options.tool, &window[..]) {
            (Tool::Box, &[from, to]) => Region::rectangle(Rect::spanning(from, to)),
            (Tool::Lasso, [_, _, _, ..]) => Region::lasso(&window)?,
            (Tool::Brush, _) => Region::brush(&window, self.options.brush_radius * self.rig.density())?,
            _ => return Ok(TriangleSet::default()),
        };
        let how = Selecting { through: self.options.through, contained: false };
        query::select(scene, self.rig.view(), &region, how, &self.filter(Filter::default()))
    }

    fn commit(&mut self, gesture: TriangleSet, mode: Mode) -> Result<()> {
        self.paints.select(self.paints.combined(&gesture, mode)?);
        self.events.push(Event::Select(gesture, mode));
        Ok(())
    }
}
