//! The curved surfaces that a facet may lie on, going by the vertices round it.
//!
//! Those may belong to several faces, so a guess is made from as few as will do: three in even steps along a circle
//! give an axis, and a hinge may be a cylinder's ruling. The others then vote.

use glam::{DVec2, DVec3};

use super::facets::{Facets, MOST_CORNERS};
use super::fit::Fit;
use super::surface::{FaceKind, Surface};
use super::tolerances::{COARSE, Tolerances};
use crate::geom::circle_through;

/// Enough to reach four rows of vertices from a face's rim.
const MOST_FACETS: usize = 28;
const MOST_POINTS: usize = 32;
/// Steps along a circle differ by no more than this share.
const EVEN: f64 = 0.03;
/// How many of the nearest vertices are tried as the third point of a torus's tube.
const THIRD_POINTS: usize = 3;
/// A guess is near a vertex within this many times the tolerance.
const NEAR: f64 = 3.0;
/// A surface that shows neither circles nor rulings is fitted to this many vertices.
const FITTED_POINTS: [u32; 2] = [13, 8];

/// A bit for each point.
type Points = u32;

#[derive(Clone, Copy)]
pub struct Guess {
    pub surface: Surface,
    near: Points,
    votes: u32,
}

pub struct Guesser<'a> {
    mesh: &'a Facets,
    tolerances: Tolerances,
    /// Or only cylinders and cones.
    any_kind: bool,
    /// Ring by ring, from the seed, each with its corners.
    facets: Vec<(u32, Points)>,
    vertices: Vec<u32>,
    points: Vec<DVec3>,
    axes: Vec<Surface>,
    guesses: Vec<Guess>,
    /// How many of `FITTED_POINTS` have been tried.
    fits: usize,
}

fn indices(mut points: Points) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = points.trailing_zeros() as usize;
        points &= points.wrapping_sub(1);
        (index < MOST_POINTS).then_some(index)
    })
}

impl<'a> Guesser<'a> {
    pub fn new(mesh: &'a Facets) -> Self {
        let (facets, vertices, points, axes, guesses) = Default::default();
        Self { mesh, tolerances: mesh.tolerances, any_kind: true, facets, vertices, points, axes, guesses, fits: 0 }
    }

    /// Makes the guesses that take no fitting. It looks only at facets that are free.
    pub fn look_round(&mut self, seed: u32, tolerances: &Tolerances, any_kind: bool, is_free: &dyn Fn(u32) -> bool) {
        (self.tolerances, self.any_kind, self.fits) = (*tolerances, any_kind, 0);
        self.gather(seed, is_free);
        self.axes.clear();
        self.guesses.clear();
        if self.points.len() < 7 {
            return;
        }
        for corner in indices(self.facets[0].1).take(4) {
            self.along_circles(corner);
        }
        for hinge in self.mesh.hinges.of(seed).iter().take(4).filter(|hinge| is_free(hinge.other)) {
            let (start, axis) = (self.mesh.point(hinge.ends[0]), self.mesh.run(hinge).normalize());
            let far = [seed, hinge.other].map(|facet| self.mesh.farthest_corner(facet, hinge).0);
            let [before, after] = far.map(|point| point - axis * axis.dot(point - start));
            let centre = circle_through([before, start, after]).0;
            self.offer(Surface::cylinder(centre, axis, centre.distance(start)));
            if self.any_kind {
                self.sphere_through(far[1]);
            }
        }
    }

    /// The best of those that are left, with the vertices that it comes near.
    pub fn take_best(&mut self) -> Option<(Surface, Vec<DVec3>)> {
        loop {
            while self.guesses.is_empty() {
                self.fit_nearest(*FITTED_POINTS.get(self.fits)?);
                self.fits += 1;
            }
            let best = *self.guesses.iter().min_by_key(|guess| (!guess.votes, guess.surface.kind))?;
            self.guesses.retain(|guess| guess.surface.kind != best.surface.kind || guess.near & !best.near != 0);
            if self.is_supported(&best) {
                return Some((best.surface, indices(best.near).map(|index| self.points[index]).collect()));
            }
        }
    }

    /// Whether three facets lie on it, and on a sphere or torus one with all its neighbours: two circles show neither.
    fn is_supported(&self, guess: &Guess) -> bool {
        let is_near = |corners: Points| (corners & guess.near).count_ones() >= corners.count_ones().min(4);
        let near = || self.facets.iter().filter(|facet| is_near(facet.1)).map(|facet| facet.0);
        let is_enclosed = |facet: u32| {
            !self.mesh.facet(facet).has_border
                && self.mesh.hinges.of(facet).iter().all(|hinge| near().any(|other| other == hinge.other))
        };
        near().nth(2).is_some() && (!guess.surface.is_doubly_curved() || near().any(is_enclosed))
    }

