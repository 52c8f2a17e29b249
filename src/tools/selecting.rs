//! What each tool does with a click or a stroke.

use glam::DVec2;

use super::marker::Marker;
use super::ruler::RulerEnd;
use super::stroke::Stroke;
use super::tint::whole_objects;
use super::{Event, Mode, Modifiers, State, Tool};
use crate::error::Result;
use crate::geom::{Rect, Region};
use crate::memory::{self, TryGrow};
use crate::query::{self, Filter, Hit, SelectOptions};
use crate::scene::{Scene, TriangleSet};
use crate::view::Device;

impl State {
    pub(super) fn click(&mut self, scene: &Scene, device: Device, at: DVec2, keys: Modifiers) -> Result<()> {
        let hit = self.pick(scene, at, self.radii(device), Filter::default())?;
        self.events.push(Event::Pick(hit));
        let gesture = match (self.options.tool, hit) {
            (Tool::None, _) | (Tool::Distance, None) => return Ok(()),
            (Tool::Distance, Some(hit)) => {
                self.measure_to(scene, &hit);
                return Ok(());
            }
            (Tool::Brush, _) => self.select(scene, &[at])?,
            (_, None) => TriangleSet::default(),
            // A cap has no triangles, and hides the one that its hit names.
            (tool, Some(Hit { cap: Some(_), .. })) if !tool.takes_whole_objects() => TriangleSet::default(),
            (Tool::Triangle | Tool::Box | Tool::Lasso, Some(hit)) => TriangleSet::single(hit.object, hit.triangle),
            (Tool::Face, Some(hit)) => query::face(scene, hit.object, hit.triangle)?.set,
            (Tool::Surface, Some(hit)) => {
                query::grow(scene, hit.object, hit.triangle, self.options.angle, &self.options.clip)?
            }
            (tool @ (Tool::Object | Tool::Part), Some(hit)) => whole_objects(scene, tool, &hit)?,
        };
        self.commit(gesture, self.options.mode.with_keys(keys))?;
        self.marker = hit.filter(|hit| self.options.tool != Tool::Brush && hit.cap.is_none()).map(|hit| Marker {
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
        self.ruler.push(RulerEnd::at(scene, hit));
        if let [from, to] = &self.ruler[..] {
            self.events.push(Event::Distance([from.point, to.point]));
        }
    }

    pub(super) fn begin_stroke(&mut self, at: DVec2, keys: Modifiers) {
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
        self.paints.preview(&painted, stroke.mode)?;
        if let Some(stroke) = &mut self.stroke {
            stroke.points.drain(..stroke.points.len() - 1);
            (stroke.painted, stroke.has_fresh_points) = (painted, false);
        }
        Ok(())
    }

    pub(super) fn take_stroke(&mut self) -> Option<Stroke> {
        self.paints.end_preview();
        self.stroke.take()
    }

    pub(super) fn end_stroke(&mut self, scene: &Scene, click: Option<(Device, DVec2)>, keys: Modifiers) -> Result<()> {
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
        window.iter_mut().for_each(|point| *point = self.controller.to_window(*point));
        let region = match (self.options.tool, &window[..]) {
            (Tool::Box, &[from, to]) => Region::rectangle(Rect::spanning(from, to)),
            (Tool::Lasso, [_, _, _, ..]) => Region::lasso(&window)?,
            (Tool::Brush, _) => Region::brush(&window, self.options.brush_radius * self.controller.density())?,
            _ => return Ok(TriangleSet::default()),
        };
        let how = SelectOptions { through: self.options.through, contained: false, whole: None };
        query::select(scene, self.controller.view(), &region, how, &self.filter(Filter::default()))
    }

    fn commit(&mut self, gesture: TriangleSet, mode: Mode) -> Result<()> {
        self.paints.select(self.paints.combined(&gesture, mode)?);
        self.events.push(Event::Select(gesture, mode));
        Ok(())
    }
}
