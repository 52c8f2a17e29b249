//! glTF 2 and GLB. A plan is made from the JSON alone, so every limit is checked before a buffer is fetched or decoded.

mod accessor;
mod buffers;
mod container;
mod data_uri;
mod document;
mod draco;
mod extensions;
mod fault;
mod json;
mod materials;
mod meshopt;
mod nodes;
mod part_tree;
mod plan;
mod pose;
mod primitive;
mod schema;
mod shading;
mod skin;
mod textures;

use glam::DMat4;

use super::{Module, Needs, Options, Progress};
use crate::asset::{Appearance, Asset, Placement};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use buffers::Buffers;
use container::Container;
use document::Document;
use nodes::Instances;
use plan::Plan;
use skin::Joint;
use textures::Textures;

pub fn needs(bytes: &[u8], all_primitives: bool) -> Result<Needs> {
    let container = Container::open(bytes)?;
    // Most files need nothing, and are then parsed in full only once.
    let schema::Outline { meshes, buffers } = json::parse(&container.json, container.json_offset)?;
    if !buffers.iter().any(buffers::is_external) && !meshes.0.contains("KHR_draco_mesh_compression") {
        return Ok(Needs { module: Module::Gltf, ..Needs::default() });
    }
    let document = Document::parse(&container)?;
    let plan = Plan::new(&document, all_primitives)?;
    let uris = buffers::external_uris(&document, &plan.views, &[])?;
    let optional_uris = buffers::external_uris(&document, &plan.optional_views, &uris).unwrap_or_default();
    Ok(Needs { uris, optional_uris, module: if plan.has_draco() { Module::Draco } else { Module::Gltf } })
}

pub fn read(bytes: &[u8], files: &[(String, Vec<u8>)], options: Options, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let mut plan = Plan::new(&document, options.all_primitives)?;
    let mut buffers = Buffers::load(&document, &plan.views, files)?;
    buffers.add_optional(&plan.optional_views, &mut plan.appearance_fault);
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
        let (mesh, to_world) =
            primitive.read(&part.deformation, joints, &buffers, &mut plan.fault, &mut plan.appearance_fault)?;
        meshes.push(mesh);
        skin_transforms.push(to_world);
        triangles += primitive.triangles;
        progress.advance_to(triangles * BYTES_PER_TRIANGLE);
    }
    let (appearance, lists) = appearance(&document, &mut plan, &mut buffers, !options.skips_images)?;
    let mut warnings = Vec::new();
    if plan.is_deformed {
        warnings.push(
            "the model has skins or morph targets: it stands in its rest pose, and no animation is played".into(),
        );
    }
    warnings.extend(plan.fault.warning("pose"));
    warnings.extend(plan.appearance_fault.warning("look"));
    warnings.extend(extensions::warning(&document.root).map(String::from));
    let nodes = part_tree::read(&document, &plan)?;
    Ok(Asset {
        meshes,
        nodes,
        placements: placements(&document, &plan, &skin_transforms, &lists, &buffers)?,
        appearance,
        unit: Some("meter".into()),
        warnings,
    })
}

/// Each material that is placed is a list of one. With it comes the index of each material's list.
fn appearance<'a>(
    document: &'a Document<'a>,
    plan: &mut Plan<'a>,
    buffers: &mut Buffers<'a>,
    images: bool,
) -> Result<(Appearance, Vec<Option<u32>>)> {
    let mut textures =
        Textures::new(images.then_some(document.root.images.len()), buffers, &mut plan.appearance_fault)?;
    let (mut lists, mut indices) = (Vec::new(), memory::filled(None, document.root.materials.len())?);
    for material in plan.primitives.iter().filter_map(|primitive| primitive.material) {
        if indices[material.index].is_none() {
            indices[material.index] = Some(lists.len() as u32);
            memory::check_headroom()?;
            lists.try_push(vec![materials::read(material, &mut textures)?])?;
        }
    }
    Ok((Appearance { lists, images: textures.files, ..Appearance::default() }, indices))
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
    lists: &[Option<u32>],
    buffers: &Buffers,
) -> Result<Vec<Placement>> {
    let mut placements = memory::with_capacity(plan.objects as usize)?;
    // Lines and points come last, so that the ids of the triangles' objects do not depend on them.
    let mut thin = Vec::new();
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
        let name = nodes::name(node, true)?;
        for &instance in &Instances::of(node)?.transforms(buffers)? {
            for mesh in parts.clone() {
                let transform = skin_transforms[mesh].map_or(world * instance, |skin| instance * skin);
                if !transform.is_finite() {
                    return Err(node.error("its transform is not finite"));
                }
                let primitive::Primitive { color, material, .. } = plan.primitives[plan.parts[mesh].primitive];
                let (name, materials) = (memory::string(&name)?, material.and_then(|material| lists[material.index]));
                // So is glTF's default material.
                let has_one_side = material.is_none_or(|material| material.json.double_sided.boolean() != Some(true));
                let (list, single_sided) =
                    if plan.is_thin(mesh) { (&mut thin, false) } else { (&mut placements, has_one_side) };
                list.try_push(Placement { mesh, name, transform, color, materials, single_sided, visible })?;
            }
        }
        Ok(())
    })?;
    placements.append(&mut thin);
    Ok(placements)
}
