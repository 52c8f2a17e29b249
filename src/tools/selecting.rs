//! What each tool does with a click or a stroke.

use glam::DVec2;

use super::pending::{Click, Pending, Search};
use super::stroke::Stroke;
use super::tint::edge_of;
use super::{Event, Mode, Modifiers, Options, State, Tool};
use crate::error::Result;
use crate::geom::{Rect, Region};
use crate::labels::Styles;
use crate::memory::{self, TryGrow};
use crate::picture::Color;
use crate::query::{self, Anchor, Filter, Growth, Hit, RegionSearch, SelectOptions, WholeSearch};
use crate::scene::{Scene, TriangleSet};
use crate::view::Device;
use crate::work::{Budget, Restarts};

/// The second click of a double one comes within so many milliseconds, on the same edge.
const DOUBLE_CLICK: f64 = 500.0;
/// What a stroke shows of a label without a colour.
const ERASER: Color = [0.85, 0.87, 0.9, 0.9];

impl State {
    pub(super) fn click(&mut self, scene: &Scene, device: Device, at: DVec2, keys: Modifiers) -> Result<()> {
        let click = Click {
            view: self.controller.view().clone(),
            point: self.controller.to_window(at),
            radii: self.in_window_pixels(self.radii(device)),
            filter: self.filter(Filter::default()),
            keys,
            time: self.input_time,
            dab: if self.options.tool == Tool::Brush { self.search_along(&[at])? } else { None },
        };
        self.ask(scene, self.options.mode.with_keys(keys), at, Vec::new(), Search::Click(Box::new(click)))
    }

    /// Answers at once, unless that takes too long or an earlier gesture is still waiting.
    fn ask(&mut self, scene: &Scene, mode: Mode, at: DVec2, outline: Vec<DVec2>, search: Search) -> Result<()> {
        let (options, restarts) = (self.options.clone(), Restarts::default());
        self.pending.try_push(Pending { options, mode, at, outline, marker: None, restarts, search })?;
        self.step_gestures(scene, &mut Budget::input(self.clock))
    }

    /// They are answered in the order in which they were made. One that fails is dropped.
    pub(super) fn step_gestures(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        // The next may depend on labels that the scene has yet to get.
        while !self.pending.is_empty() && self.assignments.is_empty() {
            let mut gesture = self.pending.remove(0);
            let is_answered = self.step_gesture(scene, &mut gesture, budget);
            if matches!(is_answered, Ok(false)) {
                self.pending.insert(0, gesture);
                break;
            }
            if self.stroke.is_none() {
                self.paints.end_preview();
            }
            is_answered?;
        }
        Ok(())
    }

    fn step_gesture(&mut self, scene: &Scene, gesture: &mut Pending, budget: &mut Budget) -> Result<bool> {
        if gesture.marker.is_some_and(|marker| scene.drawn_by_id(marker.object).is_none()) {
            return Ok(true);
        }
        gesture.restarts.is_due(scene.revisions().vertices);
        if !gesture.restarts.are_used_up() && self.awaits_caps(scene, budget)? {
            return Ok(false);
        }
        let found = match &mut gesture.search {
            Search::Click(click) => {
                let Click { view, point, radii, filter, .. } = &**click;
                let pick = |budget: &mut Budget| query::step_toward_pick(scene, view, *point, *radii, filter, budget);
                let Some(hit) = gesture.restarts.within(budget, pick)? else { return Ok(false) };
                self.events.push(Event::Pick(hit, click.time));
                gesture.marker = hit.as_ref().filter(|hit| hit.cap.is_none() && click.dab.is_none()).map(Anchor::from);
                let Some(search) = self.search_for(scene, click, hit, &gesture.options)? else { return Ok(true) };
                gesture.search = search;
                return self.step_gesture(scene, gesture, budget);
            }
            Search::Growth(growth) => growth.step(scene, budget)?,
            Search::Wholes(search) => search.step(scene, budget)?,
            Search::Region(search, painted) if painted.is_empty() => search.step(scene, budget)?,
            Search::Region(search, painted) => {
                painted.retain_objects(&|object| scene.contains(object));
                search.step(scene, budget)?.map(|set| painted.union(&set)).transpose()?
            }
            Search::Done(set) => Some(std::mem::take(set)),
        };
        let Some(set) = found else { return Ok(false) };
        self.commit(set, gesture.mode, gesture.options.label)?;
        self.marker =
            gesture.marker.filter(|_| gesture.options.label.is_none() && gesture.options.tool == self.options.tool);
        Ok(true)
    }

