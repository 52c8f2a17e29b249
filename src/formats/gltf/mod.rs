//! glTF 2 and GLB. A plan is made from the JSON alone, so every limit is checked before a buffer is fetched or decoded.

mod accessor;
mod buffers;
mod container;
mod data_uri;
mod document;
mod draco;
mod json;
mod meshopt;
mod nodes;
mod plan;
mod primitive;
mod schema;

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

pub fn needs(bytes: &[u8]) -> Result<Needs> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let plan = Plan::new(&document)?;
    Ok(Needs { uris: buffers::external_uris(&document, &plan.views)?, draco: plan.has_draco() })
}

pub fn read(bytes: &[u8], files: &[(String, Vec<u8>)], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let plan = Plan::new(&document)?;
    let buffers = Buffers::load(&document, &plan.views, files)?;
    // Decoded triangles stand in for the position in the file.
    const BYTES_PER_TRIANGLE: usize = 24;
    let mut progress = Progress::new(report, plan.triangles as usize * BYTES_PER_TRIANGLE);
    let mut triangles = 0;
    let mut meshes = memory::with_capacity(plan.primitives.len())?;
    for primitive in &plan.primitives {
        meshes.push(primitive.read(&buffers)?);
        triangles += primitive.triangles;
        progress.advance_to(triangles * BYTES_PER_TRIANGLE);
    }
    let mut warnings = Vec::new();
    if plan.is_deformed {
        warnings.push("the model has skins or morph targets, which are not applied: it stands in its rest pose".into());
    }
    Ok(Asset { meshes, placements: placements(&document, &plan, &buffers)?, warnings })
}

fn placements<'a>(document: &'a Document<'a>, plan: &Plan, buffers: &Buffers) -> Result<Vec<Placement>> {
    let mut placements = memory::with_capacity(plan.objects as usize)?;
    let mut ancestors = Vec::<DMat4>::new();
    nodes::walk(document, &mut |node, depth| {
        ancestors.truncate(depth);
        let world = *ancestors.last().unwrap_or(&DMat4::IDENTITY) * nodes::local_transform(node)?;
        ancestors.try_push(world)?;
        let Some(mesh) = node.follow::<schema::Mesh>(node.json.mesh)? else { return Ok(()) };
        let Some(primitives) = plan.meshes[mesh.index].clone().filter(|primitives| !primitives.is_empty()) else {
            return Ok(());
        };
        let name = if node.json.name.keyword().is_empty() { mesh.json.name } else { node.json.name };
        let name = text::name(name.text()?.as_bytes())?;
        for instance in &Instances::of(node)?.transforms(buffers)? {
            let transform = world * *instance;
            if !transform.is_finite() {
                return Err(node.error("its transform is not finite"));
            }
            for mesh in primitives.clone() {
                let (name, color) = (memory::string(&name)?, plan.primitives[mesh].color);
                placements.try_push(Placement { mesh, name, transform, color })?;
            }
        }
        Ok(())
    })?;
    Ok(placements)
}
