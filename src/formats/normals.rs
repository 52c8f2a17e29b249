//! Normals as three signed bytes, a quarter of their size as floats. Their directions are kept to a third of a degree.

use crate::error::Result;
use crate::memory;
use crate::mesh::{Attribute, Domain, Semantic, Values};

/// One that is zero or not finite becomes zero.
pub fn packed(normals: &[f32]) -> Result<Vec<u8>> {
    Ok(memory::collected(normals.as_chunks().0.iter().map(pack))?.into_flattened())
}

/// Leaves any other attribute as it is.
pub fn pack_attribute(attribute: &mut Attribute) -> Result<()> {
    if let Attribute { semantic: Semantic::Normal, domain: Domain::Vertex, values: Values::F32(normals) } = attribute {
        attribute.values = Values::U8(packed(normals)?);
    }
    Ok(())
}

#[inline(never)]
fn pack(&[x, y, z]: &[f32; 3]) -> [u8; 3] {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    // Any length will do, so the largest component gets the whole range.
    let scale = if (x + y + z).is_finite() { 127.0 / larger(larger(x.abs(), y.abs()), z.abs()) } else { f32::NAN };
    let byte = |component: f32| (component * scale).round_ties_even() as i8 as u8;
    [byte(x), byte(y), byte(z)]
}
