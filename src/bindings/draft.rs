//! A mesh on its way in from JavaScript, array by array and slice by slice.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::transfer::append;
use crate::bvh::{Node, Tree};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;
use crate::mesh::{Coordinates, MeshSource};

/// `js/draft.ts` has the same order.
#[derive(Clone, Copy)]
pub enum Field {
    Singles,
    Doubles,
    Indices,
    Colors,
    Polygons,
    Nodes,
    Order,
}

impl Field {
    pub fn from_number(number: usize) -> Self {
        [Self::Singles, Self::Doubles, Self::Indices, Self::Colors, Self::Polygons, Self::Nodes, Self::Order][number]
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Draft {
    source: MeshSource,
    nodes: Vec<Node>,
    order: Vec<u32>,
}

#[wasm_bindgen]
impl Draft {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins an array that will hold this many bytes.
    pub fn begin(&mut self, field: usize, bytes: f64) -> Result<()> {
        // The cast saturates, so a length past 32 bits fails as any other that is too large.
        let (source, bytes) = (&mut self.source, bytes as usize);
        match Field::from_number(field) {
            Field::Singles => source.positions = Coordinates::Single(memory::with_capacity(bytes / 4 + 1)?),
            Field::Doubles => source.positions = Coordinates::Double(memory::with_capacity(bytes / 8)?),
            Field::Indices => source.indices = Some(memory::with_capacity(bytes / 4)?),
            Field::Colors => source.colors = Some(memory::with_capacity(bytes)?),
            Field::Polygons => source.polygons = Some(memory::with_capacity(bytes / 4)?),
            Field::Nodes => self.nodes = memory::with_capacity(bytes / size_of::<Node>())?,
            Field::Order => self.order = memory::with_capacity(bytes / 4)?,
        }
        Ok(())
    }

    pub fn append(&mut self, field: usize, bytes: &Uint8Array) -> Result<()> {
        let source = &mut self.source;
        match (Field::from_number(field), &mut source.positions) {
            (Field::Singles | Field::Doubles, Coordinates::Single(values)) => append(values, bytes),
            (Field::Singles | Field::Doubles, Coordinates::Double(values)) => append(values, bytes),
            (Field::Indices, _) => append(source.indices.get_or_insert_default(), bytes),
            (Field::Colors, _) => append(source.colors.get_or_insert_default(), bytes),
            (Field::Polygons, _) => append(source.polygons.get_or_insert_default(), bytes),
            (Field::Nodes, _) => append(&mut self.nodes, bytes),
            (Field::Order, _) => append(&mut self.order, bytes),
        }
    }
}

impl Draft {
    pub fn take_source(&mut self) -> MeshSource {
        std::mem::take(&mut self.source)
    }

    pub fn take_tree(&mut self, bounds: Aabb) -> Tree {
        Tree::from_parts(std::mem::take(&mut self.nodes), std::mem::take(&mut self.order), bounds)
    }
}
