//! Tells free forms from the faces that have a surface.
//!
//! A free form is made of small pieces that each lie on some surface: triangles, flat quadrilaterals, bands. A piece
//! is a face of its own unless it is one of many that are alike and run smoothly into each other.

use super::claims::UNCLAIMED;
use super::evidence::{Evidence, is_plane};
use super::facets::{Facets, Hinge};
use super::lists::{Components, Marks};
use super::patch::Patch;
use super::search::Found;
use super::surface::FaceKind;
use crate::error::Result;
use crate::memory;
use crate::task::Pace;

/// So many pieces make a free form.
const MANY: usize = 5;
/// Facets are alike if neither reaches this many times as far from their hinge as the other: as a rule, and where one is
/// of a band that would be a step of a tube, as those are even.
const ALIKE: (f64, f64) = (3.0, 1.4);
/// A patch is a piece only if this share of its rim runs into other pieces: as a rule, and where it is loose.
const LEAST_RIM: (f64, f64) = (0.45, 0.1);

/// Here and there a free form lies on some surface by chance: with up to so many triangles that are like its others,
const ISLAND_TRIANGLES: usize = 64;
/// and with this share of their rim in it.
const AMID: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Face,
    Piece,
    FreeForm,
    /// A few facets amid a free form.
    Island,
}

struct Pieces<'a> {
    mesh: &'a Facets,
    found: &'a [Found],
    owners: &'a [u32],
    roles: Vec<Role>,
}

/// The facets of each face, and whether each facet is of a free form.
pub async fn group(mesh: &Facets, found: &[Found], owners: &[u32], pace: &Pace) -> Result<(Components, Vec<bool>)> {
    let mut pieces = Pieces { mesh, found, owners, roles: memory::with_capacity(mesh.count())? };
    pace.repeat(&mut |facet| {
        let Some(&owner) = owners.get(facet) else { return Ok(None) };
        let is_face = found
            .get(owner as usize)
            .map_or_else(|| is_plane(mesh, facet as u32), |found| found.evidence == Evidence::Certain);
        pieces.roles.push(if is_face { Role::Face } else { Role::Piece });
        Ok(Some(4))
    })
    .await?;
    pace.repeat(&mut |index| Ok((index < found.len()).then(|| pieces.weigh_rim(index as u32)))).await?;

    let chains = components(mesh, &|facet, hinge| pieces.are_chained(facet, hinge), pace).await?;
    let mut counted = Marks::new(found.len())?;
    pace.repeat(&mut |chain| {
        let Some(facets) = (chain < chains.members.count()).then(|| chains.members.of(chain as u32)) else {
            return Ok(None);
        };
        counted.clear();
        let distinct = facets
            .iter()
            .map(|&facet| owners[facet as usize])
            .filter(|&owner| owner == UNCLAIMED || counted.insert(owner));
        // A patch that only comes near its vertices is as bad as many.
        let weights = distinct.map(|owner| {
            if found.get(owner as usize).is_some_and(|found| found.is_loose(mesh)) { MANY - 1 } else { 1 }
        });
        if weights.take(MANY).sum::<usize>() >= MANY {
            facets.iter().for_each(|&facet| pieces.roles[facet as usize] = Role::FreeForm);
        }
        Ok(Some(facets.len()))
    })
    .await?;
    // Twice, since an island may be reached only through another.
    let count = chains.members.count();
    pace.repeat(&mut |next| Ok((next < count * 2).then(|| pieces.find_island(&chains, (next % count) as u32)))).await?;

    let faces = components(mesh, &|facet, hinge| pieces.are_one_face(facet, hinge), pace).await?;
    Ok((faces, memory::collected(pieces.roles.iter().map(|&role| matches!(role, Role::FreeForm | Role::Island)))?))
}

async fn components(mesh: &Facets, joins: &dyn Fn(u32, &Hinge) -> bool, pace: &Pace) -> Result<Components> {
    let mut groups = Components::new(mesh.count())?;
    pace.repeat(&mut |_| {
        let Some((facet, _)) = groups.next()? else { return Ok(None) };
        for hinge in mesh.hinges.of(facet) {
            if !groups.has(hinge.other) && joins(facet, hinge) {
                groups.join(hinge.other);
            }
        }
        Ok(Some(mesh.hinges.of(facet).len() * 2))
    })
    .await?;
    Ok(groups)
}