    /// A query would work them out in one go.
    fn awaits_caps(&mut self, scene: &Scene, budget: &mut Budget) -> Result<bool> {
        if self.options.capped_planes().is_empty() {
            return Ok(false);
        }
        self.scheduler.step(scene, &self.options, budget).map(|()| self.scheduler.is_waiting())
    }

    /// For what a click selects. None for a tool that does something else with it.
    fn search_for(
        &mut self,
        scene: &Scene,
        click: &mut Click,
        hit: Option<Hit>,
        options: &Options,
    ) -> Result<Option<Search>> {
        let single = |hit: Hit| TriangleSet::single(hit.object, hit.triangle);
        if let Some(dab) = click.dab.take() {
            return Ok(Some(Search::Region(Box::new(dab), TriangleSet::default())));
        }
        Ok(Some(match (options.tool, hit) {
            (Tool::None, _) | (Tool::Distance, None) => return Ok(None),
            (Tool::Distance, Some(hit)) => return self.measure_to(scene, &hit).map(|()| None),
            (Tool::Segment | Tool::Surface, Some(hit)) if scene.get(hit.object)?.1.is_thin() => {
                Search::Done(single(hit))
            }
            (Tool::Segment, _) => {
                let seed = hit.as_ref().filter(|hit| hit.cap.is_none()).map(Anchor::from);
                return self.click_part(seed, click.keys).map(|()| None);
            }
            (Tool::Edge, _) => return self.click_edge(scene, edge_of(hit.as_ref()), click, options).map(|()| None),
            (_, None) => Search::Done(TriangleSet::default()),
            (tool, Some(Hit { cap: Some(_), .. })) if !tool.takes_caps() => Search::Done(TriangleSet::default()),
            (Tool::Surface, Some(hit)) => {
                Search::Growth(Box::new(Growth::new(scene, hit.object, hit.triangle, options.angle, &options.clip)?))
            }
            (_, Some(hit)) => match options.whole_of_click() {
                Some(whole) => Search::Wholes(WholeSearch::new(single(hit), whole)),
                None => Search::Done(single(hit)),
            },
        }))
    }

    fn click_edge(&mut self, scene: &Scene, edge: Option<(u32, u32)>, click: &Click, options: &Options) -> Result<()> {
        let (mode, first) = (options.mode.with_keys(click.keys), self.edge_click.take());
        let Some((object, id)) = edge else { return self.commit(TriangleSet::default(), mode, options.label) };
        let single = TriangleSet::single_edge(object, id);
        if !first.is_some_and(|(first, time)| Some(first) == edge && click.time - time <= DOUBLE_CLICK) {
            self.edge_click = Some(((object, id), click.time));
            return self.commit(single, mode, options.label);
        }
        // The chain goes the way that the first click has toggled its edge.
        let mode = match mode {
            Mode::Toggle if single.difference(self.paints.selection())?.is_empty() => Mode::Add,
            Mode::Toggle => Mode::Remove,
            mode => mode,
        };
        self.commit(query::tangent_chain(scene, object, id)?, mode, options.label)
    }

