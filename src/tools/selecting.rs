//! What each tool does with a click or a stroke.

use glam::DVec2;

use super::stroke::Stroke;
use super::tint::{edge_of, taken_with};
use super::{Event, Mode, Modifiers, Options, State, Tool};
use crate::error::Result;
use crate::geom::{Rect, Region};
use crate::labels::Styles;
use crate::memory::{self, TryGrow};
use crate::picture::Color;
use crate::query::{self, Anchor, Filter, Hit, SelectOptions};
use crate::scene::{Scene, TriangleSet};
use crate::view::Device;

/// The second click of a double one comes within so many milliseconds, on the same edge.
const DOUBLE_CLICK: f64 = 500.0;
/// What a stroke shows of a label without a colour.
const ERASER: Color = [0.85, 0.87, 0.9, 0.9];

impl State {
    pub(super) fn click(&mut self, scene: &Scene, device: Device, at: DVec2, keys: Modifiers) -> Result<()> {
        let hit = self.pick(scene, at, self.radii(device), Filter::default())?;
        self.events.push(Event::Pick(hit));
        let anchor = hit.as_ref().filter(|hit| hit.cap.is_none()).map(Anchor::from);
        let gesture = match (self.options.tool, hit) {
            (Tool::None, _) | (Tool::Distance, None) => return Ok(()),
            (Tool::Distance, Some(hit)) => return self.measure_to(scene, &hit),
            (Tool::Segment | Tool::Surface, Some(hit)) if scene.get(hit.object)?.1.is_thin() => {
                TriangleSet::single(hit.object, hit.triangle)
            }
            (Tool::Segment, _) => return self.click_part(anchor, keys),
            (Tool::Edge, _) => return self.click_edge(scene, edge_of(hit.as_ref()), keys),
            (Tool::Brush, _) => self.select(scene, &[at])?,
            (_, None) => TriangleSet::default(),
            (tool, Some(Hit { cap: Some(_), .. })) if !tool.takes_caps() => TriangleSet::default(),
            (Tool::Surface, Some(hit)) => {
                query::grow(scene, hit.object, hit.triangle, self.options.angle, &self.options.clip)?
            }
            (_, Some(hit)) => taken_with(scene, &hit, self.options.whole_of_click())?,
        };
        self.commit(gesture, self.options.mode.with_keys(keys))?;
        self.marker = anchor.filter(|_| self.options.tool != Tool::Brush && self.options.label.is_none());
        Ok(())
    }

    fn click_edge(&mut self, scene: &Scene, edge: Option<(u32, u32)>, keys: Modifiers) -> Result<()> {
        let (mode, first) = (self.options.mode.with_keys(keys), self.edge_click.take());
        let Some((object, id)) = edge else { return self.commit(TriangleSet::default(), mode) };
        let single = TriangleSet::single_edge(object, id);
        if !first.is_some_and(|(first, time)| Some(first) == edge && self.input_time - time <= DOUBLE_CLICK) {
            self.edge_click = Some(((object, id), self.input_time));
            return self.commit(single, mode);
        }
        // The chain goes the way that the first click has toggled its edge.
        let mode = match mode {
            Mode::Toggle if single.difference(self.paints.selection())?.is_empty() => Mode::Add,
            Mode::Toggle => Mode::Remove,
            mode => mode,
        };
        self.commit(query::tangent_chain(scene, object, id)?, mode)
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
        match self.options.label.map(|label| stroke.mode.label_for(label)) {
            Some(label) => {
                let color = scene.label_styles().color(label).map(|byte| f32::from(byte) / 255.0);
                let color = if color[3] > 0.0 { color } else { ERASER };
                self.paints.preview_label(scene.without_labels(&painted, Styles::protect)?, color);
            }
            None => self.paints.preview(&painted, stroke.mode)?,
        }
        if let Some(stroke) = &mut self.stroke {
            // What is contained may lie partly under an earlier stretch.
            if !self.options.contained {
                stroke.points.drain(..stroke.points.len() - 1);
            }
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
        let Options { through, contained, whole, .. } = self.options;
        let how = SelectOptions { through, contained, whole };
        query::select(scene, self.controller.view(), &region, how, &self.filter(Filter::default()))
    }

    pub(super) fn commit(&mut self, gesture: TriangleSet, mode: Mode) -> Result<()> {
        match self.options.label {
            Some(_) if gesture.triangle_count() == 0 => {}
            Some(label) => self.assignments.try_push((gesture, mode.label_for(label), false))?,
            None => {
                self.paints.select(mode.combine(self.paints.selection(), &gesture)?);
                self.events.push(Event::Select(gesture, mode));
            }
        }
        Ok(())
    }
}
