//! The faces of one region: a function of the region alone.

use glam::DVec3;

use super::claims::{UNCLAIMED, claim, hand_over};
use super::facets::Facets;
use super::figures::{Figures, Tally};
use super::free_forms;
use super::given;
use super::region::Region;
use super::search::search;
use super::strays::true_surface;
use super::surface::Surface;
use super::tolerances::Tolerances;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

pub struct MeshFace {
    /// The caller's numbers, ascending.
    pub triangles: Vec<u32>,
    pub figures: Figures,
}

impl MeshFace {
    /// `triangles` are the region's numbers, ascending.
    async fn new(region: &Region, mut triangles: Vec<u32>, surface: Option<Surface>, pace: &Pace) -> Result<Self> {
        let mut tally = Tally::new(surface);
        pace.repeat(&mut |next| {
            let Some(triangle) = triangles.get_mut(next) else { return Ok(None) };
            tally.add(region.positions(*triangle));
            *triangle = region.triangles[*triangle as usize];
            Ok(Some(12))
        })
        .await?;
        Ok(Self { triangles, figures: tally.finish() })
    }
}

pub struct Partition {
    pub faces: Vec<MeshFace>,
    /// For each of the region's triangles.
    pub face_of: Vec<u32>,
}

impl Partition {
    pub async fn new(region: Region, tolerances: Tolerances, pace: Pace) -> Result<Self> {
        let mesh = Facets::new(region, tolerances, &pace).await?;
        let found = search(&mesh, &pace).await?;
        if mesh.region.is_given {
            let (count, surface) = (mesh.region.triangles.len(), given::surface_of(&mesh, &found));
            let face = MeshFace::new(&mesh.region, memory::collected(0..count as u32)?, surface, &pace).await?;
            return Ok(Self { faces: vec![face], face_of: memory::zeroed(count)? });
        }
        let owners = claim(&mesh, &found, &pace).await?;
        let (groups, is_free_form) = free_forms::group(&mesh, &found, &owners, &pace).await?;

        let mut face_of = memory::with_capacity(mesh.region.triangles.len())?;
        pace.repeat(&mut |triangle| {
            let Some(&facet) = mesh.triangles.of.get(triangle) else { return Ok(None) };
            face_of.push(groups.of[facet as usize]);
            Ok(Some(1))
        })
        .await?;
        for index in 0..found.len() {
            hand_over(&mesh, &found, &owners, index, &mut |triangle, to| {
                face_of[triangle as usize] = groups.of[to as usize]
            });
        }

        let mut faces = memory::with_capacity(groups.members.count())?;
        let mut members: Vec<Vec<u32>> = memory::filled(Vec::new(), groups.members.count())?;
        pace.repeat(&mut |triangle| {
            face_of.get(triangle).map(|&face| members[face as usize].try_push(triangle as u32).map(|()| 1)).transpose()
        })
        .await?;
        for (face, triangles) in members.into_iter().enumerate() {
            let first = groups.members.of(face as u32)[0];
            let (point, normal) = (mesh.point(mesh.corners.of(first)[0]), mesh.facet(first).normal());
            let plane = (normal != DVec3::ZERO).then(|| Surface::plane(point, normal));
            let surface = found.get(owners[first as usize] as usize);
            let is_plane = |facet: u32| owners[facet as usize] == UNCLAIMED && !is_free_form[facet as usize];
            let surface = || surface.map(|found| true_surface(&mesh, &found.patch, &is_plane)).or(plane);
            let surface = if is_free_form[first as usize] { None } else { surface() };
            faces.push(MeshFace::new(&mesh.region, triangles, surface, &pace).await?);
        }
        Ok(Self { faces, face_of })
    }
}
