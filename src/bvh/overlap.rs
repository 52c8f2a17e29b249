//! The one walk under every query that is not a ray: boxes are outside, partly inside or inside.

use super::Tree;
use super::node::Child;
use crate::error::Result;
use crate::geom::{Bounds, Overlap};

type Classify<'a> = &'a mut dyn FnMut(&Bounds) -> Overlap;
/// Takes a leaf's items, and whether their box is wholly inside.
type Visit<'a> = &'a mut dyn FnMut(&[u32], bool) -> Result<()>;

impl Tree {
    /// Visits each leaf whose box is not outside. Below a box that is inside, nothing more is classified.
    pub fn walk_overlap(&self, classify: Classify, visit: Visit) -> Result<()> {
        if self.nodes.is_empty() { Ok(()) } else { self.walk_partial(Child::ROOT, classify, visit) }
    }

    fn walk_partial(&self, parent: Child, classify: Classify, visit: Visit) -> Result<()> {
        let node = &self.nodes[parent.index()];
        for (child, bounds) in node.children.into_iter().zip(&node.boxes()) {
            match if bounds.is_empty() { Overlap::Outside } else { classify(&bounds.widen()) } {
                Overlap::Outside => {}
                Overlap::Inside => self.walk_inside(child, visit)?,
                Overlap::Partial if child.is_leaf() => visit(&self.order[child.items()], false)?,
                Overlap::Partial => self.walk_partial(child, classify, visit)?,
            }
        }
        Ok(())
    }

    fn walk_inside(&self, child: Child, visit: Visit) -> Result<()> {
        if child.is_leaf() {
            return visit(&self.order[child.items()], true);
        }
        let children = &self.nodes[child.index()].children;
        children.iter().filter(|&&child| child != Child::NONE).try_for_each(|&child| self.walk_inside(child, visit))
    }
}
