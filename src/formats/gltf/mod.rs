//! glTF 2 and GLB. A plan is made from the JSON alone, so every limit is checked before a buffer is fetched or decoded.

mod accessor;
mod buffers;
mod container;
mod data_uri;
mod document;
mod draco;
mod extensions;
mod json;
mod meshopt;
mod nodes;
mod part_tree;
mod plan;
mod pose;
mod primitive;
mod schema;
mod skin;

use glam::DMat4;

use super::{Needs, Progress, text};
use crate::asset::{Asset, Placement};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use buffers::Buffers;
use container::Container;
use document::Document;
use nodes::Instances;
use plan::Plan;
use skin::Joint;

pub fn needs(bytes: &[u8]) -> Result<Needs> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let plan = Plan::new(&document)?;
    Ok(Needs { uris: buffers::external_uris(&document, &plan.views)?, draco: plan.has_draco() })
}

pub fn read(bytes: &[u8], files: &[(String, Vec<u8>)], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let mut plan = Plan::new(&document)?;
    let buffers = Buffers::load(&document, &plan.views, files)?;
    // Decoded triangles stand in for the position in the file.
    const BYTES_PER_TRIANGLE: usize = 24;
    let mut progress = Progress::new(report, plan.triangles as usize * BYTES_PER_TRIANGLE);
    let mut triangles = 0;
    let skins = joints_of_skins(&document, &plan, &buffers)?;
    let mut meshes = memory::with_capacity(plan.parts.len())?;
    let mut skin_transforms = memory::with_capacity(plan.parts.len())?;
    for part in &plan.parts {
        let primitive = &plan.primitives[part.primitive];
        let joints = part.deformation.skin.map_or(&[][..], |skin| &skins[skin.item.index]);
        let (mesh, to_world) = primitive.read(&part.deformation, joints, &buffers, &mut plan.fault)?;
        meshes.push(mesh);
        skin_transforms.push(to_world);
        triangles += primitive.triangles;
        progress.advance_to(triangles * BYTES_PER_TRIANGLE);
    }
    let mut warnings = Vec::new();
    if plan.is_deformed {
        warnings.push(
            "the model has skins or morph targets: it stands in its rest pose, and no animation is played".into(),
        );
    }
    warnings.extend(plan.fault.warning());
    warnings.extend(extensions::warning(&document.root).map(String::from));
    let nodes = part_tree::read(&document, &plan)?;
    Ok(Asset { meshes, nodes, placements: placements(&document, &plan, &skin_transforms, &buffers)?, warnings })
}

fn joints_of_skins<'a>(document: &'a Document<'a>, plan: &Plan, buffers: &Buffers) -> Result<Vec<Vec<Option<Joint>>>> {
    let worlds = if plan.skins.is_empty() { Vec::new() } else { nodes::world_transforms(document)? };
    let mut skins = memory::with_capacity(plan.skins.len())?;
    for skin in &plan.skins {
        skins.push(skin.map_or(Ok(Vec::new()), |skin| skin.joints(&worlds, buffers))?);
    }
    Ok(skins)
}

/// `skin_transforms` has, for each part that is skinned, what places it in its node's stead.
fn placements<'a>(
    document: &'a Document<'a>,
    plan: &Plan,
    skin_transforms: &[Option<DMat4>],
    buffers: &Buffers,
) -> Result<Vec<Placement>> {
    let mut placements = memory::with_capacity(plan.objects as usize)?;
    let mut ancestors = Vec::<(DMat4, bool)>::new();
    nodes::walk(document, &mut |node, depth| {
        ancestors.truncate(depth);
        let (above, visible) = *ancestors.last().unwrap_or(&(DMat4::IDENTITY, true));
        let (world, visible) = (above * nodes::local_transform(node)?, visible && !nodes::is_hidden(node));
        ancestors.try_push((world, visible))?;
        let parts = &plan.nodes[node.index];
        if parts.is_empty() {
            return Ok(());
        }
        let mesh = node.resolve::<schema::Mesh>(node.json.mesh)?;
        let name = if node.json.name.keyword().is_empty() { mesh.json.name } else { node.json.name };
        let name = text::name(name.text()?.as_bytes())?;
        for &instance in &Instances::of(node)?.transforms(buffers)? {
            for mesh in parts.clone() {
                let transform = skin_transforms[mesh].map_or(world * instance, |skin| instance * skin);
                if !transform.is_finite() {
                    return Err(node.error("its transform is not finite"));
                }
                let (name, color) = (memory::string(&name)?, plan.primitives[plan.parts[mesh].primitive].color);
                placements.try_push(Placement { mesh, name, transform, color, visible })?;
            }
        }
        Ok(())
    })?;
    Ok(placements)
}
