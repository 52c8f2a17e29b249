//! The search for a shape's faces. It goes in steps of bounded work, so that a hover can spread it over frames.

use glam::DMat3;

use super::free_form::FreeForm;
use super::known::{KnownFaces, Search};
use super::patch::Patch;
use super::recovery::Recovery;
use super::tessellation::{Precision, Tessellation};
use crate::error::Result;

/// Of one step, in triangles flooded.
const WORK: usize = 1 << 15;
/// V8 switches to optimised code only between calls.
const TRIANGLES_PER_CALL: usize = 1024;

pub struct FaceSearch {
    pub known: KnownFaces,
    /// A face that was cut short, and is now being flooded to its rim.
    growing: Option<(Patch, Precision)>,
    free_form: Option<FreeForm>,
}

impl FaceSearch {
    pub fn new(mesh: &Tessellation, distortion: Option<DMat3>) -> Result<Self> {
        let known = KnownFaces::new(mesh.shape.mesh().triangle_count(), distortion, mesh.precision)?;
        Ok(Self { known, growing: None, free_form: None })
    }

    /// Returns whether the seed's face is now known. What an earlier step has begun is finished first.
    pub fn step(&mut self, mesh: &Tessellation, seed: u32) -> Result<bool> {
        let (known, mut work) = (&mut self.known, WORK);
        while work > 0 {
            if let Some((patch, precision)) = &mut self.growing {
                let mut mesh = *mesh;
                mesh.precision = *precision;
                patch.spread(&mesh, &mut known.visits, TRIANGLES_PER_CALL, false)?;
                work = work.saturating_sub(TRIANGLES_PER_CALL);
                if !patch.is_cut_short() && patch.conclude(&mesh, &mut known.visits)? {
                    if mesh.could_be_chance(patch.triangles.len()) {
                        known.forget_face_of(patch.triangles[0]);
                        known.advance(&patch.triangles, Search::FreeForm);
                    } else {
                        known.record(Some(patch.fit.surface), std::mem::take(&mut patch.triangles))?;
                    }
                    self.growing = None;
                }
            } else if let Some((patch, precision)) = known.cut_short.pop() {
                // It may be a part of one that has been flooded since.
                if known.face_of(patch.triangles[0]).triangles.len() <= patch.triangles.len() {
                    patch.revisit(&mut known.visits);
                    self.growing = Some((patch, precision));
                }
            } else if let Some(free_form) = &mut self.free_form {
                if free_form.advance(&mut Recovery { mesh, known, tries_loosely: false }, &mut work)? {
                    if !known.has_surface(free_form.triangles[0]) {
                        known.record(None, std::mem::take(&mut free_form.triangles))?;
                    }
                    self.free_form = None;
                }
            } else {
                Recovery { mesh, known, tries_loosely: true }.recover(seed)?;
                if known.face_of(seed).triangles.is_empty() {
                    self.free_form = Some(FreeForm::new(seed, known.searches.len())?);
                } else if known.cut_short.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
