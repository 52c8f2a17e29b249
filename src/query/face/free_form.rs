//! A free-form face: all that a seed runs into, less the faces that have a surface.
//!
//! Trying every triangle of a scan for a surface would take seconds. So the tries thin out while they find nothing, and
//! those triangles that look like a face's, as a flat pair or by a jump in size, have tries of their own.

use super::recovery::{Recovery, are_alike};
use crate::error::Result;
use crate::memory::{self, TryGrow};

/// After this many tries in vain, half as many triangles are tried: in a CAD part, and in a scan.
const PATIENCE: [usize; 2] = [10, 4];
/// A try may cost as much as flooding this many triangles.
const COST_OF_A_TRY: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
struct Tries {
    in_vain: usize,
    passed_over: usize,
}

pub struct FreeForm {
    /// The seed comes first.
    pub triangles: Vec<u32>,
    is_taken: Vec<bool>,
    reached: usize,
    /// For ordinary triangles and for those that stand out. None in the second flood.
    tries: Option<[Tries; 2]>,
}

impl FreeForm {
    pub fn new(seed: u32, triangle_count: usize) -> Result<Self> {
        let mut is_taken = memory::zeroed(triangle_count)?;
        is_taken[seed as usize] = true;
        Ok(Self { triangles: vec![seed], is_taken, reached: 0, tries: Some(Default::default()) })
    }

    /// Floods until `work` is spent or a face is left cut short. Returns whether the flood is over.
    pub fn advance(&mut self, recovery: &mut Recovery, work: &mut usize) -> Result<bool> {
        let seed = self.triangles[0];
        while *work > 0 && recovery.known.cut_short.is_empty() {
            if recovery.known.has_surface(seed) || !recovery.mesh.shape.mesh().is_finite(seed) {
                return Ok(true);
            }
            if let Some(&triangle) = self.triangles.get(self.reached) {
                *work = work.saturating_sub(self.spread_from(triangle, recovery)?);
                self.reached += 1;
            } else if self.tries.take().is_some() && self.triangles.iter().any(|&own| recovery.known.has_surface(own)) {
                // A face that was found late may have been a way through to others.
                self.triangles.drain(1..).for_each(|triangle| self.is_taken[triangle as usize] = false);
                self.reached = 0;
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the work done.
    #[inline(never)]
    fn spread_from(&mut self, triangle: u32, recovery: &mut Recovery) -> Result<usize> {
        let (mesh, mut work) = (recovery.mesh, 1);
        if recovery.known.has_surface(triangle) {
            return Ok(work);
        }
        let facet = mesh.facet(triangle);
        mesh.for_each_neighbour(triangle, &mut |side, other| {
            if self.is_taken[other as usize / 3] || recovery.known.has_surface(other / 3) {
                return Ok(());
            }
            let across = mesh.facet(other / 3);
            if !facet.runs_into(side, &across, other) {
                return Ok(());
            }
            if let Some(tries) = &mut self.tries {
                let tries =
                    &mut tries[usize::from(!are_alike(&facet, &across) || mesh.are_coplanar(&facet, side, &across))];
                tries.passed_over += 1;
                if tries.passed_over >> (tries.in_vain / PATIENCE[usize::from(mesh.precision.is_scan)]) > 0 {
                    recovery.classify(other / 3)?;
                    let is_found = recovery.known.has_surface(other / 3) && recovery.known.cut_short.is_empty();
                    let in_vain = if is_found { 0 } else { tries.in_vain + 1 };
                    (*tries, work) = (Tries { in_vain, passed_over: 0 }, work + COST_OF_A_TRY);
                }
            }
            self.is_taken[other as usize / 3] = true;
            self.triangles.try_push(other / 3)
        })?;
        Ok(work)
    }
}