    fn gather(&mut self, seed: u32, is_free: &dyn Fn(u32) -> bool) {
        self.facets.clear();
        self.vertices.clear();
        self.points.clear();
        self.include(seed);
        let mut reached = 0;
        while let Some(&(facet, _)) = self.facets.get(reached) {
            for hinge in self.mesh.hinges.of(facet).iter().take(MOST_CORNERS * 2) {
                let is_new = self.facets.iter().all(|known| known.0 != hinge.other);
                if is_new && is_free(hinge.other) && !self.include(hinge.other) {
                    return;
                }
            }
            reached += 1;
        }
    }

    /// Returns whether there is room for more.
    fn include(&mut self, facet: u32) -> bool {
        let (mut corners, noise) = (0, self.tolerances.noise);
        for &vertex in self.mesh.corners.of(facet) {
            let point = self.mesh.point(vertex);
            let mut known = self.vertices.iter().rposition(|&known| known == vertex);
            // The two sides of a crack have a vertex each.
            if known.is_none() && self.tolerances.has_cracks {
                known = self.points.iter().position(|known| known.distance_squared(point) <= noise * noise * 4.0);
            }
            if known.is_none() {
                if self.points.len() == MOST_POINTS {
                    return false;
                }
                self.vertices.push(vertex);
                self.points.push(point);
            }
            corners |= 1 << known.unwrap_or(self.points.len() - 1);
        }
        self.facets.push((facet, corners));
        self.facets.len() < MOST_FACETS
    }

    fn along_circles(&mut self, corner: usize) {
        let (middle, noise) = (self.points[corner], self.tolerances.noise);
        let fan = self.facets.iter().filter(|facet| facet.1 >> corner & 1 == 1);
        let ends = fan.fold(0, |ends, facet| ends | facet.1) & !(1 << corner);
        for before in indices(ends) {
            let first = middle - self.points[before];
            let squared = first.length_squared();
            for after in indices(ends & ((1 << before) - 1)) {
                let second = self.points[after] - middle;
                if first.dot(second) > COARSE * squared
                    && (squared - second.length_squared()).abs() <= 2.0 * EVEN * squared
                    && first.cross(second).length_squared() > noise * noise * squared
                {
                    let (centre, axis) = circle_through([self.points[before], middle, self.points[after]]);
                    self.about_axis(centre, axis);
                }
            }
        }
    }

    /// A cylinder, a cone, and tori.
    fn about_axis(&mut self, centre: DVec3, axis: DVec3) {
        // The seed's other corners give the same axis again.
        let is_known = |known: &Surface| {
            known.axis.cross(axis).length_squared() < 1e-8 && known.meridian(centre).0.x < self.tolerances.noise
        };
        if self.axes.iter().any(is_known) {
            return;
        }
        self.axes.push(Surface::plane(centre, axis));
        let (frame, mut profile) = (Surface::plane(centre, axis), [DVec2::ZERO; MOST_POINTS]);
        for (slot, &point) in profile.iter_mut().zip(&self.points) {
            *slot = frame.meridian(point).0;
        }
        let (profile, own) = (&profile[..self.points.len()], self.facets[0].1.count_ones() as usize);
        let farthest = |from: DVec2| {
            let farther =
                |a: DVec2, &b: &DVec2| if b.distance_squared(from) > a.distance_squared(from) { b } else { a };
            profile[..own].iter().fold(from, farther)
        };
        let to = farthest(profile[0]);
        let from = farthest(to);
        let (middle, normal) = (from.midpoint(to), (to - from).perp().normalize() * (from.y - to.y).signum());
        let line =
            Surface { kind: FaceKind::Cone, centre: centre + axis * middle.y, radius: middle.x, profile: normal, axis };
        let is_cylinder = (from.x - to.x).abs() <= self.tolerances.of(&line);
        let line = if is_cylinder { Surface::cylinder(line.centre, axis, middle.x) } else { line };
        self.vote(line, &|index| line.profile.dot(profile[index] - middle));

        if !self.any_kind {
            return;
        }
        let (mut rows, mut count, least) = ([from; 3 + THIRD_POINTS], 2, from.distance_squared(to) * 0.01);
        rows[1] = to;
        for &point in profile {
            if count < rows.len() && rows[..count].iter().all(|row| row.distance_squared(point) > least) {
                (rows[count], count) = (point, count + 1);
            }
        }
        for (index, &third) in rows[..count].iter().enumerate().skip(2).take(THIRD_POINTS) {
            let tube = circle_through([from, to, third].map(|point| point.extend(0.0))).0.truncate();
            let (centre, radius) = (centre + axis * tube.y, tube.distance(from));
            let torus = Surface { kind: FaceKind::Torus, centre, axis, radius, profile: DVec2::X * tube.x };
            // Any three circles about an axis lie on a torus, so it takes a fourth.
            let near = self.tolerances.of(&torus) * NEAR;
            let is_bent = line.profile.dot(third - middle).abs() > near * 2.0;
            if is_bent && rows[index + 1..count].iter().any(|row| (row.distance(tube) - radius).abs() <= near) {
                self.vote(torus, &|index| profile[index].distance(tube) - radius);
            }
        }
    }

