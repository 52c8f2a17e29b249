//! The part of a mesh that encloses a volume.

#[derive(Debug)]
pub struct Solid {
    /// For each triangle, whether its shell is closed. Empty where all are.
    pub members: Vec<bool>,
    /// The triangles are not wound alike, so inside is where a ray has an odd number of crossings left. Otherwise it is
    /// where the winding number is not zero, which also fills shells that overlap.
    pub is_even_odd: bool,
}

impl Solid {
    pub fn has(&self, triangle: u32) -> bool {
        self.members.get(triangle as usize).is_none_or(|&is_member| is_member)
    }

    pub fn is_inside(&self, winding: i32) -> bool {
        if self.is_even_odd { winding % 2 != 0 } else { winding != 0 }
    }
}
