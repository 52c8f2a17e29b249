//! Tells how far the building of an asset's trees has come.

use std::cell::{Cell, RefCell};

use crate::bvh::{ItemCost, Items, MortonGrid, MortonKey};
use crate::geom::Aabb;
use crate::mesh::Mesh;

/// The least rise that is worth a message.
const STEP: f64 = 0.02;
/// A build makes every triangle's key, sorts, and then fetches every box. These shares of its time come first and last.
const KEYS_SHARE: f64 = 0.35;
const BOXES_SHARE: f64 = 0.3;

pub struct BuildProgress<'a> {
    report: RefCell<&'a mut dyn FnMut(f64)>,
    reported: Cell<f64>,
    triangles: usize,
    /// Those of the meshes that are done.
    done: usize,
}

impl<'a> BuildProgress<'a> {
    pub fn new(report: &'a mut dyn FnMut(f64), triangles: usize) -> Self {
        report(0.0);
        Self { report: RefCell::new(report), reported: Cell::new(0.0), triangles, done: 0 }
    }

    /// Gives `build` the mesh's triangles, and counts as it fetches them.
    pub fn watch<T>(&mut self, mesh: &Mesh, build: impl FnOnce(&dyn Items) -> T) -> T {
        let built = build(&CountingItems { mesh, progress: self, keys: Cell::new(0), boxes: Cell::new(0) });
        self.done += mesh.triangle_count();
        built
    }

    fn advance_to(&self, triangles: f64) {
        let share = (self.done as f64 + triangles) / self.triangles as f64;
        if share >= self.reported.get() + STEP && share < 1.0 {
            self.reported.set(share);
            self.report.borrow_mut()(share);
        }
    }
}

struct CountingItems<'a, 'r> {
    mesh: &'a Mesh,
    progress: &'a BuildProgress<'r>,
    keys: Cell<usize>,
    boxes: Cell<usize>,
}

impl CountingItems<'_, '_> {
    /// Some triangles are fetched twice.
    fn count_in(&self, counter: &Cell<usize>, more: usize) -> f64 {
        counter.set((counter.get() + more).min(self.count()));
        counter.get() as f64
    }
}

impl Items for CountingItems<'_, '_> {
    fn count(&self) -> usize {
        self.mesh.count()
    }

    fn cost(&self) -> ItemCost {
        self.mesh.cost()
    }

    fn boxes(&self, items: &[u32], boxes: &mut [Aabb]) {
        let fetched = self.count_in(&self.boxes, items.len());
        self.progress.advance_to(self.count() as f64 * (1.0 - BOXES_SHARE) + fetched * BOXES_SHARE * 0.99);
        self.mesh.boxes(items, boxes);
    }

    fn keys(&self, items: &[u32], grid: &mut MortonGrid, keys: &mut [MortonKey]) {
        self.mesh.keys(items, grid, keys);
        self.progress.advance_to(self.count_in(&self.keys, items.len()) * KEYS_SHARE);
    }
}
