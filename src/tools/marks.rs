//! What the tools show: the paint, and the dots, outlines and lines over the model.

use glam::{DVec2, DVec3};

use super::ruler::measured_point;
use super::{Along, ShownDimension, State, Tool};
use crate::error::Result;
use crate::geom::{Plane, Segment, clip_line};
use crate::memory::{self, TryGrow};
use crate::picture::{Color, Edges, Mark, Picture};
use crate::query::{Anchor, Path, SnapKind};
use crate::scene::Scene;

const INK: Color = [0.06, 0.08, 0.12, 1.0];
const SNAP_INK: Color = [0.0, 0.45, 0.95, 1.0];
/// Drawn under each mark, so that it shows on any colour.
const HALO: Color = [1.0, 1.0, 1.0, 0.9];
const SOLID: f64 = -2.0;
/// A length of this share of the scene's radius is a few steps of f32.
const NOISE: f64 = 1e-6;
/// In CSS pixels.
const PATH_PIECE: f64 = 6.0;
const FRAMES_PER_DOT: u32 = 6;

/// Positions are window coordinates and widths are CSS pixels.
struct Sketch {
    marks: Vec<Mark>,
    density: f64,
}

impl Sketch {
    fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: Color) -> Result<()> {
        self.marks.try_push(Mark { from, to, radius: width / 2.0 * self.density, inner_radius: SOLID, color })
    }

    fn dot(&mut self, at: DVec2, radius: f64, color: Color) -> Result<()> {
        self.line(at, at, radius * 2.0, color)
    }

    fn ring(&mut self, at: DVec2, radius: f64, color: Color) -> Result<()> {
        let (radius, inner_radius) = ((radius + 0.75) * self.density, (radius - 0.75) * self.density);
        self.marks.try_push(Mark { from: at, to: at, radius, inner_radius, color })
    }

    fn with_halos(self) -> Result<Vec<Mark>> {
        let mut marks = memory::with_capacity(self.marks.len() * 2)?;
        marks.extend(self.marks.iter().map(|&mark| Mark {
            radius: mark.radius + self.density,
            inner_radius: mark.inner_radius - self.density,
            color: HALO,
            ..mark
        }));
        marks.extend_from_slice(&self.marks);
        Ok(marks)
    }
}

impl State {
    /// Hands `draw` what the next frame is to show.
    pub fn with_picture<T>(&self, scene: &Scene, draw: impl FnOnce(&Picture) -> Result<T>) -> Result<T> {
        let (options, (view, host_viewport)) = (&self.options, self.controller.drawn_view());
        let is_ready = !self.scheduler.is_waiting();
        let paint = &self.paints.layers(options.selection_color);
        let edges = if is_ready || !options.edges.are_features() { options.edges } else { Edges::None };
        draw(&Picture {
            scene,
            camera: self.controller.camera(),
            view,
            host_viewport,
            clip: &options.clip,
            cap: options.cap && is_ready,
            edges,
            has_lines: edges != Edges::None || options.tool == Tool::Edge || paint.iter().any(|it| it.set.has_edges()),
            xray: options.xray,
            density: self.controller.density(),
            background: options.background,
            paint,
            paint_revision: self.paints.revision(),
            hover: self.tint.layer(options.hover_color),
            marks: &self.marks(scene)?,
        })
    }

