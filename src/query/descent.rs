//! The way down from a scene to its triangles: through the tree over objects, past the filter, and into each shape's
//! own tree. A query says only how it rates a box, in whichever coordinates that box is in.

use glam::DVec3;

use super::filter::Filter;
use crate::bvh::{Branch, Flow, MinHeap, Tree};
use crate::error::Result;
use crate::geom::{Bounds, Frame, Overlap};
use crate::memory::TryGrow;
use crate::scene::{Placed, Scene};

/// Takes the triangles of a leaf or a subtree that is not outside, and whether it is wholly inside.
type Visit<'a, 'v, Local> = &'v mut dyn FnMut(Placed<'a>, &Local, &[u32], bool) -> Result<Flow>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kinds {
    Surfaces,
    /// Points and lines.
    Thin,
    All,
}

/// The objects that take part in a query.
#[derive(Clone, Copy)]
pub struct Participants<'a, 'f> {
    pub scene: &'a Scene,
    pub filter: &'f Filter,
    pub kinds: Kinds,
}

impl<'a, 'f> Participants<'a, 'f> {
    /// The tree over objects, and the point that its boxes are relative to.
    pub fn tree(self) -> (&'a Tree, DVec3) {
        (&self.scene.index().tree, self.scene.index().origin)
    }

    /// Those among the items of that tree.
    pub fn among(self, slots: &[u32]) -> impl Iterator<Item = Placed<'a>> {
        slots.iter().filter_map(move |&slot| self.admitted(self.scene.indexed_at(slot)))
    }

    /// Those that the tree does not know.
    pub fn unindexed(self) -> impl Iterator<Item = Placed<'a>> + use<'a, 'f> {
        self.scene.index().unindexed.iter().filter_map(move |&slot| self.admitted(self.scene.drawn_at(slot)))
    }

    #[inline]
    fn admitted(self, placed: Option<Placed<'a>>) -> Option<Placed<'a>> {
        let unwanted = |placed: &Placed| if placed.shape.is_thin() { Kinds::Surfaces } else { Kinds::Thin };
        placed.filter(|placed| self.filter.admits(placed.object) && self.kinds != unwanted(placed))
    }

    /// Those in the boxes of the tree over objects that are not outside, and the unindexed ones.
    pub fn for_each(
        self,
        classify: &mut dyn FnMut(&Bounds) -> Overlap,
        visit: &mut dyn FnMut(Placed<'a>) -> Result<()>,
    ) -> Result<()> {
        _ = self
            .tree()
            .0
            .walk(classify, &mut |slots, _| self.among(slots).try_for_each(&mut *visit).map(Flow::Continue))?;
        self.unindexed().try_for_each(visit)
    }

    /// The depth-first walk. `localize` takes the query into a tree's coordinates.
    pub fn walk<Local>(
        self,
        localize: &dyn Fn(&Frame) -> Local,
        classify: &dyn Fn(&Local, &Bounds) -> Overlap,
        visit: Visit<'a, '_, Local>,
    ) -> Result<Flow> {
        let mut enter = |objects: &mut dyn Iterator<Item = Placed<'a>>| {
            for placed in objects {
                let local = localize(placed.frame);
                let mut visit = |triangles: &[u32], inside| visit(placed, &local, triangles, inside);
                if placed.shape.tree().walk(&mut |bounds| classify(&local, bounds), &mut visit)?.is_break() {
                    return Ok(Flow::Break(()));
                }
            }
            Ok(Flow::Continue(()))
        };
        let (tree, origin) = self.tree();
        let top = localize(&Frame::moved_to(origin));
        match tree.walk(&mut |bounds| classify(&top, bounds), &mut |slots, _| enter(&mut self.among(slots)))? {
            Flow::Continue(()) => enter(&mut self.unindexed()),
            stopped => Ok(stopped),
        }
    }
}

/// No more than the cost of anything in a box. None where nothing in it counts.
type LeastCost<'f, Local> = &'f dyn Fn(&Local, &Bounds) -> Option<f64>;

/// The best-first walk: gives the leaves of all objects by ascending cost.
pub struct BestFirst<'a, 'f, Local> {
    participants: Participants<'a, 'f>,
    localize: &'f dyn Fn(&Frame) -> Local,
    cost_of: LeastCost<'f, Local>,
    /// For each tree that has had a branch waiting, its object and the query there. The tree over objects has none.
    trees: Vec<(Option<Placed<'a>>, Local)>,
    /// Each branch with its index into `trees`.
    waiting: MinHeap<(usize, Branch<'a>)>,
    /// The cost of the branch that was last taken from those.
    reached: f64,
}

pub struct Leaf<'a, 'w, Local> {
    pub placed: Placed<'a>,
    pub local: &'w Local,
    pub triangles: &'a [u32],
}

impl<'a, 'f, Local> BestFirst<'a, 'f, Local> {
    pub fn new(
        participants: Participants<'a, 'f>,
        localize: &'f dyn Fn(&Frame) -> Local,
        cost_of: LeastCost<'f, Local>,
    ) -> Result<Self> {
        let (trees, waiting) = (Vec::new(), MinHeap::default());
        let mut walk = Self { participants, localize, cost_of, trees, waiting, reached: f64::NEG_INFINITY };
        let (tree, origin) = participants.tree();
        walk.enter(None, tree, &Frame::moved_to(origin))?;
        participants.unindexed().try_for_each(|placed| walk.enter(Some(placed), placed.shape.tree(), placed.frame))?;
        Ok(walk)
    }

    /// Of all that has not been given yet.
    pub fn least_cost(&self) -> f64 {
        self.waiting.least_cost()
    }

    /// The next leaf, unless all that are left cost more than `limit`.
    pub fn next_within(&mut self, limit: f64) -> Result<Option<Leaf<'a, '_, Local>>> {
        while let cost = self.waiting.least_cost()
            && cost <= limit
            && let Some((tree, branch)) = self.waiting.pop()
        {
            self.reached = cost;
            if !branch.is_leaf() {
                self.open(tree, branch)?;
            } else if let Some(placed) = self.trees[tree].0 {
                return Ok(Some(Leaf { placed, local: &self.trees[tree].1, triangles: branch.items() }));
            } else {
                for placed in self.participants.among(branch.items()) {
                    self.enter(Some(placed), placed.shape.tree(), placed.frame)?;
                }
            }
        }
        Ok(None)
    }

    fn enter(&mut self, placed: Option<Placed<'a>>, tree: &'a Tree, frame: &Frame) -> Result<()> {
        let (Some(root), waiting) = (tree.root(), self.waiting.count()) else { return Ok(()) };
        self.trees.try_push((placed, (self.localize)(frame)))?;
        self.offer(self.trees.len() - 1, root)?;
        if self.waiting.count() == waiting {
            self.trees.pop();
        }
        Ok(())
    }

    /// A branch that would come next anyway is opened at once, and of equal costs the newest tree's go first, while it
    /// is in the cache.
    fn offer(&mut self, tree: usize, branch: Branch<'a>) -> Result<()> {
        match (self.cost_of)(&self.trees[tree].1, &branch.bounds()) {
            None => Ok(()),
            Some(cost) if cost <= self.reached && !branch.is_leaf() => self.open(tree, branch),
            Some(cost) => self.waiting.push(cost, !(tree as u64), (tree, branch)),
        }
    }

    fn open(&mut self, tree: usize, branch: Branch<'a>) -> Result<()> {
        branch.children().try_for_each(|child| self.offer(tree, child))
    }
}
