//! Follows a finished search back from its goal.

use glam::DVec3;

use super::search::{START, Search};
use super::surface::SurfacePoint;
use crate::topology::HalfEdge;

pub struct Trace<'a> {
    search: &'a Search<'a>,
    place: DVec3,
    /// The arrival that leads to `place`.
    number: u32,
}

impl<'a> Trace<'a> {
    pub fn new(search: &'a Search<'a>) -> Self {
        Self { search, place: search.goal, number: search.best.1 }
    }

    /// The length of the way to `place` through an arrival, and where it passes that.
    #[inline(never)]
    fn through(&self, number: u32) -> (f64, SurfacePoint) {
        let Search { surface, front, start, .. } = self.search;
        if number == START {
            return (surface.place(start).distance(self.place), *start);
        }
        let arrival = &front.arrivals[number];
        let frame = surface.frame(arrival.edge());
        let (length, at) = arrival.window.reach(frame.flatten(self.place));
        (length, SurfacePoint::along(arrival.edge(), at / frame.length))
    }

    /// The next point before the start, and how many arrivals were looked at. Each step goes to an earlier turn.
    pub fn step(&mut self) -> Option<(SurfacePoint, usize)> {
        if self.number == START {
            return None;
        }
        let (front, point, mut looks) = (&self.search.front, self.through(self.number).1, 1);
        let arrival = &front.arrivals[self.number];
        self.place = self.search.surface.place(&point);
        let mut best = (self.through(arrival.parent).0, arrival.parent);
        for edge in HalfEdge::of(arrival.behind) {
            let mut number = front.heads.get(edge.0);
            while number != 0 {
                let other = &front.arrivals[number];
                let length = self.through(number).0;
                if (1..arrival.turn).contains(&other.turn) && length < best.0 {
                    best = (length, number);
                }
                (number, looks) = (other.next, looks + 1);
            }
        }
        self.number = best.1;
        Some((point, looks))
    }
}
