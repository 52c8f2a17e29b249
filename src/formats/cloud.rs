//! What the readers of points and lines share.

use glam::DVec3;

use super::{MAX_TRIANGLES, limits};
use crate::asset::Asset;
use crate::error::Result;
use crate::memory;
use crate::mesh::{Coordinates, MeshSource, Primitive, Values};

/// Up to here, an f32 offset is within half a thousandth of the true one.
const EXACT_SPAN: f64 = 16_384.0;

pub fn check_count(count: u64, primitive: Primitive) -> Result<()> {
    limits::check(count, MAX_TRIANGLES, primitive.plural())
}

/// A scanner's or a surveyor's points, for which z is up. `size` is that of their bounds.
pub fn survey(points: MeshSource, size: DVec3, mut warnings: Vec<String>) -> Asset {
    if size.max_element() > EXACT_SPAN {
        warnings.push(
            "the points span over 16,384 units, so those far from the middle may be rounded by more than a thousandth; \
            load the survey in tiles to keep that precision"
                .into(),
        );
    }
    let mut asset = Asset::single(MeshSource { primitive: Primitive::Points, ..points }, warnings);
    asset.nodes.is_z_up = true;
    asset
}

/// Puts in the place of a mesh's vertices those that `chosen` lists, as points take no indices.
pub fn choose_vertices(mesh: &mut MeshSource, chosen: &[u32]) -> Result<()> {
    match &mut mesh.positions {
        Coordinates::Single(values) => choose(values, 3, chosen)?,
        Coordinates::Double(values) => choose(values, 3, chosen)?,
    }
    mesh.attributes.iter_mut().try_for_each(|attribute| {
        let width = attribute.semantic.components();
        match &mut attribute.values {
            Values::U8(values) => choose(values, width, chosen),
            Values::U32(values) => choose(values, width, chosen),
            Values::F32(values) => choose(values, width, chosen),
        }
    })
}

fn choose<T: Copy>(values: &mut Vec<T>, width: usize, chosen: &[u32]) -> Result<()> {
    let mut kept = memory::with_capacity(chosen.len() * width + 1)?;
    chosen.iter().for_each(|&vertex| kept.extend_from_slice(&values[vertex as usize * width..][..width]));
    *values = kept;
    Ok(())
}

pub fn copied(positions: &Coordinates) -> Result<Coordinates> {
    Ok(match positions {
        Coordinates::Single(values) => Coordinates::Single(memory::copied(values)?),
        Coordinates::Double(values) => Coordinates::Double(memory::copied(values)?),
    })
}
