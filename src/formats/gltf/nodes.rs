//! The node hierarchy: its order, its transforms and its GPU instances.

use glam::{DMat4, DQuat, DVec3, DVec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, NodeItem};
use super::schema;
use crate::error::Result;
use crate::formats::{MAX_NODE_DEPTH, MAX_NODES, limits, text};
use crate::memory::{self, TryGrow};

const CYCLE: &str = "the node is its own ancestor: the nodes form a cycle";

/// Gives `visit` each node of the default scene with its depth, parents first. A node that has several parents,
/// against the standard, comes once for each.
pub fn walk<'a>(document: &'a Document<'a>, visit: &mut dyn FnMut(NodeItem<'a>, usize) -> Result<()>) -> Result<()> {
    let mut is_on_path = memory::filled(false, document.root.nodes.len())?;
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
            if let Some(child) = node.json.children.get(*done) {
                *done += 1;
                next = Some(node.resolve(*child)?);
            } else {
                is_on_path[node.index] = false;
                path.pop();
            }
        }
    }
    Ok(())
}

/// A file without scenes shows the nodes that have no parent.
fn roots<'a>(document: &'a Document<'a>) -> Result<Vec<NodeItem<'a>>> {
    let top = document.top();
    let mut roots = Vec::new();
    if let Some(scene) = top.follow::<schema::Scene>(top.json.scene)?.or(top.entry(0)) {
        for &node in scene.json.nodes.iter() {
            roots.try_push(scene.resolve(node)?)?;
        }
        return Ok(roots);
    }
    let nodes = (0..).map_while(|index| top.entry::<schema::Node>(index));
    let mut has_parent = memory::filled(false, document.root.nodes.len())?;
    for node in nodes.clone() {
        for &child in node.json.children.iter() {
            has_parent[node.resolve::<schema::Node>(child)?.index] = true;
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

/// Of every node, in the scene or not, since a joint may be any. NaN in a cycle, and from a faulty transform down.
pub fn world_transforms<'a>(document: &'a Document<'a>) -> Result<Vec<DMat4>> {
    let top = document.top();
    let nodes = (0..).map_while(|index| top.entry::<schema::Node>(index));
    let children = |node: NodeItem<'a>| {
        node.json.children.iter().filter_map(move |child| top.entry::<schema::Node>(child.integer()?))
    };
    // Taken when the node is reached, so that one with several parents comes once.
    let mut awaits_parent = memory::filled(false, document.root.nodes.len())?;
    nodes.clone().flat_map(children).for_each(|child| awaits_parent[child.index] = true);
    let mut waiting = Vec::new();
    for root in nodes.filter(|node| !awaits_parent[node.index]) {
        waiting.try_push((root, None))?;
    }
    let mut worlds = memory::filled(DMat4::NAN, awaits_parent.len())?;
    while let Some((node, parent)) = waiting.pop() {
        let above = parent.map_or(DMat4::IDENTITY, |parent: usize| worlds[parent]);
        worlds[node.index] = above * local_transform(node).unwrap_or(DMat4::NAN);
        for child in children(node) {
            if std::mem::take(&mut awaits_parent[child.index]) {
                waiting.try_push((child, Some(node.index)))?;
            }
        }
    }
    Ok(worlds)
}

/// Its own, or else that of the mesh that it draws.
pub fn name(node: NodeItem, draws_mesh: bool) -> Result<String> {
    let mut name = node.json.name;
    if draws_mesh && name.keyword().is_empty() {
        name = node.resolve::<schema::Mesh>(node.json.mesh)?.json.name;
    }
    text::name(name.text()?.as_bytes())
}

/// By its own `KHR_node_visibility`, which hides its descendants too.
pub fn is_hidden(node: NodeItem) -> bool {
    node.json.extensions.visibility.get("visible").boolean() == Some(false)
}

pub fn local_transform(node: NodeItem) -> Result<DMat4> {
    if let Some(matrix) = node.numbers(&node.json.matrix, "matrix")? {
        let matrix = DMat4::from_cols_array(&matrix);
        // An exporter that inverts matrices leaves rounding errors in the last row.
        if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
            return Err(node.error("its matrix is not affine"));
        }
        let mut affine = matrix;
        (affine.x_axis.w, affine.y_axis.w, affine.z_axis.w, affine.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
        return Ok(affine);
    }
    Ok(DMat4::from_scale_rotation_translation(
        node.numbers(&node.json.scale, "scale")?.map_or(DVec3::ONE, DVec3::from),
        node.numbers(&node.json.rotation, "rotation")?.map_or(DQuat::IDENTITY, DQuat::from_array),
        node.numbers(&node.json.translation, "translation")?.map_or(DVec3::ZERO, DVec3::from),
    ))
}

/// The attributes of an instance, and how many numbers each has.
const INSTANCE_ATTRIBUTES: [(&str, usize); 3] = [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)];

/// A node's `EXT_mesh_gpu_instancing`. A node without it has one instance.
pub struct Instances<'a> {
    pub count: usize,
    pub accessors: [Option<Accessor<'a>>; 3],
}

impl<'a> Instances<'a> {
    pub fn of(node: NodeItem<'a>) -> Result<Self> {
        let mut accessors = [None; 3];
        let Some(extension) = node.json.extensions.instancing.as_deref() else {
            return Ok(Self { count: 1, accessors });
        };
        let attributes = &extension.attributes;
        let mut count = None;
        for ((key, width), accessor) in INSTANCE_ATTRIBUTES.iter().zip(&mut accessors) {
            *accessor = Accessor::named(node, attributes.get(key), *width)?;
            if accessor.is_some_and(|accessor| *count.get_or_insert(accessor.count) != accessor.count) {
                return Err(node.error("its instance attributes differ in count"));
            }
        }
        if count.is_none()
            && let Some(&(_, index)) = attributes.0.iter().rfind(|(key, _)| key.starts_with('_'))
            && let Some(custom) = node.follow::<schema::Accessor>(index)?
        {
            count = Some(custom.integer(custom.json.count, "count")?);
        }
        if count == Some(0) {
            return Err(node.error("its instance attributes are empty"));
        }
        Ok(Self { count: count.unwrap_or(1), accessors })
    }

    pub fn transforms(&self, buffers: &Buffers) -> Result<Vec<DMat4>> {
        let read = |attribute: usize| {
            let width = INSTANCE_ATTRIBUTES[attribute].1;
            self.accessors[attribute].map_or(Ok(Vec::new()), |accessor| accessor.floats(buffers, width))
        };
        let (translations, rotations, scales) = (read(0)?, read(1)?, read(2)?);
        let vector = |values: &[f32], instance: usize| {
            values.as_chunks::<3>().0.get(instance).map(|it| it.map(f64::from).into())
        };
        memory::collected((0..self.count).map(|instance| {
            let rotation = rotations.as_chunks().0.get(instance).map(|it| DQuat::from_array(it.map(f64::from)));
            DMat4::from_scale_rotation_translation(
                vector(&scales, instance).unwrap_or(DVec3::ONE),
                rotation.unwrap_or_default(),
                vector(&translations, instance).unwrap_or_default(),
            )
        }))
    }
}
