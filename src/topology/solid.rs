//! Which shells of some meshes enclose a volume. A solid with a small flaw is still a solid to its owner.
//!
//! Shells that meet along cracks count as one, also in different meshes. They are solid if the holes that are left
//! are small beside their surface, so a bowl or a sheet is not. Nor is a tube that is open at both ends, however long.

use std::cell::RefCell;

use glam::{DVec3, Vec3};

use super::loose_ends::pair_ends;
use super::{Crack, SeamSearch, Topology, UnionFind};
use crate::bvh::Tree;
use crate::error::Result;
use crate::geom::Plane;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;
use crate::work::Budget;

/// A crack in a solid is at most this share of its size, and of the length of the border beside it. It is wide where
/// the two sides of a curved edge were meshed apart.
const CRACK: (f64, f64) = (0.005, 0.25);
/// The holes of a solid are at most this share of its area.
const MOST_HOLES: f64 = 0.03;
/// At a tube's end the surface leaves the rim in one direction, to this share; round a flaw it spreads out.
const LEAST_ALIGNMENT: f64 = 0.75;
/// That end is as wide as the body is thick: at least this many times the square of its volume over its area. A round
/// tube has 4π, and a ball with the largest hole that it may have 3.4.
const LEAST_END: f64 = 4.0;

/// One of the meshes that may make a solid together.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub mesh: &'a Mesh,
    pub tree: &'a Tree,
    pub topology: &'a Topology,
    /// From its stored coordinates to those that all share.
    pub shift: DVec3,
}

/// A piece of the outline of a cut. It runs as its triangle is wound.
#[derive(Clone, Copy)]
pub struct CutLine {
    pub ends: [DVec3; 2],
    /// The member whose cap it bounds.
    pub owner: usize,
}

pub struct Solid {
    /// Where each member's shells begin in `owners`.
    first_shells: Vec<u32>,
    /// For each shell that is part of a solid, the member that has that solid's largest shell.
    owners: Vec<Option<u32>>,
    /// The triangles are not wound alike, so inside is where the winding number is odd. Otherwise it is where that is
    /// not zero, which also fills shells that overlap.
    pub is_even_odd: bool,
    /// Whether a cut's outline may have gaps.
    pub(super) has_flaws: bool,
    /// The lines that close them, for the plane that was last asked for.
    pub(super) bridges: RefCell<(Plane, Vec<CutLine>)>,
}

/// Of a shell, or of those that meet along cracks.
#[derive(Clone, Copy)]
struct Tally {
    area: f64,
    /// Roughly, since a shell may be open.
    volume: f64,
    holes: f64,
    largest: f64,
    owner: u32,
}

#[derive(Default)]
pub struct SolidBuild {
    first_shells: Vec<u32>,
    tallies: Vec<Tally>,
    groups: UnionFind,
    search: SeamSearch,
    borders: Vec<Border>,
    searched: usize,
}

#[derive(Clone, Copy)]
struct Border {
    shell: u32,
    /// Square to it and into its triangle, and as long as it is.
    inward: Vec3,
    /// Another runs along its middle part.
    is_met: bool,
    is_opposed: bool,
}

impl SolidBuild {
    pub fn step(&mut self, members: &[Member], budget: &mut Budget) -> Result<Option<Solid>> {
        if self.first_shells.is_empty() {
            self.begin(members)?;
        }
        let Self { groups, search, borders, searched, .. } = self;
        while let Some(batch) = budget.next_batch(*searched, borders.len(), 2 * SeamSearch::PRICE) {
            *searched = batch.end;
            for own in batch {
                search.along(own, &mut |other, _| {
                    groups.join(borders[own].shell, borders[other].shell);
                    for (a, b) in [(own, other), (other, own)] {
                        if let Some(seam) = search.crack.seam(search.segment(a), search.segment(b)) {
                            borders[a].is_met |= seam.shares[0] < 0.6 && seam.shares[1] > 0.4;
                            borders[a].is_opposed |= seam.is_opposed;
                        }
                    }
                    Ok(())
                })?;
            }
        }
        (*searched == borders.len()).then(|| self.finish(members)).transpose()
    }

    fn begin(&mut self, members: &[Member]) -> Result<()> {
        let (mut segments, mut crack) = (Vec::new(), Crack { widest: 0.0, share: CRACK.1 });
        for (owner, &Member { mesh, topology, shift, .. }) in (0..).zip(members) {
            let first = self.tallies.len() as u32;
            self.first_shells.try_push(first)?;
            for shell in &topology.shells {
                let (area, volume) = (shell.area, shell.volume.abs() / 6.0);
                self.tallies.try_push(Tally { area, volume, holes: 0.0, largest: area, owner })?;
            }
            for border in &topology.borders {
                let shell = first + topology.shell(border.triangle());
                segments.try_push(border.ends(mesh).map(|end| (end + shift).as_vec3()))?;
                let [from, to, far] = border.corners(mesh);
                let inward = ((far - from).reject_from(to - from).normalize_or_zero() * from.distance(to)).as_vec3();
                self.borders.try_push(Border { shell, inward, is_met: false, is_opposed: false })?;
            }
            crack.widest = crack.widest.max(topology.size() * CRACK.0);
        }
        (self.groups, self.search) = (UnionFind::new(self.tallies.len())?, SeamSearch::new(segments, crack)?);
        Ok(())
    }