    fn sphere_through(&mut self, fourth: DVec3) {
        let (middle, axis) = circle_through([self.points[0], self.points[1], self.points[2]]);
        let power = fourth.distance_squared(middle) - self.points[0].distance_squared(middle);
        let centre = middle + axis * (power / (2.0 * axis.dot(fourth - middle)));
        let radius = centre.distance(fourth);
        self.offer(Surface { kind: FaceKind::Sphere, centre, axis, radius, profile: DVec2::ZERO });
    }

    /// Fits a cylinder, or else a cone, to the facets that are joined to the seed by the longest hinges.
    fn fit_nearest(&mut self, count: u32) -> Option<()> {
        let (mut taken, mut corners) = (1u32, self.facets[0].1);
        let (own, mut axis) = (self.mesh.facet(self.facets[0].0).normal(), DVec3::ZERO);
        while corners.count_ones() < count {
            let mut longest = (0.0, None);
            for hinge in indices(taken).flat_map(|slot| self.mesh.hinges.of(self.facets[slot].0)) {
                let length = self.mesh.run(hinge).length_squared();
                if length > longest.0 {
                    let slot = self.facets.iter().position(|facet| facet.0 == hinge.other);
                    longest = slot.filter(|slot| taken >> slot & 1 == 0).map_or(longest, |slot| (length, Some(slot)));
                }
            }
            let Some(slot) = longest.1 else { break };
            (taken, corners) = (taken | 1 << slot, corners | self.facets[slot].1);
            let facet = self.mesh.facet(self.facets[slot].0);
            let turn = own.cross(facet.normal()) * facet.area;
            axis += turn * axis.dot(turn).signum();
        }
        let points: Vec<DVec3> = indices(corners).map(|index| self.points[index]).collect();
        let axis = axis.try_normalize().filter(|_| points.len() >= 7)?;
        let (across, level) = (axis.cross(own), |point: DVec3| point - axis * axis.dot(point - points[0]));
        let nearest = |score: &dyn Fn(f64) -> f64| {
            let better = |a: DVec3, &b: &DVec3| if score(across.dot(b)) < score(across.dot(a)) { b } else { a };
            level(points.iter().fold(points[0], better))
        };
        let (first, last) = (nearest(&|at| at), nearest(&|at| -at));
        let middle = nearest(&|at| (at - across.dot(first.midpoint(last))).abs());
        let centre = circle_through([first, middle, last]).0;
        let mut surface = Surface::cylinder(centre, axis, centre.distance(middle));
        for kind in [FaceKind::Cylinder, FaceKind::Cone] {
            let fit = Fit::converge(Surface { kind, ..surface }, &points, &self.tolerances)?;
            surface = fit.surface;
            if fit.scatter <= self.tolerances.of(&surface) {
                self.offer(surface);
            }
            if fit.scatter <= self.tolerances.scatter || points.len() < surface.freedoms() * 2 {
                break;
            }
        }
        Some(())
    }

    fn offer(&mut self, surface: Surface) {
        let points = std::mem::take(&mut self.points);
        self.vote_among(points.len(), surface, &|index| surface.distance(points[index]));
        self.points = points;
    }

    fn vote(&mut self, surface: Surface, distance: &dyn Fn(usize) -> f64) {
        self.vote_among(self.points.len(), surface, distance);
    }

    /// A vertex that lies exactly on the surface has two votes.
    fn vote_among(&mut self, count: usize, surface: Surface, distance: &dyn Fn(usize) -> f64) {
        let (tolerances, own) = (&self.tolerances, self.facets[0].1.count_ones());
        let (reach, mut guess) = (tolerances.of(&surface) * NEAR, Guess { surface, near: 0, votes: 0 });
        for index in 0..count {
            if index == own as usize && guess.near.count_ones() < own.min(4) {
                return;
            }
            let miss = distance(index).abs();
            if miss <= reach {
                guess.near |= 1 << index;
                guess.votes += 1 + u32::from(miss <= tolerances.noise);
            }
        }
        if guess.near.count_ones() as usize >= (surface.freedoms() + 1).max(7) {
            self.guesses.push(guess);
        }
    }
}
