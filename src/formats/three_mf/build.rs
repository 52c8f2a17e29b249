//! Follows the build through its components, reading each part when it is first needed.

use std::collections::HashMap;

use glam::DMat4;

use super::model::{ModelReader, Object, Reference};
use super::package::Package;
use super::slicer_names;
use crate::asset::{Appearance, Asset, Placement};
use crate::error::Result;
use crate::formats::limits::{self, *};
use crate::formats::names::Names;
use crate::formats::{Progress, bad_file, no_triangles};
use crate::material::Material;
use crate::memory::{self, TryGrow};
use crate::mesh::MeshSource;
use crate::scene::{NodeTreeBuilder, Span};

const PARTIAL_COLORS: &str = "some of the 3MF's colours are left out: they are textures, mixtures or faulty";

struct Resource {
    object: Object,
    /// Its places among the asset's meshes and lists of materials, once it has been placed.
    mesh: Option<(usize, Option<u32>)>,
    name: Option<Span>,
    is_on_path: bool,
}

/// An object on the way from a build item down.
struct Level {
    resource: usize,
    world: DMat4,
    components_done: usize,
}

struct Build<'a> {
    package: &'a Package<'a>,
    reader: ModelReader<'a>,
    is_part_read: Vec<bool>,
    resources: Vec<Resource>,
    by_id: HashMap<(usize, u32), usize>,
    slicer_names: HashMap<slicer_names::Key, String>,
    path: Vec<Level>,
    visits: u64,
    placed_triangles: u64,
    has_partial_colors: bool,
    meshes: Vec<MeshSource>,
    materials: Names,
    placements: Vec<Placement>,
    tree: NodeTreeBuilder,
}

pub fn place<'a>(package: &'a Package<'a>, progress: Progress<'a>) -> Result<Asset> {
    let mut build = Build {
        package,
        reader: ModelReader::new(package, progress),
        is_part_read: memory::filled(false, package.part_count())?,
        resources: Vec::new(),
        by_id: HashMap::new(),
        // A model is not refused for its slicer's settings.
        slicer_names: slicer_names::read(package).unwrap_or_default(),
        path: Vec::new(),
        visits: 0,
        placed_triangles: 0,
        has_partial_colors: false,
        meshes: Vec::new(),
        materials: Names::default(),
        placements: Vec::new(),
        tree: NodeTreeBuilder::default(),
    };
    let (unit, items) = build.read_part(package.root()?)?;
    let extras = build.tree.add_text(&format!("{{\"unit\":{}}}", serde_json::to_string(&unit).unwrap_or_default()))?;
    for item in items {
        build.enter(item, extras)?;
        while let Some(component) = build.next_component() {
            build.enter(component, Span::default())?;
        }
    }
    let Build { meshes, materials, placements, tree, has_partial_colors, .. } = build;
    if placements.is_empty() {
        return Err(no_triangles());
    }
    let warnings = has_partial_colors.then(|| PARTIAL_COLORS.into()).into_iter().collect();
    // As in a glTF, a material's colour is its object's.
    let mut appearance = Appearance::default();
    for name in materials.list {
        memory::check_headroom()?;
        appearance.lists.try_push(vec![Material { name: Some(name), ..Material::PLAIN }])?;
    }
    Ok(Asset { meshes, placements, nodes: tree.finish(), appearance, warnings })
}

impl Build<'_> {
    /// Returns its unit and its build, which count only for the root part.
    fn read_part(&mut self, part: usize) -> Result<(String, Vec<Reference>)> {
        self.is_part_read[part] = true;
        let model = self.reader.read(part)?;
        self.by_id.try_reserve(model.objects.len()).map_err(|_| memory::out_of_memory())?;
        for object in model.objects {
            if self.by_id.insert((part, object.id), self.resources.len()).is_some() {
                return Err(bad_file(format!("{}: two objects have the id {}", self.package.name_of(part), object.id)));
            }
            self.resources.try_push(Resource { object, mesh: None, name: None, is_on_path: false })?;
        }
        Ok((model.unit, model.build))
    }

    fn next_component(&mut self) -> Option<Reference> {
        loop {
            let level = self.path.last_mut()?;
            let resource = &mut self.resources[level.resource];
            if let Some(&component) = resource.object.components.get(level.components_done) {
                level.components_done += 1;
                return Some(component);
            }
            resource.is_on_path = false;
            self.path.pop();
        }
    }

    #[inline(never)]
    fn enter(&mut self, Reference { part, id, transform }: Reference, extras: Span) -> Result<()> {
        if !self.is_part_read[part] {
            self.read_part(part)?;
        }
        let package = self.package;
        let fault = |problem: &str| bad_file(format!("{}, object {id}: {problem}", package.name_of(part)));
        let index = *self.by_id.get(&(part, id)).ok_or_else(|| fault("it is placed, but there is no such object"))?;
        if std::mem::replace(&mut self.resources[index].is_on_path, true) {
            return Err(fault("it is a component of itself: the components form a cycle"));
        }
        self.visits += 1;
        limits::check(self.visits, MAX_NODES, "placed nodes")?;
        limits::check(self.path.len() as u64 + 1, MAX_NODE_DEPTH, "levels of nodes")?;
        let world = self.path.last().map_or(transform, |above| above.world * transform);
        if !world.is_finite() {
            return Err(fault("its transform is not finite"));
        }
        let name = self.name_of(index)?;
        let objects = self.place_mesh(index, world)?;
        self.tree.add_node(self.path.len(), name, extras, objects)?;
        self.path.try_push(Level { resource: index, world, components_done: 0 })
    }

    /// Settled when the object is first placed.
    fn name_of(&mut self, index: usize) -> Result<Span> {
        let item = self.path.first().map(|level| self.resources[level.resource].object.id);
        let Resource { object, name, .. } = &mut self.resources[index];
        if let Some(name) = *name {
            return Ok(name);
        }
        let key = item.map_or((object.id, None), |item| (item, Some(object.id)));
        if let Some(slicers) = self.slicer_names.remove(&key).filter(|_| object.name.is_empty()) {
            object.name = slicers;
        }
        Ok(*name.insert(self.tree.add_text(&object.name)?))
    }

    /// Returns how many objects that makes: one or none.
    fn place_mesh(&mut self, index: usize, transform: DMat4) -> Result<u32> {
        let Resource { object, mesh, .. } = &mut self.resources[index];
        if let Some(source) = object.take_mesh() {
            let list = object.material.take().map_or(Ok(None), |name| self.materials.number(&name, usize::MAX))?;
            *mesh = Some((self.meshes.len(), list));
            self.meshes.try_push(source)?;
            self.has_partial_colors |= object.coloring.is_partial;
        }
        let Some((mesh, materials)) = *mesh else { return Ok(0) };
        self.placed_triangles += self.meshes[mesh].triangle_count() as u64;
        limits::check(self.placed_triangles, MAX_PLACED_TRIANGLES, "triangles in all placements")?;
        limits::check(self.placements.len() as u64 + 1, MAX_OBJECTS, "objects")?;
        let (name, color) = (memory::string(&object.name)?, object.coloring.color);
        self.placements.try_push(Placement {
            mesh,
            name,
            transform,
            color,
            materials,
            single_sided: false,
            visible: true,
        })?;
        Ok(1)
    }
}