    fn finish(&mut self, members: &[Member]) -> Result<Solid> {
        let Self { tallies, groups, search, borders, .. } = self;
        groups.flatten();
        for (shell, &group) in groups.0.iter().enumerate().filter(|&(shell, &group)| shell != group as usize) {
            let (own, all) = (tallies[shell], &mut tallies[group as usize]);
            *all = Tally {
                area: all.area + own.area,
                volume: all.volume + own.volume,
                ..if own.largest > all.largest { own } else { *all }
            };
        }
        let group_of = |border: usize| groups.0[borders[border].shell as usize] as usize;
        let mut open = memory::collected(order::ranked(borders.len(), &|at| group_of(at) as u64)?)?;
        open.retain(|&at| !borders[at].is_met);
        for rim in open.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
            let segments = memory::collected(rim.iter().map(|&border| search.segment(border)))?;
            let holes = holes_within(segments.as_flattened(), &|segment| borders[rim[segment]].inward.as_dvec3())?;
            let tally = &mut tallies[group_of(rim[0])];
            let least_end = LEAST_END * (tally.volume / tally.area).powi(2);
            let is_end = |hole: &&Hole| hole.area > least_end && hole.inward.length() > hole.rim * LEAST_ALIGNMENT;
            let is_tube = holes.iter().filter(is_end).count() >= 2;
            tally.holes = if is_tube { f64::INFINITY } else { holes.iter().map(|hole| hole.area).sum() };
        }

        let tallies = groups.0.iter().map(|&group| tallies[group as usize]);
        let owners = memory::collected(tallies.map(|it| (it.holes < it.area * MOST_HOLES).then_some(it.owner)))?;
        let mut is_even_odd =
            borders.iter().any(|it| it.is_met && !it.is_opposed && owners[it.shell as usize].is_some());
        let mut has_flaws = false;
        for (shell, owner) in members.iter().flat_map(|member| &member.topology.shells).zip(&owners) {
            is_even_odd |= shell.changes_winding && owner.is_some();
            has_flaws |= shell.has_flaws && owner.is_some();
        }
        let first_shells = std::mem::take(&mut self.first_shells);
        Ok(Solid { first_shells, owners, is_even_odd, has_flaws, bridges: RefCell::default() })
    }
}

impl Solid {
    /// The member whose cap a triangle bounds, if it is part of a solid.
    pub fn owner_of(&self, members: &[Member], member: usize, triangle: u32) -> Option<usize> {
        let shell = self.first_shells[member] + members[member].topology.shell(triangle);
        self.owners[shell as usize].map(|owner| owner as usize)
    }

    pub fn is_inside(&self, winding: i32) -> bool {
        if self.is_even_odd { winding % 2 != 0 } else { winding != 0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Hole {
    /// As a cone from its middle, which winding cannot affect.
    area: f64,
    /// The length of its borders, and the sum of their `inward`.
    rim: f64,
    inward: DVec3,
    /// The sum of their ends, and the count of those.
    ends: (DVec3, f64),
}

/// The loops that some segments make, each in the place of its first segment. The other places are empty.
fn holes_within(ends: &[DVec3], inward_of: &dyn Fn(usize) -> DVec3) -> Result<Vec<Hole>> {
    let (pairs, mut loops) = (pair_ends(ends, false)?, UnionFind::new(ends.len() / 2)?);
    pairs.iter().for_each(|&[a, b]| _ = loops.join(a as u32 / 2, b as u32 / 2));
    loops.flatten();
    let mut holes = memory::filled(Hole::default(), loops.0.len())?;
    for (segment, &[from, to]) in ends.as_chunks().0.iter().enumerate() {
        let hole = &mut holes[loops.0[segment] as usize];
        hole.ends = (hole.ends.0 + from + to, hole.ends.1 + 2.0);
        (hole.rim, hole.inward) = (hole.rim + from.distance(to), hole.inward + inward_of(segment));
    }
    for [a, b] in (0..ends.len() / 2).map(|segment| [2 * segment, 2 * segment + 1]).chain(pairs) {
        let hole = &mut holes[loops.0[a / 2] as usize];
        let middle = hole.ends.0 / hole.ends.1;
        hole.area += (ends[a] - middle).cross(ends[b] - middle).length() / 2.0;
    }
    Ok(holes)
}
