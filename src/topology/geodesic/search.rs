//! Spreads windows over the surface from one end of a path, until none can give a shorter way to the other.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::front::{Arrival, Front, THIN};
use super::pages::Pages;
use super::surface::{Frame, Surface, SurfacePoint};
use super::window::Window;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::topology::HalfEdge;

/// The arrival that is the path's start.
pub const START: u32 = 1;
/// A merge may change distances by these shares of the triangle crossed, and of the whole path. The first bounds how much
/// longer one route can be than another that it is preferred to: about 0.1% on a rough surface.
const MERGE_ERROR: (f64, f64) = (3e-3, 5e-5);
/// A window reaches a vertex that it misses by this share of its edge.
const NEAR_MISS: f64 = 1e-6;
/// A vertex whose angles exceed a full turn by less is flat.
const FLAT: f64 = 1e-9;
/// What it takes of a budget to cross a triangle, and to look at an arrival.
const PRICES: (usize, usize) = (60, 6);

/// A half-edge at a vertex, and whether it starts there.
type Spoke = (HalfEdge, bool);

pub struct Search<'a> {
    pub surface: Surface<'a>,
    pub front: Front,
    pub start: SurfacePoint,
    pub goal: DVec3,
    /// The length of the best path so far, and its last arrival.
    pub best: (f64, u32),
    /// 1 for each triangle that touches the goal.
    at_goal: Pages<u32>,
    /// The `nearness` of each corner. Corners, since a vertex may have several fans that do not meet.
    corners: Pages<u32>,
    /// The side opposite a vertex in each of its triangles, whether that runs the way round, and the angle there.
    fan: Vec<(HalfEdge, bool, f64)>,
    /// The triangles round the bend in hand that it has yet to shine on.
    unlit: (u32, Vec<SurfacePoint>),
}

/// Grows as the distance falls, and is 0 for none. It is even; 1 is added once the vertex has been a source.
fn nearness(distance: f64) -> u32 {
    !(distance as f32).to_bits() & !1
}

fn corner_of((edge, starts): Spoke) -> HalfEdge {
    if starts { edge } else { edge.next() }
}

impl<'a> Search<'a> {
    pub fn new(mut surface: Surface<'a>, start: SurfacePoint, end: SurfacePoint) -> Result<Self> {
        let (mut front, mut at_goal) = (Front::default(), Pages::default());
        for point in surface.touching(end)? {
            at_goal.set(point.triangle, 1)?;
        }
        front.push(&Arrival::default())?;
        let (goal, best) = (surface.place(&end), (f64::INFINITY, 0));
        let (corners, fan, unlit) = Default::default();
        Ok(Self { surface, front, start, goal, best, at_goal, corners, fan, unlit })
    }

    /// Returns what it cost, or None once the search is over.
    pub fn step(&mut self) -> Result<Option<usize>> {
        if let Some(point) = self.unlit.1.pop() {
            self.shine_from(&point)?;
        } else {
            let Some(number) = self.front.pop(self.best.0) else { return Ok(None) };
            let arrival = self.front.arrivals[number];
            if number == START {
                self.unlit = (START, self.surface.touching(self.start)?);
            } else if arrival.is_bend() {
                self.bend(number, &arrival)?;
            } else {
                self.cross(number, &arrival)?;
            }
        }
        Ok(Some(PRICES.0 + PRICES.1 * std::mem::take(&mut self.front.looks)))
    }

    fn try_goal(&mut self, triangle: u32, length: f64, number: u32) {
        if length < self.best.0 && self.at_goal.get(triangle) != 0 {
            self.best = (length, number);
        }
    }

    /// Returns whether the corner was farther.
    fn improve(&mut self, corner: HalfEdge, nearness: u32) -> Result<bool> {
        let is_nearer = nearness > self.corners.get(corner.0);
        if is_nearer {
            self.corners.set(corner.0, nearness)?;
        }
        Ok(is_nearer)
    }

