//! What every step of a search in a region of the screen is given.

use crate::geom::Region;
use crate::query::filter::Filter;
use crate::scene::Scene;
use crate::view::View;

#[derive(Clone, Copy)]
pub struct RegionQuery<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub region: &'a Region,
    pub filter: &'a Filter,
}
