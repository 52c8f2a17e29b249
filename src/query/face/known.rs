//! The faces of one shape that have been recovered. No triangle is in two of them.

use glam::DMat3;

use super::patch::{Patch, Visits};
use super::surface::Surface;
use super::tessellation::Precision;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;

#[derive(Default)]
pub struct KnownFace {
    /// None for a free form.
    pub surface: Option<Surface>,
    /// Ascending.
    pub triangles: Vec<u32>,
}

/// How far the search for a triangle's surface has come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Search {
    NotBegun,
    /// It shows no surface beyond doubt.
    Tried,
    /// It is one of many like facets.
    FreeForm,
    /// Nor does a surface of its neighbours take it in.
    Over,
}

pub struct KnownFaces {
    pub distortion: Option<DMat3>,
    pub precision: Precision,
    pub visits: Visits,
    pub searches: Vec<Search>,
    /// Faces of which only a part is recorded so far, each with the precision that found it.
    pub cut_short: Vec<(Patch, Precision)>,
    /// For each triangle, an index into `faces`, of which the first stands for none.
    labels: Vec<u32>,
    faces: Vec<KnownFace>,
}

impl KnownFaces {
    pub fn new(count: usize, distortion: Option<DMat3>, precision: Precision) -> Result<Self> {
        let (visits, searches, labels) =
            (Visits::new(count)?, memory::filled(Search::NotBegun, count)?, memory::zeroed(count)?);
        Ok(Self {
            distortion,
            precision,
            visits,
            searches,
            cut_short: Vec::new(),
            labels,
            faces: vec![KnownFace::default()],
        })
    }

    /// Empty where none is known.
    pub fn face_of(&self, triangle: u32) -> &KnownFace {
        &self.faces[self.labels[triangle as usize] as usize]
    }

    pub fn has_surface(&self, triangle: u32) -> bool {
        self.face_of(triangle).surface.is_some()
    }

    pub fn advance(&mut self, triangles: &[u32], to: Search) {
        for &triangle in triangles {
            let search = &mut self.searches[triangle as usize];
            *search = if *search < to { to } else { *search };
        }
    }

    pub fn forget_face_of(&mut self, triangle: u32) {
        let face = std::mem::take(&mut self.faces[self.labels[triangle as usize] as usize]);
        face.triangles.iter().for_each(|&own| self.labels[own as usize] = 0);
    }

    pub fn record_patch(&mut self, patch: Patch, precision: Precision) -> Result<()> {
        if !patch.is_cut_short() {
            return self.record(Some(patch.fit.surface), patch.triangles);
        }
        self.record(Some(patch.fit.surface), memory::copied(&patch.triangles)?)?;
        self.cut_short.try_push((patch, precision))
    }

    /// A face gives way to one that covers most of it, and a free form to any. Other faces keep their triangles.
    pub fn record(&mut self, surface: Option<Surface>, mut triangles: Vec<u32>) -> Result<()> {
        order::sort_unique(&mut triangles)?;
        self.faces.make_room(1)?;
        for &triangle in &triangles {
            let label = self.labels[triangle as usize] as usize;
            let old = &self.faces[label];
            if old.triangles.len() > triangles.len() && old.surface.is_some() || label == 0 {
                continue;
            }
            let shared = old.triangles.iter().filter(|own| triangles.binary_search(own).is_ok());
            if old.surface.is_none() || shared.count() * 2 > old.triangles.len() {
                self.forget_face_of(triangle);
            }
        }
        triangles.retain(|&triangle| self.labels[triangle as usize] == 0);
        triangles.iter().for_each(|&triangle| self.labels[triangle as usize] = self.faces.len() as u32);
        self.faces.push(KnownFace { surface, triangles });
        Ok(())
    }
}
