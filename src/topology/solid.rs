//! Which shells of some meshes enclose a volume. A solid with a small flaw is still a solid to its owner.
//!
//! Shells that meet along cracks count as one, also in different meshes. They are solid if the holes that are left
//! are small beside their surface, so a bowl or a sheet is not.

use std::cell::RefCell;

use glam::DVec3;

use super::loose_ends::pair_ends;
use super::{Crack, SeamSearch, Topology, UnionFind};
use crate::bvh::Tree;
use crate::error::Result;
use crate::geom::Plane;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;

/// A crack in a solid is at most this share of its size, and of the length of the border beside it. It is wide where
/// the two sides of a curved edge were meshed apart.
const CRACK: (f64, f64) = (0.005, 0.25);
/// The holes of a solid are at most this share of its area.
const MOST_HOLES: f64 = 0.02;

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

#[derive(Default)]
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
    holes: f64,
    largest: f64,
    owner: u32,
}

impl Solid {
    pub fn new(members: &[Member]) -> Result<Self> {
        let (mut solid, mut tallies, mut borders, mut shell_of) = (Self::default(), Vec::new(), Vec::new(), Vec::new());
        let mut crack = Crack { widest: 0.0, share: CRACK.1 };
        for (owner, &Member { mesh, topology, shift, .. }) in (0..).zip(members) {
            let first = tallies.len() as u32;
            solid.first_shells.try_push(first)?;
            for &area in topology.shells.iter().map(|shell| &shell.area) {
                tallies.try_push(Tally { area, holes: 0.0, largest: area, owner })?;
            }
            for border in &topology.borders {
                borders.try_push(border.ends(mesh).map(|end| (end + shift).as_vec3()))?;
                shell_of.try_push(first + topology.shell(border.triangle()))?;
            }
            crack.widest = crack.widest.max(topology.size() * CRACK.0);
        }

        // For each border, whether another runs along its middle part, and whether one runs against it.
        let (mut groups, mut met) = (UnionFind::new(tallies.len())?, memory::filled([false; 2], borders.len())?);
        let search = SeamSearch::new(borders, crack)?;
        for own in 0..met.len() {
            search.along(own, &mut |other, _| {
                groups.join(shell_of[own], shell_of[other]);
                for (a, b) in [(own, other), (other, own)] {
                    if let Some(seam) = crack.seam(search.segment(a), search.segment(b)) {
                        met[a][0] |= seam.shares[0] < 0.6 && seam.shares[1] > 0.4;
                        met[a][1] |= seam.is_opposed;
                    }
                }
                Ok(())
            })?;
        }
        groups.flatten();
        for (shell, &group) in groups.0.iter().enumerate().filter(|&(shell, &group)| shell != group as usize) {
            let (own, all) = (tallies[shell], &mut tallies[group as usize]);
            *all = Tally { area: all.area + own.area, ..if own.largest > all.largest { own } else { *all } };
        }

        let group_of = |border: usize| groups.0[shell_of[border] as usize] as usize;
        let mut open = memory::with_capacity(met.len())?;
        open.extend(order::ranked(met.len(), &|at| group_of(at) as u64)?.filter(|&at| !met[at][0]));
        for rim in open.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
            let segments = memory::collected(rim.iter().map(|&border| search.segment(border)))?;
            tallies[group_of(rim[0])].holes = area_within(segments.as_flattened())?;
        }

        let owner_of = |&group: &u32| {
            let Tally { area, holes, owner, .. } = tallies[group as usize];
            (holes < area * MOST_HOLES).then_some(owner)
        };
        solid.owners = memory::collected(groups.0.iter().map(owner_of))?;
        let shells = members.iter().flat_map(|member| &member.topology.shells);
        for (shell, _) in shells.zip(&solid.owners).filter(|(_, owner)| owner.is_some()) {
            solid.is_even_odd |= shell.changes_winding;
            solid.has_flaws |= shell.has_flaws;
        }
        let mut met = met.iter().zip(&shell_of);
        solid.is_even_odd |= met.any(|(&met, &shell)| met == [true, false] && solid.owners[shell as usize].is_some());
        Ok(solid)
    }

    /// The member whose cap a triangle bounds, if it is part of a solid.
    pub fn owner_of(&self, members: &[Member], member: usize, triangle: u32) -> Option<usize> {
        let shell = self.first_shells[member] + members[member].topology.shell(triangle);
        self.owners[shell as usize].map(|owner| owner as usize)
    }

    pub fn is_inside(&self, winding: i32) -> bool {
        if self.is_even_odd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// Of the loops that some segments make, each as a cone from its middle, which winding cannot affect.
fn area_within(ends: &[DVec3]) -> Result<f64> {
    let (pairs, mut loops) = (pair_ends(ends, false)?, UnionFind::new(ends.len() / 2)?);
    pairs.iter().for_each(|&[a, b]| _ = loops.join(a as u32 / 2, b as u32 / 2));
    loops.flatten();
    let mut sums = memory::filled((DVec3::ZERO, 0.0), loops.0.len())?;
    for (at, end) in ends.iter().enumerate() {
        let (sum, count) = &mut sums[loops.0[at / 2] as usize];
        (*sum, *count) = (*sum + end, *count + 1.0);
    }
    let sides = (0..ends.len() / 2).map(|segment| [2 * segment, 2 * segment + 1]).chain(pairs);
    Ok(sides.fold(0.0, |area, [a, b]| {
        let (sum, count) = sums[loops.0[a / 2] as usize];
        area + (ends[a] - sum / count).cross(ends[b] - sum / count).length() / 2.0
    }))
}
