//! Ear clipping (Meisters 1975) of an anticlockwise outline, which may touch itself, in quadratic time.

use glam::DVec2;

use crate::error::Result;
use crate::memory;

#[derive(Clone, Copy)]
struct Corner {
    point: DVec2,
    previous: usize,
    next: usize,
    /// Found not to be an ear, which only the loss of a neighbour can change.
    is_blocked: bool,
}

/// Twice the signed area: positive for a left turn.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// Sides that only touch or overlap, as the bridge to a hole does, do not count.
pub fn crosses_itself(outline: &[DVec2]) -> bool {
    let mut a = outline[outline.len() - 1];
    for (corner, &b) in outline.iter().enumerate() {
        if crosses_any(a, b, &outline[corner + 1..]) {
            return true;
        }
        a = b;
    }
    false
}

#[inline(never)]
fn crosses_any(a: DVec2, b: DVec2, chain: &[DVec2]) -> bool {
    chain.windows(2).any(|side| {
        let (c, d) = (side[0], side[1]);
        turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
    })
}

/// Fills `triangles`, which are two fewer than the corners, with their numbers, by going round from the second corner and
/// cutting off each ear that it meets.
pub fn clip(outline: &[DVec2], triangles: &mut [[usize; 3]]) -> Result<()> {
    let count = outline.len();
    let mut ring = memory::with_capacity(count)?;
    for (at, &point) in outline.iter().enumerate() {
        ring.push(Corner { point, previous: (at + count - 1) % count, next: (at + 1) % count, is_blocked: false });
    }
    let mut start = 1;
    for triangle in triangles {
        let ear = next_ear(&mut ring, start);
        let Corner { previous, next, .. } = ring[ear];
        *triangle = [previous, ear, next];
        (ring[previous].next, ring[previous].is_blocked) = (next, false);
        (ring[next].previous, ring[next].is_blocked) = (previous, false);
        start = next;
    }
    Ok(())
}

/// Where rounding or overlap leaves no ear, the corner with the least area does the least harm.
#[inline(never)]
fn next_ear(ring: &mut [Corner], start: usize) -> usize {
    let (mut flattest, mut least_area) = (start, f64::INFINITY);
    let mut at = start;
    loop {
        let corner = ring[at];
        if !corner.is_blocked && is_ear(ring, &corner) {
            return at;
        }
        ring[at].is_blocked = true;
        let area = turn(ring[corner.previous].point, corner.point, ring[corner.next].point).abs();
        if area < least_area {
            (flattest, least_area) = (at, area);
        }
        at = corner.next;
        if at == start {
            return flattest;
        }
    }
}

#[inline(never)]
fn is_ear(ring: &[Corner], corner: &Corner) -> bool {
    let (a, b, c) = (ring[corner.previous].point, corner.point, ring[corner.next].point);
    let area = turn(a, b, c);
    if area <= 0.0 {
        // A repeated point or a spike without width can go at once.
        return area == 0.0 && (b - a).dot(c - b) <= 0.0;
    }
    let mut at = ring[corner.next].next;
    while at != corner.previous {
        let point = ring[at].point;
        let is_inside = turn(c, a, point) >= 0.0 && turn(a, b, point) >= 0.0 && turn(b, c, point) >= 0.0;
        if is_inside && point != a && point != b && point != c {
            return false;
        }
        at = ring[at].next;
    }
    true
}
