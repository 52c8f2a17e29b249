//! Gives each facet to at most one of the patches that hold it.

use super::evidence::Evidence;
use super::facets::Facets;
use super::patch::member;
use super::search::Found;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::task::Pace;

pub const UNCLAIMED: u32 = u32::MAX;
/// A few vertices at a face's edge stray this many times as far as the others. So does the first row of a tangent face,
/// so it holds only for facets that no other face wants.
const FAR_STRAY: f64 = 4.0;

/// For each facet, the index of its patch.
pub async fn claim(mesh: &Facets, found: &[Found], pace: &Pace) -> Result<Vec<u32>> {
    let mut owners = memory::filled(UNCLAIMED, mesh.count())?;
    let rank = |at: usize| {
        let Found { patch, evidence } = &found[at];
        !(u64::from(patch.is_exact) << 33 | u64::from(*evidence >= Evidence::Band) << 32 | patch.members.len() as u64)
    };
    let mut kept = Vec::new();
    for index in order::ranked(found.len(), &rank)? {
        let (members, surface) = (&found[index].patch.members, &found[index].patch.surface);
        // Of two surfaces that hold a facet, it goes to the later only if that holds it much better.
        let wins = |owner: u32, facet| {
            let miss = |surface| mesh.miss(surface, facet).max(mesh.tolerances.scatter * 2.0);
            let may_take = found[index].evidence >= Evidence::Band;
            found.get(owner as usize).is_none_or(|other| may_take && miss(surface) * 3.0 < miss(&other.patch.surface))
        };
        let mut free = 0;
        pace.repeat(&mut |next| {
            let Some(member) = members.get(next) else { return Ok(None) };
            free += usize::from(wins(owners[member.facet as usize], member.facet));
            Ok(Some(8))
        })
        .await?;
        if free * 2 <= members.len() {
            continue;
        }
        kept.try_push(index)?;
        pace.repeat(&mut |next| {
            let Some(member) = members.get(next) else { return Ok(None) };
            let owner = &mut owners[member.facet as usize];
            if wins(*owner, member.facet) {
                *owner = index as u32;
            }
            Ok(Some(2))
        })
        .await?;
    }

    for index in kept.into_iter().filter(|&index| found[index].evidence >= Evidence::Band) {
        let patch = &found[index].patch;
        let mut facets = memory::collected(patch.members.iter().map(|member| member.facet))?;
        pace.repeat(&mut |next| {
            let Some(&facet) = facets.get(next) else { return Ok(None) };
            for hinge in mesh.hinges.of(facet) {
                if owners[hinge.other as usize] == UNCLAIMED
                    && owners[facet as usize] == index as u32
                    && is_trimmed_from(mesh, &found[index], hinge.other)
                {
                    owners[hinge.other as usize] = index as u32;
                    facets.try_push(hinge.other)?;
                }
            }
            Ok(Some(4))
        })
        .await?;
    }
    Ok(owners)
}

/// Where a patch holds only part of a facet that it owns, gives each of the other triangles to a facet beside it whose
/// patch holds that triangle.
pub fn hand_over(mesh: &Facets, found: &[Found], owners: &[u32], index: usize, give: &mut dyn FnMut(u32, u32)) {
    let holds = |owner: u32, triangle: u32| {
        let surface = found.get(owner as usize).map(|found| &found.patch.surface);
        surface.is_some_and(|surface| surface.holds(&mesh.region.positions(triangle), mesh.tolerances.of(surface)))
    };
    let members = found[index].patch.members.iter();
    for member in members.filter(|member| member.is_partial && owners[member.facet as usize] == index as u32) {
        for &triangle in mesh.triangles.members.of(member.facet).iter().filter(|&&own| !holds(index as u32, own)) {
            let taker = mesh.hinges.of(member.facet).iter().find(|hinge| holds(owners[hinge.other as usize], triangle));
            taker.inspect(|hinge| give(triangle, hinge.other));
        }
    }
}

/// Whether a facet is on a patch's surface but for vertices that stray, or that a mesh boolean has put where it cut the
/// facet. Those lie on a sharp edge, and inside the surface by no more than a facet sags.
fn is_trimmed_from(mesh: &Facets, Found { patch, .. }: &Found, facet: u32) -> bool {
    let (surface, [round, along]) = (&patch.surface, patch.usual_spans);
    let tolerance = mesh.tolerances.of(surface);
    let is_usual =
        |spans: [f32; 2]| f64::from(spans[0]) <= round * 2.0 + 1e-2 && f64::from(spans[1]) <= along * 2.0 + 1e-2;
    let (normal, mut reach, mut strays) = (mesh.facet(facet).normal(), tolerance, 0);
    for &corner in mesh.corners.of(facet) {
        let foot = surface.foot(mesh.point(corner));
        let miss = foot.distance.abs();
        let sag = (foot.from_axis.max(surface.radius) * round * round + surface.radius * along * along) / 7.0;
        let is_cut = mesh.is_on_border[corner as usize]
            && miss <= sag
            && (foot.distance < 0.0 || along > 0.0)
            && normal.cross(foot.normal).length() <= (round + along) * 0.6;
        if !is_cut && miss > tolerance {
            strays += 1;
            if miss > (tolerance * FAR_STRAY).min(sag / 2.0) || strays > 1 || !mesh.is_on_border[corner as usize] {
                return false;
            }
        }
        reach = reach.max(miss);
    }
    member(mesh, surface, reach, facet).is_some_and(|member| is_usual(member.spans))
}
