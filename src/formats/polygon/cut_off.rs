//! A text that is cut off within its last index names another vertex than was meant.

use super::position;
use crate::error::Result;
use crate::memory;
use crate::mesh::{Attribute, Coordinates};

/// How many triangles before the last must and may show what lengths are usual.
const SAMPLE: [usize; 2] = [16, 1024];

/// The last corner's vertex, if both its sides are over twice as long as any in the triangles before.
pub fn false_corner(triangles: &[[u32; 3]], positions: &Coordinates) -> Option<u32> {
    let (&[a, b, last], before) = triangles.split_last().filter(|_| triangles.len() > SAMPLE[0])?;
    let squared = |from, to| position(positions, from).distance_squared(position(positions, to));
    let usual = squared(a, last).min(squared(b, last)) / 4.0;
    let mut sample = before.iter().rev().take(SAMPLE[1]);
    sample.all(|sides| (0..3).all(|side| squared(sides[side], sides[(side + 1) % 3]) < usual)).then_some(last)
}

/// Hides the triangles of the last polygon that have this vertex. So they keep their numbers.
pub fn hide(vertex: u32, triangles: &[[u32; 3]], polygons: Option<&[u32]>) -> Result<Attribute> {
    let (mut flags, last) = (memory::filled(0, triangles.len())?, triangles.len() - 1);
    for at in (0..triangles.len()).rev().take_while(|&at| polygons.map_or(at == last, |of| of[at] == of[last])) {
        flags[at] = triangles[at].contains(&vertex).into();
    }
    Ok(Attribute::hidden(flags))
}
