//! The faces that a CAD program would select, recovered from the triangles alone.
//!
//! A CAD program puts its vertices on the true surface. So surfaces are guessed round seeds, fitted to vertices, and
//! grown while those stay on them. Each smooth region is done when it is first asked about, whole and in a fixed order,
//! so no answer depends on the questions before it.

mod claims;
mod evidence;
mod facets;
mod figures;
mod fit;
mod free_forms;
mod guesses;
mod lists;
mod partition;
mod patch;
mod region;
mod search;
mod strays;
mod surface;
mod tolerances;

use glam::DMat3;

use crate::error::Result;
use crate::geom::Bounds;
use crate::memory::TryGrow;
use crate::task::Task;
use crate::work::Budget;
pub use figures::Figures;
use partition::{MeshFace, Partition};
use region::Regions;
pub use region::Source;
pub use surface::FaceKind;
use tolerances::Tolerances;

enum Progress {
    Begun(Task<Partition>),
    Done(Partition),
}

struct Segmentation {
    distortion: Option<DMat3>,
    tolerances: Tolerances,
    regions: Regions,
    progress: Vec<Progress>,
}

/// How many uneven scales of one mesh are kept.
const MOST_DISTORTIONS: usize = 4;

/// What has been found of a mesh's faces.
#[derive(Default)]
pub struct Faces(Vec<Segmentation>);

impl Faces {
    /// Once the triangle's region is done, passes its face's triangles to `take`, ascending, and returns its figures.
    pub fn step(
        &mut self,
        source: &Source,
        bounds: &Bounds,
        triangle: u32,
        budget: &mut Budget,
        take: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<Option<Figures>> {
        // After an error it is not put back, and the next call begins anew.
        let known = self.0.iter().position(|known| known.distortion == source.distortion);
        let mut own = known.map_or_else(|| Segmentation::new(source, bounds), |at| Ok(self.0.remove(at)))?;
        let face = own.step(source, triangle, budget)?;
        let figures = face.map(|face| take(&face.triangles).map(|()| face.figures)).transpose();
        self.0.insert(0, own);
        self.0.truncate(MOST_DISTORTIONS);
        figures
    }
}

impl Segmentation {
    fn new(source: &Source, bounds: &Bounds) -> Result<Self> {
        let Source { mesh, topology, distortion } = *source;
        let tolerances = Tolerances::new(mesh, bounds, topology.widest_crack(), distortion)?;
        Ok(Self { distortion, tolerances, regions: Regions::new(mesh)?, progress: Vec::new() })
    }

    /// The face of a triangle, once its region is done.
    fn step(&mut self, source: &Source, triangle: u32, budget: &mut Budget) -> Result<Option<&MeshFace>> {
        let (index, number) = loop {
            if let Some(place) = self.regions.place_of(triangle) {
                break place;
            }
            let Some(region) = self.regions.step(source, &self.tolerances, triangle, budget)? else { return Ok(None) };
            self.progress.try_push(Progress::Begun(Task::new(|pace| Partition::new(region, self.tolerances, pace))))?;
        };
        let progress = &mut self.progress[index];
        if let Progress::Begun(task) = progress
            && let Some(partition) = task.step(budget)?
        {
            *progress = Progress::Done(partition);
        }
        Ok(match progress {
            Progress::Begun(_) => None,
            Progress::Done(Partition { faces, face_of }) => Some(&faces[face_of[number as usize] as usize]),
        })
    }
}
