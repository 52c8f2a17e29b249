//! What takes part in a query. What does not also hides nothing.

use crate::geom::Plane;
use crate::scene::Object;

/// A widget's six and a caller's six.
pub const MAX_CLIP_PLANES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Both,
    Front,
    Back,
}

impl Side {
    #[inline(always)]
    pub fn admits(self, front_facing: bool) -> bool {
        self == Self::Both || front_facing == (self == Self::Front)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub side: Side,
    pub clip: Vec<Plane>,
    /// Ascending ids. None admits all.
    pub objects: Option<Vec<u32>>,
    /// Lets unpickable objects take part, for questions about the picture.
    pub all_drawn: bool,
}

impl Filter {
    pub const NONE: &Self = &Self { side: Side::Both, clip: Vec::new(), objects: None, all_drawn: false };

    #[inline(always)]
    pub fn admits(&self, object: &Object) -> bool {
        (object.pickable || self.all_drawn) && !matches!(&self.objects, Some(ids) if !lists(ids, object.id))
    }
}

#[inline(never)]
fn lists(ids: &[u32], id: u32) -> bool {
    ids.binary_search(&id).is_ok()
}
