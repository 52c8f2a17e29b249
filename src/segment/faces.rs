//! Keeps what has been found of a mesh's faces and edges, for each way that objects distort it.

use std::rc::Rc;

use glam::DMat3;

use super::brep::{Brep, BrepBuild};
use super::cad::{Figures, Segmentation, Source};
use crate::error::Result;
use crate::work::{Budget, Lazy};

/// How many uneven scales of one mesh are kept.
const MOST_DISTORTIONS: usize = 4;

struct Known {
    distortion: Option<DMat3>,
    faces: Segmentation,
    brep: Lazy<BrepBuild, Rc<Brep>>,
}

/// The one that was last used comes first.
#[derive(Default)]
pub struct Faces(Vec<Known>);

impl Faces {
    fn work<T>(&mut self, source: &Source, work: impl FnOnce(&mut Known) -> Result<T>) -> Result<T> {
        let mut known = match self.0.iter().position(|known| known.distortion == source.distortion) {
            Some(at) => self.0.remove(at),
            None => Known { distortion: source.distortion, faces: Segmentation::new(source)?, brep: Lazy::default() },
        };
        // After an error it is not put back, and the next call begins anew.
        let result = work(&mut known)?;
        self.0.insert(0, known);
        self.0.truncate(MOST_DISTORTIONS);
        Ok(result)
    }

    /// Once the triangle's region is done, passes its face's triangles to `take`, ascending, and returns its figures.
    pub fn step_toward_face(
        &mut self,
        source: &Source,
        triangle: u32,
        budget: &mut Budget,
        take: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<Option<Figures>> {
        self.work(source, |known| {
            known
                .faces
                .step(source, triangle, budget)?
                .map(|face| take(&face.triangles).map(|()| face.figures))
                .transpose()
        })
    }

    pub fn step_toward_brep(&mut self, source: &Source, budget: &mut Budget) -> Result<Option<Rc<Brep>>> {
        self.work(source, |Known { faces, brep, .. }| {
            Ok(brep.step(|build| Ok(build.step(source, faces, budget)?.map(Rc::new)))?.cloned())
        })
    }
}
