//! Counts the triangles, lines and points that are left out for a coordinate that is NaN or infinite.

use crate::mesh::{Mesh, Primitive};

const PRIMITIVES: [Primitive; 3] = [Primitive::Triangles, Primitive::Lines, Primitive::Points];

/// By primitive. Geometry that several objects share counts once.
#[derive(Default)]
pub struct NotFinite {
    left_out: [usize; 3],
    totals: [usize; 3],
}

impl NotFinite {
    pub fn count(&mut self, mesh: &Mesh) {
        let (kind, total) = (mesh.primitive() as usize, mesh.triangle_count());
        self.totals[kind] += total;
        if !mesh.vertices().all_finite {
            self.left_out[kind] += (0..total as u32).filter(|&triangle| !mesh.is_finite(triangle)).count();
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        PRIMITIVES.into_iter().filter_map(|primitive| {
            let (kind, plural) = (primitive as usize, primitive.plural());
            let (left_out, total) = (self.left_out[kind], self.totals[kind]);
            let (nothing, singular) = ("nothing of the model can be shown", plural.trim_end_matches('s'));
            let subject = match (left_out, self.left_out == self.totals) {
                (0, _) => return None,
                (1, true) => format!("{nothing}: its only {singular} has"),
                (_, true) => format!("{nothing}: each of its {total} {plural} has"),
                (1, false) => format!("1 of {total} {plural} was left out, since it has"),
                (_, false) => format!("{left_out} of {total} {plural} were left out, since they have"),
            };
            Some(subject + " a coordinate that is NaN or infinite")
        })
    }
}
