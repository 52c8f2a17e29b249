//! The default pose: what a node's morph weights and skin do to its mesh. It is baked into the vertices.
//!
//! A faulty skin or target is left out with a warning, since the triangles can be had without it.

use glam::DMat4;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Item, NodeItem};
use super::draco::Decoded;
use super::fault::Fault;
use super::schema;
use super::skin::{Blend, Joint, Skin};
use crate::error::Result;
use crate::memory::{self, TryGrow};

/// Of four joints each. Finding a set takes a search, so their number needs an end.
const MAX_JOINT_SETS: usize = 64;

/// Nodes that have the same pose share their vertices.
#[derive(PartialEq, Eq, Hash)]
pub struct Pose {
    mesh: usize,
    skin: Option<usize>,
    /// Each morph target that has a weight, and the bits of that weight.
    weights: Vec<(usize, u64)>,
}

impl Pose {
    pub fn of<'a>(node: NodeItem<'a>, mesh: Item<'a, schema::Mesh<'a>>, fault: &mut Fault) -> Result<Self> {
        let skin = fault.unless(node.follow::<schema::Skin>(node.json.skin)).flatten();
        let mut weights = Vec::new();
        let given = if node.json.weights.is_empty() { &mesh.json.weights } else { &node.json.weights };
        for (target, weight) in given.iter().enumerate() {
            match weight.number().filter(|weight| weight.is_finite()) {
                Some(0.0) => {}
                Some(weight) => weights.try_push((target, weight.to_bits()))?,
                None => fault.note(node.error("a morph weight is not a number")),
            }
        }
        Ok(Self { mesh: mesh.index, skin: skin.map(|skin| skin.index), weights })
    }
}

/// What a pose does to one primitive.
pub struct Deformation<'a> {
    item: Item<'a, schema::Primitive<'a>>,
    /// Displacements and their weights.
    targets: Vec<(Accessor<'a>, f64)>,
    pub normal_targets: Vec<(Accessor<'a>, f64)>,
    pub skin: Option<Skin<'a>>,
    /// `JOINTS_n` and `WEIGHTS_n`, if there is a skin.
    sets: Vec<[Accessor<'a>; 2]>,
}

/// A primitive's vertices in their pose.
pub struct Posed {
    pub positions: Vec<f64>,
    /// Stands in for the node's world transform, which does not count for a skin.
    pub to_world: Option<DMat4>,
}

impl<'a> Deformation<'a> {
    pub fn new(item: Item<'a, schema::Primitive<'a>>, vertices: usize, pose: &Pose, fault: &mut Fault) -> Result<Self> {
        let per_vertex = |index, width| -> Result<_> {
            let accessor = Accessor::named(item, index, width)?;
            accessor.map(|accessor| accessor.check(vertices).map(|()| accessor)).transpose()
        };
        let (mut targets, mut normal_targets) = (Vec::new(), Vec::new());
        for &(target, weight) in &pose.weights {
            let Some(target) = item.json.targets.get(target) else { break };
            if let Some(Some(displacements)) = fault.unless(per_vertex(target.get("POSITION"), 3)) {
                targets.try_push((displacements, f64::from_bits(weight)))?;
            }
            if let Some(Some(displacements)) = fault.unless(per_vertex(target.get("NORMAL"), 3)) {
                normal_targets.try_push((displacements, f64::from_bits(weight)))?;
            }
        }
        let skin = pose.skin.and_then(|skin| fault.unless(Skin::new(item.entry(skin)?)));
        let mut sets = Vec::new();
        for set in (0..MAX_JOINT_SETS).take_while(|_| skin.is_some()) {
            let [joints, weights] =
                set_names(set).map(|name| fault.unless(per_vertex(item.json.attributes.get(&name), 4)).flatten());
            let (Some(mut joints), Some(mut weights)) = (joints, weights) else { break };
            (joints.is_normalized, weights.is_normalized) = (false, true);
            sets.try_push([joints, weights])?;
        }
        // Normals that move where no vertex does are not worth a copy of the vertices.
        normal_targets.retain(|_| !targets.is_empty());
        Ok(Self { item, targets, normal_targets, skin: skin.filter(|_| !sets.is_empty()), sets })
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.skin.is_none()
    }

    /// Those that have an element for each vertex.
    pub fn accessors(&self) -> impl Iterator<Item = &Accessor<'a>> {
        self.targets.iter().map(|(accessor, _)| accessor).chain(self.sets.as_flattened())
    }

    /// Morphs, and then skins. `joints` are those of `self.skin`. `normals` may be empty, and are posed in place.
    pub fn apply(
        &self,
        stored: &[f32],
        normals: &mut [f32],
        decoded: Option<&Decoded>,
        joints: &[Option<Joint>],
        buffers: &Buffers,
        fault: &mut Fault,
    ) -> Result<Posed> {
        let mut positions = memory::collected(stored.iter().map(|&value| f64::from(value)))?;
        let vertices = stored.len() / 3;
        // A Draco encoder that splits or merges vertices leaves the plain accessors out of step with them.
        let read_plain = |accessor: &Accessor, width, fault: &mut Fault| {
            if decoded.is_some() && accessor.count != vertices {
                fault.note(accessor.item.error("its count is not that of the Draco vertices"));
                return Ok(Vec::new());
            }
            accessor.floats(buffers, width)
        };
        for (displacements, weight) in &self.targets {
            displace(&mut positions, &read_plain(displacements, 3, fault)?, *weight);
        }
        for (displacements, weight) in self.normal_targets.iter().filter(|(it, _)| it.is_loaded(buffers)) {
            let displacements = read_plain(displacements, 3, fault);
            for (component, displacement) in normals.iter_mut().zip(fault.unless(displacements).unwrap_or_default()) {
                *component += *weight as f32 * displacement;
            }
        }
        if self.skin.is_none() {
            return Ok(Posed { positions, to_world: None });
        }
        let (points, mut blend) =
            (positions.as_chunks_mut().0, Blend::new(joints, vertices, normals.as_chunks_mut().0)?);
        for (set, accessors) in self.sets.iter().enumerate() {
            let mut read = |which: usize| {
                let (name, accessor) = (&set_names(set)[which], &accessors[which]);
                let compressed = decoded.map(|decoded| decoded.floats(name, 4, accessor.is_normalized)).transpose()?;
                compressed.flatten().map_or_else(|| read_plain(accessor, 4, fault), Ok)
            };
            blend.add_set(points, &read(0)?, &read(1)?, set == 0);
        }
        if blend.has_bad_joint {
            fault.note(self.item.error("a vertex names a joint that is missing or not finite"));
        }
        let to_world = Some(blend.finish(points));
        Ok(Posed { positions, to_world })
    }
}

fn set_names(set: usize) -> [String; 2] {
    [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")]
}

#[inline(never)]
fn displace(positions: &mut [f64], displacements: &[f32], weight: f64) {
    for (position, &displacement) in positions.iter_mut().zip(displacements) {
        *position += weight * f64::from(displacement);
    }
}