    /// Takes a window across its triangle.
    fn cross(&mut self, number: u32, arrival: &Arrival) -> Result<()> {
        let (edge, window) = (arrival.edge(), &arrival.window);
        // No shortest path passes where the way by an end of the edge is shorter (Xin and Wang 2009).
        let frame = self.surface.frame(edge);
        let is_beaten = |corner: HalfEdge, at: f64, run: f64| {
            f64::from(f32::from_bits(!self.corners.get(corner.0))) + run < window.distance(at) * (1.0 - 1e-6)
        };
        if is_beaten(edge, window.to, window.to) || is_beaten(edge.next(), window.from, frame.length - window.from) {
            return Ok(());
        }
        let (apex, goal, miss) = (frame.flatten(frame.apex), frame.flatten(self.goal), frame.length * NEAR_MISS);
        self.try_goal(edge.triangle(), window.reach(goal).0, number);
        // Beyond a T-junction, the ends are new vertices.
        if self.surface.connectivity.plain_twin(edge).is_none() {
            self.touch_ends(edge, &frame, window, number)?;
        }
        let (split, source) = (window.crossing(apex), DVec2::new(window.source.x, -window.source.y));
        for (side, foot, near, far) in
            [(edge.previous(), 0.0, window.from, window.to), (edge.next(), frame.length, window.to, window.from)]
        {
            let is_left = side == edge.previous();
            let is_before_apex = |at: f64| if is_left { at < split } else { at > split };
            let reaches_apex = is_left && (window.clamp(split) - split).abs() <= miss;
            if !reaches_apex && !is_before_apex(near) {
                continue;
            }
            // Places on the side are measured from the edge to the apex, at first.
            let (run, offset) = (apex - DVec2::new(foot, 0.0), source - DVec2::new(foot, 0.0));
            let length = run.length();
            let hit = |at: f64| {
                let share = source.y * (at - foot) / ((at - source.x) * run.y + source.y * run.x);
                if is_before_apex(at) && share < 1.0 { share.abs() * length } else { length }
            };
            let source = DVec2::new(offset.dot(run), offset.perp_dot(run).abs()) / length;
            let onward = Window { from: hit(near), to: hit(far), source, base: window.base };
            let onward = if is_left { onward.measured_from(length, true) } else { onward };
            if reaches_apex {
                self.touch(side, 0.0, frame.apex, &onward, number)?;
            }
            let (start, end) =
                if is_left { (frame.apex, frame.start) } else { (frame.point(frame.length), frame.apex) };
            let frame = Frame::new(start, end, frame.point(frame.length - foot));
            self.leave(side, &frame, &onward, number)?;
        }
        Ok(())
    }

    /// Hands a window to the triangles beyond a side of the one that it has crossed.
    fn leave(&mut self, edge: HalfEdge, frame: &Frame, window: &Window, parent: u32) -> Result<()> {
        if window.to - window.from <= frame.length * THIN {
            return Ok(());
        }
        let (connectivity, least) = (self.surface.connectivity, window.reach(frame.flatten(self.goal)).0);
        if least >= self.best.0 {
            return Ok(());
        }
        let bound = least as f32;
        let tolerance = (MERGE_ERROR.0 * frame.length.min(frame.flatten(frame.apex).y)).min(MERGE_ERROR.1 * least);
        for other in connectivity.across(edge) {
            self.front.looks += 2;
            if connectivity.is_degenerate(other.triangle()) || !self.surface.shows(other.triangle()) {
                continue;
            }
            let is_opposed = connectivity.are_opposed(edge, other);
            let (origin, length) = if connectivity.plain_twin(edge).is_some() {
                (if is_opposed { frame.length } else { 0.0 }, frame.length)
            } else {
                let beyond = self.surface.frame(other);
                (frame.flatten(beyond.start).x, beyond.length)
            };
            let mut window = window.measured_from(origin, is_opposed);
            (window.from, window.to) = (window.from.max(0.0), window.to.min(length));
            let arrival = Arrival { window, edge: other.0, behind: edge.triangle(), parent, bound, next: 0, turn: 0 };
            self.front.insert(arrival, length, tolerance)?;
        }
        Ok(())
    }

    fn touch_ends(&mut self, edge: HalfEdge, frame: &Frame, window: &Window, parent: u32) -> Result<()> {
        for at in [0.0, frame.length] {
            if (window.clamp(at) - at).abs() <= frame.length * NEAR_MISS {
                self.touch(edge, at, frame.point(at), window, parent)?;
            }
        }
        Ok(())
    }

    /// Queues the vertex at one end of a half-edge, if this is the shortest way to it so far.
    fn touch(&mut self, edge: HalfEdge, at: f64, place: DVec3, window: &Window, parent: u32) -> Result<()> {
        let (corner, distance) = (corner_of((edge, at == 0.0)), window.distance(at));
        if self.improve(corner, nearness(distance))? {
            let (window, bound) = (Window { from: at, to: at, ..*window }, distance + place.distance(self.goal));
            let (behind, bound) = (edge.triangle(), bound as f32);
            self.front.push(&Arrival { window, edge: edge.0, behind, parent, bound, next: 0, turn: 0 })?;
        }
        Ok(())
    }