    fn marks(&self, scene: &Scene) -> Result<Vec<Mark>> {
        let mut sketch = Sketch { marks: Vec::new(), density: self.controller.density() };
        self.sketch_stroke(&mut sketch)?;
        self.dimensions.all().iter().try_for_each(|&(_, ends)| self.sketch_dimension(&mut sketch, ends, 2))?;
        if self.options.tool == Tool::Distance {
            self.sketch_ruler(scene, &mut sketch)?;
        }
        for &(seed, is_included) in self.open_part().map_or(&[][..], |part| &part.seeds) {
            let Some(at) = self.shown_at(scene, &seed) else { continue };
            if is_included { sketch.dot(at, 3.0, INK) } else { sketch.ring(at, 4.0, INK) }?;
        }
        if self.busy_frames > 1 && self.is_busy() {
            self.sketch_spinner(scene, &mut sketch)?;
        }
        if self.crosshair {
            let centre = self.controller.view().viewport.centre();
            for arm in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|arm| arm * sketch.density) {
                sketch.line(centre + arm * 5.0, centre + arm * 13.0, 2.0, INK)?;
            }
        }
        // The dot has no halo, which would hide the colour of a small triangle.
        let density = sketch.density;
        let mut sketch = Sketch { marks: sketch.with_halos()?, density };
        if let Some(at) = self.marker.and_then(|marker| self.shown_at(scene, &marker)) {
            sketch.dot(at, 3.0, self.options.marker_color)?;
        }
        Ok(sketch.marks)
    }

    fn shown_at(&self, scene: &Scene, anchor: &Anchor) -> Option<DVec2> {
        let point = anchor.point(scene).filter(|&point| self.locate(scene, point).1)?;
        let is_there = scene.drawn_by_id(anchor.object)?.takes_part(anchor.triangle);
        is_there.then(|| self.controller.view().project(point).truncate())
    }

    fn sketch_stroke(&self, sketch: &mut Sketch) -> Result<()> {
        let points = self.stroke.as_ref().map_or(&[][..], |stroke| &stroke.points);
        if self.options.tool == Tool::Brush {
            let at = points.last().copied().or(self.cursor.filter(|_| !self.gestures.is_dragging()));
            at.map_or(Ok(()), |at| sketch.ring(self.controller.to_window(at), self.options.brush_radius, INK))?;
        }
        let own = self.outline_of(points)?;
        let outlines = self.pending.iter().map(|gesture| &gesture.outline).chain([&own]);
        outlines.flat_map(|outline| Segment::around(outline)).try_for_each(|edge| {
            sketch.line(self.controller.to_window(edge.from), self.controller.to_window(edge.to), 1.5, INK)
        })
    }

    /// A ring of dots that turns, where the gesture that is waiting was made.
    fn sketch_spinner(&self, scene: &Scene, sketch: &mut Sketch) -> Result<()> {
        let stroked = self.stroke.as_ref().and_then(|stroke| stroke.points.last().copied());
        let pointer =
            self.pending.first().map(|gesture| gesture.at).or(stroked).map(|at| self.controller.to_window(at));
        let seed = self.part.as_ref().and_then(|part| part.seeds.last()).map(|seed| seed.0);
        let clicked = || self.shown_at(scene, &seed.or(self.ruler.last().map(|end| end.anchor))?);
        let Some(centre) = pointer.or_else(clicked) else { return Ok(()) };
        let mut arm = DVec2::Y * 12.0 * sketch.density;
        for place in 0..8 {
            let lag = (self.busy_frames / FRAMES_PER_DOT + 8 - place) % 8;
            sketch.dot(centre + arm, 2.75 - 0.25 * f64::from(lag), INK)?;
            arm = (arm - arm.perp()) * std::f64::consts::FRAC_1_SQRT_2;
        }
        Ok(())
    }

    /// From the first end of a measurement to the second, or else to where a click would put that.
    fn ruler_line(&self) -> Option<(DVec3, DVec3)> {
        let end = self.ruler.get(1).map(|end| end.point).or(self.hover.as_ref().map(measured_point));
        self.ruler.first().map(|start| start.point).zip(end).filter(|_| self.options.along == Along::Line)
    }

    fn ruler_path(&self) -> Option<&Path> {
        self.ruler.last()?.path.as_deref()
    }

    pub fn dimensions_on_screen(&self, scene: &Scene) -> Result<Vec<ShownDimension>> {
        let (size, mut shown) = (self.controller.size(), Vec::new());
        let to_css = |window: DVec2| window.with_y(size.buffer.y - window.y) * size.css / size.buffer;
        let ruler = self.ruler_line().filter(|(from, to)| from != to).map(|ends| (None, ends.into()));
        for (name, [from, to]) in self.dimensions.all().iter().map(|&(name, ends)| (Some(name), ends)).chain(ruler) {
            if let Some((start, end)) = self.part_on_screen(from, to) {
                let (length, bounds) = (from.distance(to), scene.bounds());
                let is_noise = !bounds.is_empty() && length < bounds.half_size().length() * NOISE;
                shown.try_push(ShownDimension { name, length, is_noise, ends: [to_css(start), to_css(end)] })?;
            }
        }
        if let Some(path) = self.ruler_path()
            && let Some(middle) = self.controller.view().sees(middle_of(path))
        {
            let ends = [to_css(middle.truncate()); 2];
            shown.try_push(ShownDimension { name: None, length: path.length, is_noise: false, ends })?;
        }
        Ok(shown)
    }

    fn sketch_dimension(&self, sketch: &mut Sketch, ends: [DVec3; 2], dots: usize) -> Result<()> {
        let (view, color) = (self.controller.view(), self.options.marker_color);
        if let Some((from, to)) = self.part_on_screen(ends[0], ends[1]) {
            sketch.line(from, to, 2.0, color)?;
        }
        // An end may float outside the near and far planes, which follow the model.
        let mut ahead = ends[..dots].iter().filter(|&&end| view.homogeneous_window(end).w > 0.0);
        ahead.try_for_each(|&end| sketch.dot(view.project(end).truncate(), 3.5, color))
    }

    /// In short pieces, of which those behind the model are dots.
    fn sketch_path(&self, scene: &Scene, sketch: &mut Sketch, path: &Path) -> Result<()> {
        let (view, color, mut since_dot) = (self.controller.view(), self.options.marker_color, 0.0);
        let stride = PATH_PIECE * sketch.density;
        for pair in path.points.windows(2) {
            let Some((from, to)) = self.part_on_screen(pair[0], pair[1]) else { continue };
            let whole = view.project(pair[0]).truncate().distance(view.project(pair[1]).truncate());
            let pieces = (whole.max(from.distance(to)) / stride).ceil().clamp(1.0, 256.0);
            for piece in 0..pieces as u32 {
                let at = |share: f64| pair[0].lerp(pair[1], (f64::from(piece) + share) / pieces);
                let Some((from, to)) = self.part_on_screen(at(0.0), at(1.0)) else { continue };
                since_dot += from.distance(to);
                if self.locate(scene, at(0.5)).1 {
                    sketch.line(from, to, 2.0, color)?;
                } else if since_dot > stride * 0.9 {
                    since_dot = 0.0;
                    sketch.dot(to, 0.6, color)?;
                }
            }
        }
        Ok(())
    }

    fn sketch_ruler(&self, scene: &Scene, sketch: &mut Sketch) -> Result<()> {
        let view = self.controller.view();
        self.ruler_path().map_or(Ok(()), |path| self.sketch_path(scene, sketch, path))?;
        match self.ruler_line() {
            Some(ends) => self.sketch_dimension(sketch, ends.into(), self.ruler.len())?,
            None => self.ruler.iter().try_for_each(|end| self.sketch_dimension(sketch, [end.point; 2], 1))?,
        }
        let Some(snap) = self.hover.and_then(|hit| hit.snap) else { return Ok(()) };
        let at = view.project(snap.point).truncate();
        if snap.kind == SnapKind::Midpoint {
            let triangle =
                [(-7.0, -4.0), (7.0, -4.0), (0.0, 8.0)].map(|corner| at + DVec2::from(corner) * sketch.density);
            return Segment::around(&triangle).try_for_each(|edge| sketch.line(edge.from, edge.to, 1.5, SNAP_INK));
        }
        sketch.ring(at, 6.0, SNAP_INK)?;
        for arm in [DVec2::X, DVec2::Y].into_iter().filter(|_| snap.kind == SnapKind::Centre) {
            let arm = arm * 10.0 * sketch.density;
            sketch.line(at - arm, at + arm, 1.5, SNAP_INK)?;
        }
        if snap.kind == SnapKind::Vertex { sketch.dot(at, 2.5, SNAP_INK) } else { Ok(()) }
    }

    /// Cuts a line to the view, since an end behind the eye has no place on screen.
    fn part_on_screen(&self, from: DVec3, to: DVec3) -> Option<(DVec2, DVec2)> {
        let (view, size) = (self.controller.view(), self.controller.size().buffer);
        let [from, to] = [from, to].map(|point| view.homogeneous_window(point)).map(|it| DVec3::new(it.x, it.y, it.w));
        let sides = [DVec3::X, DVec3::Y, DVec3::new(-1.0, 0.0, size.x), DVec3::new(0.0, -1.0, size.y)];
        let (from, to) = clip_line(from, to, &sides.map(|normal| Plane { normal, offset: 0.0 }))?;
        Some((from.truncate() / from.z, to.truncate() / to.z))
    }
}

/// Halfway along.
fn middle_of(path: &Path) -> DVec3 {
    let mut left = path.length / 2.0;
    for pair in path.points.windows(2) {
        let length = pair[0].distance(pair[1]);
        if length > left {
            return pair[0].lerp(pair[1], left / length);
        }
        left -= length;
    }
    path.points[0]
}
