//! A tree is first built quickly. A better one is made when it is asked for, or else once rays show that the tree is in
//! use: each of them then pays for a little.

use std::cell::Cell;

use crate::bvh::{Items, SahBuilder, Tree};
use crate::work::Budget;

/// What a ray pays, in the budget's units. A million triangles are done after about 200,000 rays.
const WORK_PER_RAY: usize = 256;
/// Work is done after this many rays, which holds that one for about a millisecond.
const RAYS_PER_STEP: usize = 400;
/// A tree is in use after a ray for each four of its items, within these limits.
const RAYS_IN_USE: (usize, usize) = (256, 20_000);
/// The builder takes 32 bytes an item, and WebAssembly never gives memory back.
const MAX_ITEMS: usize = 4_200_000;
/// A tree of this many is one node.
const FEW_ITEMS: usize = 4;

/// Counts a scene's rays, and hands out what they have paid for.
#[derive(Default)]
pub struct Credit(usize);

impl Credit {
    #[inline]
    pub fn earn(&mut self, rays: usize) -> Option<Budget> {
        self.0 += rays;
        (self.0 >= RAYS_PER_STEP).then(|| Budget::of(std::mem::take(&mut self.0) * WORK_PER_RAY))
    }
}

/// One tree's way to a better one. A new tree, or moved items, take a new `Improvement`.
#[derive(Default)]
pub struct Improvement {
    rays: Cell<u32>,
    builder: Option<Box<SahBuilder>>,
    is_over: bool,
}

impl Improvement {
    #[inline]
    pub fn note_ray(&self) {
        self.rays.set(self.rays.get().saturating_add(1));
    }

    /// As if rays had shown that the tree is in use.
    pub fn demand(&self) {
        self.rays.set(u32::MAX);
    }

    pub fn is_due(&self, items: usize) -> bool {
        let is_in_use = self.rays.get() as usize >= (items / 4).clamp(RAYS_IN_USE.0, RAYS_IN_USE.1);
        !self.is_over && is_in_use && (FEW_ITEMS + 1..=MAX_ITEMS).contains(&items)
    }

    /// Returns the better tree once. Without the memory for it, the quick one stays.
    pub fn advance(&mut self, items: &dyn Items, budget: &mut Budget) -> Option<Tree> {
        if !self.is_due(items.count()) {
            return None;
        }
        let builder = self.builder.take().map_or_else(|| SahBuilder::new(items).map(Box::new), Ok);
        match builder.and_then(|builder| self.builder.insert(builder).advance(items, budget)) {
            Ok(None) => None,
            ended => {
                (self.builder, self.is_over) = (None, true);
                ended.ok().flatten()
            }
        }
    }
}
