//! The shortest path over a surface.
//!
//! Windows of straight lines spread from the start, and paths bend only at saddles and borders (Mitchell, Mount and
//! Papadimitriou 1987). That is exact. Neighbouring windows merge where it hardly changes their distances, which keeps
//! them to a few for each edge (Surazhsky et al. 2005). As in A*, they go on in the order of the shortest path that they
//! could still give.

mod front;
mod pages;
mod search;
mod surface;
mod trace;
mod window;

use glam::{DMat3, DVec3};

use super::Connectivity;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::mesh::Mesh;
use crate::task::Pace;
use search::Search;
use surface::Surface;
pub use surface::SurfacePoint;
use trace::Trace;

/// Points nearer to each other than this share of their coordinates are one.
const SAME_POINT: f64 = 1e-10;
/// What the way back takes of a budget for each arrival that it looks at.
const TRACE_PRICE: usize = 12;

/// The points from `from` to `to`, both included, in the mesh's stored coordinates (as `Mesh::corners`). None where they
/// are not connected. Lengths are measured after `linear`. Each segment lies in one triangle that is not hidden, and
/// equal ends give one point.
pub async fn shortest_path(
    pace: &Pace,
    mesh: &Mesh,
    connectivity: &Connectivity,
    linear: DMat3,
    is_hidden: Option<&dyn Fn(u32) -> bool>,
    from: SurfacePoint,
    to: SurfacePoint,
) -> Result<Option<Vec<DVec3>>> {
    // From `to`, so that the way back is in order.
    let mut search = Search::new(Surface::new(mesh, connectivity, linear, is_hidden), to, from)?;
    pace.repeat(&mut |_| search.step()).await?;
    if search.best.1 == 0 {
        return Ok(None);
    }
    let (mut trace, mut points, end) = (Trace::new(&search), Vec::new(), to.position(mesh));
    let mut last = from.position(mesh);
    let differ = |a: DVec3, b: DVec3| a.distance(b) > (a.length() + b.length()) * SAME_POINT;
    points.try_push(last)?;
    pace.repeat(&mut |_| {
        let Some((point, looks)) = trace.step() else { return Ok(None) };
        let point = point.position(mesh);
        if differ(point, last) && differ(point, end) {
            points.try_push(point)?;
            last = point;
        }
        Ok(Some(looks * TRACE_PRICE))
    })
    .await?;
    if last != end {
        points.try_push(end)?;
    }
    Ok(Some(points))
}
