//! The node hierarchy: its order, its transforms and its GPU instances.

use glam::{DMat4, DQuat, DVec3, DVec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, Item};
use super::json::CUSTOM_ATTRIBUTE;
use crate::error::Result;
use crate::formats::{MAX_NODE_DEPTH, MAX_NODES, limits};
use crate::memory::{self, TryGrow};

const CYCLE: &str = "the node is its own ancestor: the nodes form a cycle";

/// Gives `visit` each node of the default scene with its depth, parents first. A node that has several parents,
/// against the standard, comes once for each.
pub fn walk<'a>(document: &'a Document<'a>, visit: &mut dyn FnMut(Item<'a>, usize) -> Result<()>) -> Result<()> {
    let mut is_on_path = memory::filled(false, document.count("nodes"))?;
    // Each node from the root down, with the number of its children that are done.
    let mut path = Vec::new();
    let mut visits = 0;
    for root in roots(document)? {
        let mut next = Some(root);
        loop {
            if let Some(node) = next.take() {
                if std::mem::replace(&mut is_on_path[node.index], true) {
                    return Err(node.error(CYCLE));
                }
                visits += 1;
                limits::check(visits, MAX_NODES, "placed nodes")?;
                limits::check(path.len() as u64 + 1, MAX_NODE_DEPTH, "levels of nodes")?;
                visit(node, path.len())?;
                path.try_push((node, 0))?;
            }
            let Some((node, done)) = path.last_mut() else { break };
            if let Some(child) = node.get("children").array().get(*done) {
                *done += 1;
                next = Some(node.resolve(child, "nodes")?);
            } else {
                is_on_path[node.index] = false;
                path.pop();
            }
        }
    }
    Ok(())
}

/// A file without scenes shows the nodes that have no parent.
fn roots<'a>(document: &'a Document<'a>) -> Result<Vec<Item<'a>>> {
    let top = document.root();
    let mut roots = Vec::new();
    if let Some(scene) = top.follow("scene", "scenes")?.or(top.entry("scenes", 0)) {
        for node in scene.get("nodes").array() {
            roots.try_push(scene.resolve(node, "nodes")?)?;
        }
        return Ok(roots);
    }
    let nodes = (0..).map_while(|index| top.entry("nodes", index));
    let mut has_parent = memory::filled(false, document.count("nodes"))?;
    for node in nodes.clone() {
        for child in node.get("children").array() {
            has_parent[node.resolve(child, "nodes")?.index] = true;
        }
    }
    for node in nodes.filter(|node| !has_parent[node.index]) {
        roots.try_push(node)?;
    }
    if roots.is_empty() && !has_parent.is_empty() {
        return Err(top.error("every node has a parent: the nodes form a cycle"));
    }
    Ok(roots)
}

pub fn local_transform(node: Item) -> Result<DMat4> {
    let mut matrix = [0.0; 16];
    if node.read_numbers("matrix", &mut matrix)? {
        let matrix = DMat4::from_cols_array(&matrix);
        // An exporter that inverts matrices leaves rounding errors in the last row.
        if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
            return Err(node.error("its matrix is not affine"));
        }
        let mut affine = matrix;
        (affine.x_axis.w, affine.y_axis.w, affine.z_axis.w, affine.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
        return Ok(affine);
    }
    let mut parts = NO_CHANGE;
    for ((key, _, width), part) in PARTS.iter().zip(&mut parts) {
        node.read_numbers(key, &mut part[..*width])?;
    }
    Ok(compose(&parts))
}

/// The parts of a transform: the key in a node, the key in the instancing extension, and how many numbers.
const PARTS: [(&str, &str, usize); 3] =
    [("translation", "TRANSLATION", 3), ("rotation", "ROTATION", 4), ("scale", "SCALE", 3)];
const NO_CHANGE: [[f64; 4]; 3] = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [1.0; 4]];

#[inline(never)]
fn compose([translation, rotation, scale]: &[[f64; 4]; 3]) -> DMat4 {
    let (scale, translation) = (DVec3::from_slice(scale), DVec3::from_slice(translation));
    DMat4::from_scale_rotation_translation(scale, DQuat::from_array(*rotation), translation)
}

/// One copy of the long product serves every caller.
#[inline(never)]
pub fn combine(outer: &DMat4, inner: &DMat4) -> DMat4 {
    *outer * *inner
}

/// A node's `EXT_mesh_gpu_instancing`. A node without it has one instance.
pub struct Instances<'a> {
    pub count: usize,
    pub accessors: [Option<Accessor<'a>>; 3],
}

impl<'a> Instances<'a> {
    pub fn of(node: Item<'a>) -> Result<Self> {
        let mut accessors = [None; 3];
        let Some(extension) = node.extension("EXT_mesh_gpu_instancing") else {
            return Ok(Self { count: 1, accessors });
        };
        let attributes = extension.child("attributes");
        let mut count = None;
        for ((_, key, width), accessor) in PARTS.iter().zip(&mut accessors) {
            *accessor = Accessor::named(attributes, key, *width)?;
            if accessor.is_some_and(|accessor| *count.get_or_insert(accessor.count) != accessor.count) {
                return Err(node.error("its instance attributes differ in count"));
            }
        }
        if count.is_none()
            && let Some(custom) = attributes.follow(CUSTOM_ATTRIBUTE, "accessors")?
        {
            count = Some(custom.integer("count")?);
        }
        if count == Some(0) {
            return Err(node.error("its instance attributes are empty"));
        }
        Ok(Self { count: count.unwrap_or(1), accessors })
    }

    pub fn transforms(&self, buffers: &Buffers) -> Result<Vec<DMat4>> {
        let mut columns = [const { Vec::new() }; 3];
        for ((column, accessor), (_, _, width)) in columns.iter_mut().zip(&self.accessors).zip(&PARTS) {
            if let Some(accessor) = accessor {
                *column = accessor.floats(buffers, *width)?;
            }
        }
        let mut transforms = memory::with_capacity(self.count)?;
        for instance in 0..self.count {
            let mut parts = NO_CHANGE;
            for ((part, column), (_, _, width)) in parts.iter_mut().zip(&columns).zip(&PARTS) {
                for (number, &value) in part[..*width].iter_mut().zip(column.iter().skip(instance * width)) {
                    *number = value.into();
                }
            }
            transforms.push(compose(&parts));
        }
        Ok(transforms)
    }
}
