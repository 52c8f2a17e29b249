//! The many triangles on one edge in their order round it, so that a flood takes each once and looks at few others.

use glam::DVec3;

use crate::error::Result;
use crate::memory;
use crate::order;
use crate::query::dihedral::HalfPlane;

pub struct Fan {
    /// Square to the edge and to each other.
    axes: [DVec3; 2],
    /// By ascending turn, each with its triangle.
    blades: Vec<(f64, HalfPlane, u32)>,
    /// For each blade, one that is further round each way with only taken ones between; or itself if it is not taken.
    onward: [Vec<u32>; 2],
    left: usize,
}

impl Fan {
    /// `edge` is the edge's direction in the world.
    pub fn new(edge: DVec3, blades: &[(HalfPlane, u32)]) -> Result<Self> {
        let axes = edge.try_normalize().unwrap_or(DVec3::Z).any_orthonormal_pair().into();
        let ranked = order::ranked(blades.len(), &|index| order::float_key(turn(axes, blades[index].0.direction())))?;
        let mut sorted = memory::with_capacity(blades.len())?;
        sorted.extend(ranked.map(|index| (turn(axes, blades[index].0.direction()), blades[index].0, blades[index].1)));
        let untaken = || memory::collected(0..blades.len() as u32);
        Ok(Self { axes, blades: sorted, onward: [untaken()?, untaken()?], left: blades.len() })
    }

    /// Takes out one triangle to which the surface bends from `from` by a cosine of at least `flat`.
    pub fn take_continuing(&mut self, from: HalfPlane, flat: f64) -> Option<u32> {
        let (count, opposite) = (self.blades.len(), turn(self.axes, -from.direction()));
        let after = self.blades.partition_point(|blade| blade.0 < opposite);
        for (way, start) in [after, after + count.max(1) - 1].into_iter().enumerate() {
            let nearest = (self.left > 0).then(|| self.untaken_from(way, start % count))?;
            let (_, half_plane, triangle) = self.blades[nearest];
            if from.bend_cosine(half_plane) >= flat {
                self.onward[0][nearest] = ((nearest + 1) % count) as u32;
                self.onward[1][nearest] = ((nearest + count - 1) % count) as u32;
                self.left -= 1;
                return Some(triangle);
            }
        }
        None
    }

    fn untaken_from(&mut self, way: usize, mut blade: usize) -> usize {
        let onward = &mut self.onward[way];
        while onward[blade] as usize != blade {
            onward[blade] = onward[onward[blade] as usize];
            blade = onward[blade] as usize;
        }
        blade
    }
}

/// Rises with the angle about the edge, from -1 to 3.
fn turn([across, up]: [DVec3; 2], direction: DVec3) -> f64 {
    let (x, y) = (across.dot(direction), up.dot(direction));
    let rise = y / (x.abs() + y.abs());
    if x >= 0.0 { rise } else { 2.0 - rise }
}