    pub(super) fn begin_stroke(&mut self, at: DVec2, keys: Modifiers) {
        let (mode, painted) = (self.options.mode.with_keys(keys), TriangleSet::default());
        self.paints.end_preview();
        self.stroke = Some(Stroke { points: vec![at], painted, has_fresh_points: true, search: None, mode });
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
    pub(super) fn paint_stroke(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        let Some(mut stroke) = self.stroke.take_if(|_| self.options.tool == Tool::Brush) else { return Ok(()) };
        let outcome = self.step_stroke(scene, &mut stroke, budget);
        self.stroke = Some(stroke);
        outcome
    }

    fn step_stroke(&mut self, scene: &Scene, stroke: &mut Stroke, budget: &mut Budget) -> Result<()> {
        if self.scheduler.is_waiting() && !self.options.capped_planes().is_empty() {
            return Ok(());
        }
        if stroke.search.is_none() && std::mem::take(&mut stroke.has_fresh_points) {
            stroke.search = self.search_along(&stroke.points)?.map(|search| (search, stroke.points.len()));
        }
        let Some((mut search, count)) = stroke.search.take() else { return Ok(()) };
        let Some(set) = search.step(scene, budget)? else {
            stroke.search = Some((search, count));
            return Ok(());
        };
        stroke.painted = stroke.painted.union(&set)?;
        // What is contained may lie partly under an earlier stretch.
        if !self.options.contained {
            stroke.points.drain(..count - 1);
        }
        match self.options.label.map(|label| stroke.mode.label_for(label)) {
            Some(label) => {
                let color = scene.label_styles().color(label).map(|byte| f32::from(byte) / 255.0);
                let color = if color[3] > 0.0 { color } else { ERASER };
                self.paints.preview_label(scene.without_labels(&stroke.painted, Styles::protect)?, color);
                Ok(())
            }
            None => self.paints.preview(&stroke.painted, stroke.mode),
        }
    }

    pub(super) fn drop_stroke(&mut self) {
        self.paints.end_preview();
        self.stroke = None;
    }

    /// Its preview stays until it is answered.
    pub(super) fn end_stroke(&mut self, scene: &Scene, click: Option<(Device, DVec2)>, keys: Modifiers) -> Result<()> {
        let Some(Stroke { points, painted, mode, .. }) = self.stroke.take() else { return Ok(()) };
        if let Some((device, _)) = click {
            // Where the press was, since that is where the brush has already shown its paint.
            return self.click(scene, device, points[0], keys);
        }
        let search = match self.search_along(&points).inspect_err(|_| self.paints.end_preview())? {
            Some(search) => Search::Region(Box::new(search), painted),
            None => Search::Done(painted),
        };
        self.ask(scene, mode.with_keys(keys), points[points.len() - 1], self.outline_of(&points)?, search)
    }

    /// For what the current tool takes along these points. None where they make no region.
    fn search_along(&self, points: &[DVec2]) -> Result<Option<RegionSearch>> {
        let mut window = memory::copied(points)?;
        window.iter_mut().for_each(|point| *point = self.controller.to_window(*point));
        let region = match (self.options.tool, &window[..]) {
            (Tool::Box, &[from, to]) => Region::rectangle(Rect::spanning(from, to)),
            (Tool::Lasso, [_, _, _, ..]) => Region::lasso(&window)?,
            (Tool::Brush, _) => Region::brush(&window, self.options.brush_radius * self.controller.density())?,
            _ => return Ok(None),
        };
        let Options { through, contained, whole, .. } = self.options;
        let (view, how) = (self.controller.view().clone(), SelectOptions { through, contained, whole });
        Ok(Some(RegionSearch::new(view, region, how, self.filter(Filter::default()))))
    }

    /// What a box or a lasso along these points shows.
    pub(super) fn outline_of(&self, points: &[DVec2]) -> Result<Vec<DVec2>> {
        match (self.options.tool, points) {
            (Tool::Box, &[from, to]) => Ok(Rect::spanning(from, to).corners().into()),
            (Tool::Lasso, [_, _, ..]) => memory::copied(points),
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn commit(&mut self, gesture: TriangleSet, mode: Mode, label: Option<u16>) -> Result<()> {
        match label {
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
