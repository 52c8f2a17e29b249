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
mod given;
mod guesses;
mod lists;
mod partition;
mod patch;
mod region;
mod search;
mod strays;
mod surface;
mod tolerances;

use crate::error::Result;
use crate::memory::TryGrow;
use crate::task::Task;
use crate::work::Budget;
pub use figures::Figures;
use partition::{MeshFace, Partition};
use region::Regions;
pub use region::Source;
pub use surface::{FaceKind, Surface};
pub use tolerances::{SMOOTH, Tolerances};

enum Progress {
    Begun(Task<Partition>),
    Done(Partition),
}

/// After an error it must be dropped.
pub struct Segmentation {
    pub tolerances: Tolerances,
    regions: Regions,
    progress: Vec<Progress>,
}

impl Segmentation {
    pub fn new(source: &Source) -> Result<Self> {
        let Source { mesh, topology, bounds, distortion } = *source;
        let tolerances = Tolerances::new(mesh, &bounds, topology.widest_crack(), distortion)?;
        Ok(Self { tolerances, regions: Regions::new(mesh)?, progress: Vec::new() })
    }

    /// The face of a triangle, once its region is done.
    pub fn step(&mut self, source: &Source, triangle: u32, budget: &mut Budget) -> Result<Option<&MeshFace>> {
        let (index, number) = loop {
            if let Some(place) = self.regions.place_of(triangle) {
                break place;
            }
            let Some(region) = self.regions.step(source, &self.tolerances, triangle, budget)? else { return Ok(None) };
            self.progress.try_push(Progress::Begun(Task::new(|pace| Partition::new(region, self.tolerances, pace))))?;
        };
        let progress = &mut self.progress[index];
        if let Progress::Begun(task) = progress
            && let Some(mut partition) = task.step(budget)?
        {
            partition.faces.iter_mut().for_each(|face| face.figures.place(source, face.triangles[0]));
            *progress = Progress::Done(partition);
        }
        Ok(match progress {
            Progress::Begun(_) => None,
            Progress::Done(Partition { faces, face_of }) => Some(&faces[face_of[number as usize] as usize]),
        })
    }
}
