//! What takes part in a query. What does not also hides nothing.

use crate::geom::Plane;
pub use crate::material::Side;
use crate::scene::Object;

/// A widget's six and a caller's six.
pub const MAX_CLIP_PLANES: usize = 12;

#[derive(Clone, Debug)]
pub struct Filter {
    pub side: Side,
    pub clip: Vec<Plane>,
    /// The cut through a closed object is solid.
    pub cap: bool,
    /// What a material cuts away is not there.
    pub cutouts: bool,
    /// With `cutouts`, nor is what is translucent. For rays that ask whether a point shows in the picture.
    pub sees_through: bool,
    /// Ascending ids. None admits all.
    pub objects: Option<Vec<u32>>,
    /// Lets unpickable objects take part, for questions about the picture.
    pub all_drawn: bool,
    /// The view's pixels to each of those in which points and lines have their size.
    pub density: f64,
}

impl Default for Filter {
    fn default() -> Self {
        Self::NONE.clone()
    }
}

impl Filter {
    pub const NONE: &Self = &Self {
        side: Side::Both,
        clip: Vec::new(),
        cap: false,
        cutouts: false,
        sees_through: false,
        objects: None,
        all_drawn: false,
        density: 1.0,
    };

    pub fn admits(&self, object: &Object) -> bool {
        (object.pickable || self.all_drawn)
            && self.objects.as_ref().is_none_or(|ids| ids.binary_search(&object.id).is_ok())
    }
}