    /// Makes a vertex the source for what straight lines past it leave in shadow.
    fn bend(&mut self, number: u32, arrival: &Arrival) -> Result<()> {
        let window = &arrival.window;
        let (first, base) = ((arrival.edge(), window.from == 0.0), window.distance(window.from));
        if self.corners.get(corner_of(first).0) != nearness(base) {
            return Ok(());
        }
        let Some(total) = self.go_round(first, nearness(base) + 1)? else {
            self.unlit = (number, self.surface.touching(SurfacePoint::along(corner_of(first), 0.0))?);
            self.front.looks += self.unlit.1.len() * 8;
            return Ok(());
        };
        if total < TAU + FLAT {
            return Ok(());
        }
        // The shadow is what lies more than half a turn from the way back, both ways round.
        let back = window.source.y.atan2(if first.1 { window.source.x } else { window.from - window.source.x });
        let mut turned = -back;
        for index in 0..self.fan.len() {
            let (side, is_forwards, angle) = self.fan[index];
            let (low, high) = (PI - turned, total - PI - turned);
            turned += angle;
            if low < angle && high > 0.0 {
                let frame = self.surface.frame(side);
                let source = frame.flatten(frame.apex);
                let whole = Window { from: 0.0, to: frame.length, source, base };
                let mut lit = if is_forwards { whole } else { whole.measured_from(frame.length, true) };
                let hit = |turn: f64| {
                    let ray = DVec2::from_angle(turn).rotate(-lit.source);
                    lit.clamp(lit.source.x - lit.source.y * ray.x / ray.y)
                };
                (lit.from, lit.to) =
                    (if low > 0.0 { hit(low) } else { 0.0 }, if high < angle { hit(high) } else { lit.to });
                let lit = if is_forwards { lit } else { lit.measured_from(frame.length, true) };
                self.try_goal(side.triangle(), base + frame.apex.distance(self.goal), number);
                self.touch_ends(side, &frame, &lit, number)?;
                self.leave(side, &frame, &lit, number)?;
            }
        }
        Ok(())
    }

    /// Fills `fan`, and marks its corners. Returns the sum of their angles, if plain twins close it.
    fn go_round(&mut self, first: Spoke, nearness: u32) -> Result<Option<f64>> {
        let (connectivity, mut spoke, mut total) = (self.surface.connectivity, first, 0.0);
        self.fan.clear();
        loop {
            let corner = corner_of(spoke);
            let frame = self.surface.frame(corner);
            let apex = frame.flatten(frame.apex);
            let angle = apex.y.atan2(apex.x);
            total += angle;
            self.front.looks += 3;
            self.improve(corner, nearness)?;
            self.fan.try_push((corner.next(), spoke.1, angle))?;
            let edge = if spoke.1 { corner.previous() } else { corner };
            let Some(twin) = connectivity.plain_twin(edge).filter(|twin| self.surface.shows(twin.triangle())) else {
                return Ok(None);
            };
            spoke = (twin, spoke.1 == connectivity.are_opposed(edge, twin));
            if spoke.0.triangle() == first.0.triangle() {
                return Ok(Some(total));
            }
        }
    }

    /// Lights all of one triangle from the start, or from a vertex on a border or a seam.
    fn shine_from(&mut self, point: &SurfacePoint) -> Result<()> {
        let number = self.unlit.0;
        let bend = &self.front.arrivals[number].window;
        let (base, place) = (bend.distance(bend.from), self.surface.place(point));
        self.try_goal(point.triangle, base + place.distance(self.goal), number);
        if self.surface.connectivity.is_degenerate(point.triangle) {
            return Ok(());
        }
        for side in HalfEdge::of(point.triangle) {
            if !point.is_on(side) {
                if point.is_on(side.next()) && point.is_on(side.previous()) {
                    self.improve(side.previous(), nearness(base) + 1)?;
                }
                let frame = self.surface.frame(side);
                let window = Window { from: 0.0, to: frame.length, source: frame.flatten(place), base };
                self.touch_ends(side, &frame, &window, number)?;
                self.leave(side, &frame, &window, number)?;
            }
        }
        Ok(())
    }
}
