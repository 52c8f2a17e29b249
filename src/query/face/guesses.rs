//! The curved surfaces that a triangle may lie on, going by the vertices round it.
//!
//! Those may belong to several faces, so a guess is made from as few as will do: three in even steps along a circle
//! give an axis, and a side may be a cylinder's ruling. It is then fitted to all the others that it comes near.

use glam::{DVec2, DVec3};

use super::fit::Fit;
use super::surface::{FaceKind, Surface};
use super::tessellation::{Facet, SMOOTH, Tessellation, distinct_corners};
use crate::error::Result;
use crate::geom::area_vector;

/// Enough to reach four rings of vertices from a face's rim.
const SURROUNDINGS: usize = 48;
/// A cylinder that is cut askew shows neither circles nor rulings, and is fitted to this many triangles in a row.
const STRIP: usize = 7;
/// Steps along a circle differ by no more than this share.
const EVEN: f64 = 0.03;
/// How many of the nearest vertices are tried as the third point of a circle.
const THIRD_POINTS: usize = 3;
/// A first guess is near a vertex within this many times the tolerance, or within this share of a facet's width.
const NEAR: (f64, f64) = (30.0, 0.01);

pub struct Guess {
    pub surface: Surface,
    /// The vertices that it comes near.
    pub points: Vec<DVec3>,
}

pub struct Guesser<'a> {
    mesh: &'a Tessellation<'a>,
    facets: Vec<(u32, Facet)>,
    /// The nearest first, and so the seed's own before all.
    points: Vec<DVec3>,
    /// Of the seed.
    width: f64,
    pub guesses: Vec<Guess>,
}

impl<'a> Guesser<'a> {
    pub fn new(mesh: &'a Tessellation<'a>, seed: u32) -> Result<Self> {
        let facets = mesh.surroundings(seed, SURROUNDINGS)?;
        let points = distinct_corners(&mut facets.iter().map(|facet| facet.1), usize::MAX, mesh.precision.noise);
        let own = facets[0].1;
        let width = 2.0 * own.area / (0..3).map(|side| own.run(side).length()).fold(0.0, f64::max);
        let mut guesser = Self { mesh, facets, points, width, guesses: Vec::new() };
        if guesser.points.len() >= 7 {
            for corner in 0..3 {
                guesser.along_circles(own.corners[corner]);
                guesser.with_ruling(own.run(corner as u32).normalize());
                guesser.sphere_through(guesser.points[3 + corner]);
            }
            guesser.along_strip()?;
        }
        Ok(guesser)
    }

    fn along_circles(&mut self, middle: DVec3) {
        let noise = self.mesh.precision.noise;
        let has_middle =
            |facet: &Facet| facet.corners.iter().any(|corner| corner.distance_squared(middle) <= noise * noise);
        let ends = distinct_corners(&mut self.facets.iter().map(|facet| facet.1).filter(has_middle), usize::MAX, noise);
        for (index, &before) in ends.iter().enumerate() {
            for &after in &ends[..index] {
                let (first, second) = (middle - before, after - middle);
                let (squared, other) = (first.length_squared(), second.length_squared());
                if first.dot(second) > SMOOTH * (1.0 - EVEN) * squared
                    && (squared - other).abs() <= 2.0 * EVEN * squared
                {
                    let (centre, axis) = circle_through([before, middle, after]);
                    if first.cross(second).length_squared() > noise * noise * squared {
                        self.about_axis(centre, axis);
                    }
                }
            }
        }
    }

    /// A cylinder, a cone, and tori.
    pub fn about_axis(&mut self, centre: DVec3, axis: DVec3) {
        let frame = Surface::plane(centre, axis);
        let Some((from, to, thirds)) = self.profile(&|point| frame.meridian(point).0) else { return };
        let normal = (to - from).perp().normalize() * (from.y - to.y).signum();
        let line = Surface { centre: centre + axis * from.y, radius: from.x, ..frame };
        self.offer(Surface { kind: FaceKind::Cylinder, profile: DVec2::X, ..line });
        let middle = from.midpoint(to);
        self.offer(Surface {
            kind: FaceKind::Cone,
            centre: centre + axis * middle.y,
            radius: middle.x,
            profile: normal,
            axis,
        });
        for third in thirds {
            let tube = circle_through([from, to, third].map(|point| point.extend(0.0))).0.truncate();
            let (centre, radius, profile) = (centre + axis * tube.y, tube.distance(from), DVec2::X * tube.x);
            self.offer(Surface { kind: FaceKind::Torus, centre, axis, radius, profile });
        }
    }

    fn with_ruling(&mut self, axis: DVec3) {
        let (origin, [u, v]) = (self.points[0], Surface::plane(DVec3::ZERO, axis).cross_axes());
        let flatten = |point: DVec3| DVec2::new(u.dot(point - origin), v.dot(point - origin));
        let Some((from, to, thirds)) = self.profile(&flatten) else { return };
        for third in thirds {
            let centre = circle_through([from, to, third].map(|point| point.extend(0.0))).0.truncate();
            self.offer(cylinder(origin + u * centre.x + v * centre.y, axis, centre.distance(from)));
        }
    }

