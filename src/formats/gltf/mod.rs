//! glTF 2 and GLB. A plan is made from the JSON alone, so every limit is checked before a buffer is fetched or decoded.

mod accessor;
mod buffers;
mod data_uri;
mod document;
mod draco;
mod json;
mod meshopt;
mod nodes;
mod plan;
mod primitive;

use glam::DMat4;

use super::{Model, Needs, Part, Placement, Progress, text};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use buffers::Buffers;
use document::Document;
use nodes::Instances;
use plan::Plan;

pub fn needs(bytes: &[u8]) -> Result<Needs> {
    let document = Document::parse(bytes)?;
    let plan = Plan::new(&document)?;
    Ok(Needs { uris: buffers::external_uris(&document, &plan.views)?, draco: plan.has_draco() })
}

pub fn read(bytes: &[u8], files: &[(String, Vec<u8>)], report: &mut dyn FnMut(f64)) -> Result<Model> {
    let document = Document::parse(bytes)?;
    let plan = Plan::new(&document)?;
    let buffers = Buffers::load(&document, &plan.views, files)?;
    // Decoded triangles stand in for the position in the file.
    const BYTES_PER_TRIANGLE: usize = 24;
    let mut progress = Progress::new(report, plan.triangles as usize * BYTES_PER_TRIANGLE);
    let mut triangles = 0;
    let mut parts = memory::with_capacity(plan.primitives.len())?;
    for primitive in &plan.primitives {
        parts.push(Part { source: primitive.read(&buffers)?, groups: Vec::new() });
        triangles += primitive.triangles;
        progress.reach(triangles * BYTES_PER_TRIANGLE);
    }
    let mut warnings = Vec::new();
    if plan.is_deformed {
        warnings.push("the model has skins or morph targets, which are not applied: it stands in its rest pose".into());
    }
    Ok(Model { parts, placements: place(&document, &plan, &buffers)?, warnings })
}

fn place<'a>(document: &'a Document<'a>, plan: &Plan, buffers: &Buffers) -> Result<Vec<Placement>> {
    let mut placements = memory::with_capacity(plan.objects as usize)?;
    let mut ancestors = Vec::<DMat4>::new();
    nodes::walk(document, &mut |node, depth| {
        ancestors.truncate(depth);
        let world = nodes::combine(ancestors.last().unwrap_or(&DMat4::IDENTITY), &nodes::local_transform(node)?);
        ancestors.try_push(world)?;
        let Some(mesh) = node.follow("mesh", "meshes")? else { return Ok(()) };
        let Some(parts) = plan.meshes[mesh.index].clone().filter(|parts| !parts.is_empty()) else { return Ok(()) };
        let name = if node.get("name").raw().is_empty() { mesh.get("name") } else { node.get("name") }.name()?;
        for instance in &Instances::of(node)?.transforms(buffers)? {
            let transform = nodes::combine(&world, instance);
            if !transform.is_finite() {
                return Err(node.error("its transform is not finite"));
            }
            for part in parts.clone() {
                let (name, color) = (text::string(name.as_bytes())?, plan.primitives[part].color);
                placements.try_push(Placement { part, name, transform, color })?;
            }
        }
        Ok(())
    })?;
    Ok(placements)
}
