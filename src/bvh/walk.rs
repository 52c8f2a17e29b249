//! The depth-first walk: boxes are outside, partly inside or inside, and the visitor may stop it.

use std::ops::ControlFlow;

use super::Tree;
use super::node::Child;
use crate::error::Result;
use crate::geom::{Bounds, Overlap};

/// Whether a walk goes on.
pub type Flow = ControlFlow<()>;

type Classify<'a> = &'a mut dyn FnMut(&Bounds) -> Overlap;
/// Takes the items of a leaf or a subtree, and whether their box is wholly inside.
type Visit<'a> = &'a mut dyn FnMut(&[u32], bool) -> Result<Flow>;

impl Tree {
    /// Visits each leaf whose box is not outside. All that is below a box that is inside comes in one visit.
    pub fn walk(&self, classify: Classify, visit: Visit) -> Result<Flow> {
        if self.nodes.is_empty() { Ok(Flow::Continue(())) } else { self.walk_below(Child::ROOT, classify, visit) }
    }

    fn walk_below(&self, parent: Child, classify: Classify, visit: Visit) -> Result<Flow> {
        let node = &self.nodes[parent.index()];
        for (child, bounds) in node.children.into_iter().zip(&node.boxes()) {
            let flow = match if bounds.is_empty() { Overlap::Outside } else { classify(&bounds.widen()) } {
                Overlap::Outside => continue,
                Overlap::Inside => visit(self.items_below(child), true)?,
                Overlap::Partial if child.is_leaf() => visit(&self.order[child.items()], false)?,
                Overlap::Partial => self.walk_below(child, classify, visit)?,
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue(()))
    }

    pub(super) fn items_below(&self, child: Child) -> &[u32] {
        let (mut first, mut last) = (child, child);
        while !first.is_leaf() {
            first = self.nodes[first.index()].children[0];
        }
        while !last.is_leaf() {
            last = self.nodes[last.index()].last_child();
        }
        &self.order[first.items().start..last.items().end]
    }
}