    /// In a projection: the seed's two corners that lie farthest apart, and the next few points that are neither.
    fn profile(&self, project: &dyn Fn(DVec3) -> DVec2) -> Option<(DVec2, DVec2, Vec<DVec2>)> {
        let [a, b, c] = self.facets[0].1.corners.map(project);
        let (from, to) = [(b, c), (c, a)].into_iter().fold((a, b), |longest, pair| {
            if pair.0.distance_squared(pair.1) > longest.0.distance_squared(longest.1) { pair } else { longest }
        });
        let (mut known, least) = (vec![from, to], from.distance(to) * 0.1);
        for point in self.points.iter().map(|&point| project(point)) {
            if known.len() < 2 + THIRD_POINTS && known.iter().all(|other| other.distance(point) > least) {
                known.push(point);
            }
        }
        (least > 0.0).then(|| (from, to, known.split_off(2)))
    }

    fn sphere_through(&mut self, fourth: DVec3) {
        let corners = self.facets[0].1.corners;
        let (middle, axis) = circle_through(corners);
        let rise =
            (fourth.distance_squared(middle) - corners[0].distance_squared(middle)) / (2.0 * axis.dot(fourth - middle));
        let centre = middle + axis * rise;
        self.offer(Surface {
            kind: FaceKind::Sphere,
            centre,
            axis,
            radius: centre.distance(fourth),
            profile: DVec2::ZERO,
        });
    }

    /// Goes both ways across the longest sides, and fits each end of that strip and its middle.
    fn along_strip(&mut self) -> Result<()> {
        let mut strip = vec![self.facets[0]];
        for _ in 0..2 {
            for _ in 1..STRIP {
                let ((triangle, facet), mut longest) = (strip[strip.len() - 1], (0.0, None));
                let shortest = (0..3).map(|side| facet.run(side).length_squared()).fold(f64::INFINITY, f64::min);
                self.mesh.for_each_neighbour(triangle, &mut |side, other| {
                    let (length, next) = (facet.run(side).length_squared(), self.mesh.facet(other / 3));
                    let is_new = strip.iter().all(|known| known.0 != other / 3);
                    if length > longest.0 && length > shortest && is_new && facet.runs_into(side, &next, other) {
                        longest = (length, Some((other / 3, next)));
                    }
                    Ok(())
                })?;
                strip.extend(longest.1);
            }
            strip.reverse();
        }
        let spare = strip.len().saturating_sub(STRIP);
        for start in (0..=spare).step_by(spare.div_ceil(2).max(1)) {
            self.fit_strip(&strip[start..strip.len().min(start + STRIP)]);
        }
        Ok(())
    }

    fn fit_strip(&mut self, strip: &[(u32, Facet)]) -> Option<()> {
        let mut points =
            distinct_corners(&mut strip.iter().map(|facet| facet.1), usize::MAX, self.mesh.precision.noise);
        let (first, middle, last) = (strip[0].1, strip[strip.len() / 2].1, strip[strip.len() - 1].1);
        let axis = first.normal.cross(last.normal).try_normalize().filter(|_| points.len() >= 8)?;
        let level = |facet: Facet| facet.centroid() - axis * axis.dot(facet.centroid() - middle.centroid());
        let centre = circle_through([first, middle, last].map(level)).0;
        let start = cylinder(centre, axis, centre.distance(middle.centroid()));
        let surface = Fit::converge(start, &points, self.mesh.tolerance(&start))?.surface;
        let holds = |surface: &Surface| {
            points.iter().all(|&point| surface.foot(point).distance.abs() <= self.mesh.tolerance(surface))
        };
        let surface = if holds(&surface) {
            surface
        } else {
            Fit::converge(Surface { kind: FaceKind::Cone, ..surface }, &points, self.mesh.tolerance(&start))?.surface
        };
        if holds(&surface) {
            self.guesses.push(Guess { surface, points: std::mem::take(&mut points) });
        }
        Some(())
    }

    fn offer(&mut self, surface: Surface) {
        let tolerance = self.mesh.tolerance(&surface);
        let near = (self.mesh.precision.noise * NEAR.0).min(self.width * NEAR.1).max(tolerance) + tolerance;
        let is_near = |point: &DVec3| surface.foot(*point).distance.abs() <= near;
        if self.points[..3].iter().all(is_near) {
            let points: Vec<DVec3> = self.points.iter().copied().filter(is_near).collect();
            if points.len() >= surface.freedoms() + 2 {
                self.guesses.push(Guess { surface, points });
            }
        }
    }
}

fn cylinder(centre: DVec3, axis: DVec3, radius: f64) -> Surface {
    Surface { kind: FaceKind::Cylinder, centre, axis, radius, profile: DVec2::X }
}

/// Its centre and its axis. Not finite for points on a line.
#[inline(never)]
fn circle_through(points @ [a, b, c]: [DVec3; 3]) -> (DVec3, DVec3) {
    let normal = area_vector(&points);
    let offset = ((c - a) * a.distance_squared(b) - (b - a) * a.distance_squared(c)).cross(normal);
    (a + offset / (2.0 * normal.length_squared()), normal / normal.length())
}