impl Pieces<'_> {
    fn role(&self, facet: u32) -> Role {
        self.roles[facet as usize]
    }

    fn is_lone_triangle(&self, facet: u32) -> bool {
        self.owners[facet as usize] == UNCLAIMED && self.mesh.corners.of(facet).len() <= 3
    }

    fn band_of(&self, facet: u32) -> Option<&Patch> {
        let found = self.found.get(self.owners[facet as usize] as usize)?;
        (found.evidence == Evidence::Band).then_some(&found.patch)
    }

    /// A band is in doubt only along its axis.
    fn is_bands_ruling(&self, facet: u32, hinge: &Hinge) -> bool {
        self.band_of(facet).is_some_and(|Patch { surface, .. }| {
            let round = surface.axis.cross(surface.foot(self.mesh.point(hinge.ends[0])).bearings[0]);
            (round.dot(self.mesh.run(hinge).normalize()).abs() < 0.3) != (surface.kind == FaceKind::Torus)
        })
    }

    fn are_alike(&self, facet: u32, hinge: &Hinge) -> bool {
        let [own, other] = [facet, hinge.other].map(|facet| self.mesh.farthest_corner(facet, hinge).1);
        let (bands, mut most) = ([facet, hinge.other].map(|facet| self.band_of(facet)), ALIKE.0);
        let is_turned = bands.iter().flatten().any(|band| band.surface.kind == FaceKind::Cone);
        for band in bands.iter().flatten().filter(|band| band.is_exact && !is_turned) {
            // A step of a tube that bends is not quite round.
            let bend = self.mesh.facet(facet).normal().cross(self.mesh.facet(hinge.other).normal());
            let is_too_round = band.surface.radius * bend.length_squared() / 8.0 > self.mesh.tolerances.noise * 4.0;
            most = if band.surface.kind == FaceKind::Cylinder && is_too_round { 0.0 } else { most.min(ALIKE.1) };
        }
        own < other * most * most && other < own * most * most
    }

    fn are_chained(&self, facet: u32, hinge: &Hinge) -> bool {
        let (owner, other) = (self.owners[facet as usize], hinge.other);
        if owner != UNCLAIMED && owner == self.owners[other as usize] {
            return true;
        }
        let is_ruling = || self.is_bands_ruling(facet, hinge) || self.is_bands_ruling(other, hinge);
        let are_triangles = self.is_lone_triangle(facet) && self.is_lone_triangle(other);
        [self.role(facet), self.role(other)] == [Role::Piece; 2]
            && self.mesh.is_smooth(facet, hinge)
            && (are_triangles || (self.are_alike(facet, hinge) && !is_ruling()))
    }

    /// Makes a face of a patch that little of its rim calls into doubt. Returns the cost.
    fn weigh_rim(&mut self, index: u32) -> usize {
        let members = self.found[index as usize].patch.members.iter().map(|member| member.facet);
        let own =
            members.filter(|&facet| self.owners[facet as usize] == index && self.roles[facet as usize] == Role::Piece);
        let (mut count, mut rim, mut chained) = (0, 0, 0);
        for facet in own {
            count += 1;
            rim += usize::from(self.mesh.facet(facet).has_border && self.band_of(facet).is_some());
            for hinge in self.mesh.hinges.of(facet).iter().filter(|hinge| self.owners[hinge.other as usize] != index) {
                rim += usize::from(!self.is_bands_ruling(facet, hinge));
                chained += usize::from(self.are_chained(facet, hinge));
            }
        }
        if chained as f64
            <= rim as f64 * if self.found[index as usize].is_loose(self.mesh) { LEAST_RIM.1 } else { LEAST_RIM.0 }
        {
            for member in &self.found[index as usize].patch.members {
                if self.owners[member.facet as usize] == index {
                    self.roles[member.facet as usize] = Role::Face;
                }
            }
        }
        count * 4 + rim * 10
    }

    /// Returns the cost.
    fn find_island(&mut self, chains: &Components, chain: u32) -> usize {
        let (mesh, facets) = (self.mesh, chains.members.of(chain));
        let is_free = |facet| matches!(self.role(facet), Role::FreeForm | Role::Island);
        let is_certain = match self.found.get(self.owners[facets[0] as usize] as usize) {
            Some(found) => found.evidence == Evidence::Certain,
            None => self.role(facets[0]) == Role::Face && mesh.facet(facets[0]).has_border,
        };
        if is_free(facets[0]) || facets.len() > ISLAND_TRIANGLES || is_certain {
            return 2;
        }
        let (mut area, mut triangles, mut rim, mut free, mut free_area, mut runs_in) = (0.0, 0, 0.0, 0.0, 0.0, false);
        for &facet in facets {
            (area, triangles) = (area + mesh.facet(facet).area, triangles + mesh.triangles.members.of(facet).len());
            for hinge in mesh.hinges.of(facet).iter().filter(|hinge| chains.of[hinge.other as usize] != chain) {
                rim += 1.0;
                if is_free(hinge.other) {
                    free += 1.0;
                    free_area += mesh.facet(hinge.other).area / mesh.triangles.members.of(hinge.other).len() as f64;
                    runs_in |= mesh.is_smooth(facet, hinge);
                }
            }
        }
        let is_alike = area * free < free_area * 2.0 * triangles as f64;
        let is_island = if facets.iter().all(|&facet| self.is_lone_triangle(facet)) {
            is_alike || runs_in
        } else {
            is_alike && free > rim * AMID && triangles <= ISLAND_TRIANGLES
        };
        if is_island {
            facets.iter().for_each(|&facet| self.roles[facet as usize] = Role::Island);
        }
        rim as usize * 2
    }

    fn are_one_face(&self, facet: u32, hinge: &Hinge) -> bool {
        match (self.role(facet), self.role(hinge.other)) {
            (Role::FreeForm, Role::FreeForm) => self.mesh.is_smooth(facet, hinge),
            (Role::FreeForm | Role::Island, Role::FreeForm | Role::Island) => true,
            (Role::Face | Role::Piece, Role::Face | Role::Piece) => {
                self.owners[facet as usize] != UNCLAIMED
                    && self.owners[facet as usize] == self.owners[hinge.other as usize]
            }
            _ => false,
        }
    }
}
