//! Finds the borders that run along each other without sharing their vertices, as at a T-junction or a crack.
//!
//! Of two segments that overlap, one has an end or its middle well within the other. So a tree holds those points, and
//! each segment goes through it as a ray. Points do not crowd as the boxes of long segments would.

use glam::{DVec3, Vec3};

use crate::bvh::{Items, RayWalk, Stack, Tree};
use crate::error::Result;
use crate::geom::{Aabb, ShearedRay};

/// A segment that has been covered this many times over lies among copies, and one more adds nothing.
const MOST_COVER: f64 = 24.0;
/// Beside a much longer segment, a crack may be this many times as wide as a short one allows by itself.
const SHORT_ALLOWANCE: f64 = 8.0;

/// How wide a crack may be.
#[derive(Clone, Copy, Default)]
pub struct Crack {
    pub widest: f64,
    /// Of the length of the segment beside it.
    pub share: f64,
}

/// Where one segment runs along another.
#[derive(Clone, Copy)]
pub struct Seam {
    /// The stretch, as ascending shares of the first.
    pub shares: [f64; 2],
    pub is_opposed: bool,
    pub width: f64,
}

impl Crack {
    pub fn beside(self, length: f64) -> f64 {
        self.widest.min(length * self.share)
    }

    pub fn seam(self, [from, to]: [DVec3; 2], [start, end]: [DVec3; 2]) -> Option<Seam> {
        let (run, squared) = (to - from, from.distance_squared(to));
        let (first, last) = ((start - from).dot(run) / squared, (end - from).dot(run) / squared);
        let (low, high) = if last < first { (last, first) } else { (first, last) };
        if !(low < 1.0 && high > 0.0) {
            return None;
        }
        let (shares, length, other) = ([low.max(0.0), high.min(1.0)], squared.sqrt(), start.distance(end));
        let (short, long) = if length < other { (length, other) } else { (other, length) };
        let gap = self.beside(long.min(short * SHORT_ALLOWANCE));
        let width_at = |share: f64| start.lerp(end, (share - first) / (last - first)).distance(from + run * share);
        let width = width_at(shares[0]).max(width_at(shares[1]));
        ((shares[1] - shares[0]) * length > (2.0 * gap).min(short / 4.0) && width <= gap).then_some(Seam {
            shares,
            is_opposed: last < first,
            width,
        })
    }
}

#[derive(Default)]
pub struct SeamSearch {
    segments: Vec<[Vec3; 2]>,
    pub crack: Crack,
    tree: Tree,
}

impl SeamSearch {
    /// What the search along one segment takes of a budget.
    pub const PRICE: usize = 150;

    pub fn new(segments: Vec<[Vec3; 2]>, crack: Crack) -> Result<Self> {
        let search = Self { segments, crack, tree: Tree::default() };
        Ok(Self { tree: Tree::build(&search)?, ..search })
    }

    pub fn segment(&self, index: usize) -> [DVec3; 2] {
        let [from, to] = self.segments[index];
        [from.as_dvec3(), to.as_dvec3()]
    }

    #[inline]
    fn point(&self, number: u32) -> DVec3 {
        let [from, to] = self.segments[number as usize / 3];
        from.lerp(to, (number % 3) as f32 / 2.0).as_dvec3()
    }

    /// Each pair that runs along each other comes up in the search of at least one of the two, and maybe several times.
    pub fn along(&self, index: usize, visit: &mut dyn FnMut(usize, Seam) -> Result<()>) -> Result<()> {
        let own @ [from, to] = self.segment(index);
        let (ray, mut stack, mut cover) = (ShearedRay::new(from, to - from), Stack::default(), 0.0);
        let (direction, reach) = ((to - from).normalize(), 2.0 * self.crack.widest);
        // Its ends are left out: any number of segments may meet there.
        let inset = (reach / from.distance(to)).min(0.25);
        let mut walk = RayWalk::new(&self.tree, &ray, ray.parameter_at(inset), &mut stack);
        while cover < MOST_COVER
            && let Some(leaf) = walk.next_leaf(ray.parameter_at(1.0 - inset))
        {
            for &point in &self.tree.order()[leaf.items()] {
                let (other, offset) = (point as usize / 3, self.point(point) - from);
                if other != index
                    && offset.cross(direction).length_squared() <= reach * reach
                    && let Some(seam) = self.crack.seam(own, self.segment(other))
                {
                    cover += seam.shares[1] - seam.shares[0];
                    visit(other, seam)?;
                }
            }
        }
        Ok(())
    }
}

/// The start, the middle and the end of each segment.
impl Items for SeamSearch {
    fn count(&self) -> usize {
        self.segments.len() * 3
    }

    fn boxes(&self, points: &[u32], boxes: &mut [Aabb]) {
        for (&point, bounds) in points.iter().zip(boxes) {
            let [from, to] = self.segments[point as usize / 3];
            let centre = self.point(point).as_vec3().extend(0.0);
            let reach = self.crack.beside(f64::from(from.distance(to)) * SHORT_ALLOWANCE) as f32;
            *bounds = Aabb { min: centre - reach, max: centre + reach };
        }
    }
}
