//! Follows moved items without building anew, and tells when that no longer pays.

use super::node::{Child, union_of};
use super::{Items, Tree};

/// Bending a mesh moves the overlap by a few hundredths; shuffling it more than doubles it.
const TOLERATED_OVERLAP: f64 = 1.25;

impl Tree {
    /// Returns false where the tree, though correct, has become slow enough to be worth building again.
    pub fn refit(&mut self, items: &dyn Items) -> bool {
        if self.nodes.is_empty() {
            return true;
        }
        let built = self.built_overlap.unwrap_or_else(|| self.overlap());
        self.built_overlap = Some(built);
        self.fit(items);
        self.overlap() <= built * TOLERATED_OVERLAP
    }

    /// How many of a node's children a ray that meets the node is expected to meet, summed along sampled paths from the
    /// root. Being a ratio at each node, it is the same at any scale and is not drowned by an outlier's huge box.
    fn overlap(&self) -> f64 {
        const PATHS: u32 = 256;
        let mut sum = 0.0;
        for path in 1..=PATHS {
            let mut turns = path.wrapping_mul(0x9E37_79B9);
            let mut node = &self.nodes[0];
            loop {
                let boxes = node.boxes();
                let ratio = boxes.iter().map(|child| child.half_area()).sum::<f64>() / union_of(&boxes).half_area();
                sum += if ratio.is_finite() { ratio } else { 0.0 };
                turns = turns.rotate_left(2);
                let mut onward = (0..4).map(|step| node.children[(turns as usize % 4 + step) % 4]);
                match onward.find(|child| !child.is_leaf() && *child != Child::NONE) {
                    Some(child) => node = &self.nodes[child.index()],
                    None => break,
                }
            }
        }
        sum
    }
}
