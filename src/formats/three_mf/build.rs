//! Follows the build through its components, reading each part when it is first needed.

use std::collections::HashMap;

use glam::DMat4;

use super::filaments::Filaments;
use super::materials::Materials;
use super::mesh::{Role, Sources};
use super::model::{ModelReader, Object, Reference};
use super::package::Package;
use super::slicer::{self, Settings};
use crate::asset::{Asset, Placement};
use crate::error::Result;
use crate::formats::limits::{self, *};
use crate::formats::{Progress, bad_file, no_triangles};
use crate::memory::{self, TryGrow};
use crate::scene::{NodeTree, NodeTreeBuilder, Span};

const PARTIAL_COLORS: &str = "some of the 3MF's colours are left out: they are faulty, or lie under another texture";
const BEAMS: &str = "the 3MF's beam lattices are left out: only its triangles are read";

struct Resource<'a> {
    object: Object,
    /// Its place among the asset's lists of materials, once it has been placed.
    materials: Option<u32>,
    name: Option<Span>,
    /// What named it first. That serves the placements which a slicer does not list, such as further instances.
    first_volume: Option<&'a slicer::Volume>,
    is_on_path: bool,
}

/// An object on the way from a build item down.
struct Level {
    resource: usize,
    world: DMat4,
    role: Role,
    components_done: usize,
}

struct Build<'a> {
    package: &'a Package<'a>,
    reader: ModelReader<'a>,
    root: usize,
    is_part_read: Vec<bool>,
    resources: Vec<Resource<'a>>,
    by_id: HashMap<(usize, u32), usize>,
    settings: &'a Settings,
    /// Those of the build item that is being placed.
    item_settings: Option<&'a slicer::ObjectSettings>,
    path: Vec<Level>,
    visits: u64,
    placed_triangles: u64,
    has_partial_colors: bool,
    has_beams: bool,
    sources: Sources,
    materials: Materials,
    placements: Vec<Placement>,
    tree: NodeTreeBuilder,
}

pub fn place(package: &Package, images: bool, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let (mut tree, mut settings, mut sources) = (NodeTreeBuilder::default(), Settings::new(), Sources::default());
    // A model is not refused for its slicer's settings.
    let settings_fault = slicer::read(package, &mut tree, &mut settings).err();
    let filaments_fault = Filaments::read(package).map(|filaments| sources.filaments = filaments).err();
    let mut build = Build {
        package,
        reader: ModelReader::new(package, Progress::new(report, package.model_bytes().max(1))),
        root: package.root()?,
        is_part_read: memory::filled(false, package.part_count())?,
        resources: Vec::new(),
        by_id: HashMap::new(),
        settings: &settings,
        item_settings: None,
        path: Vec::new(),
        visits: 0,
        placed_triangles: 0,
        has_partial_colors: false,
        has_beams: false,
        sources,
        materials: Materials::new(images),
        placements: Vec::new(),
        tree,
    };
    let (unit, items) = build.read_part(build.root)?;
    let extras = build.tree.add_text(&format!("{{\"unit\":{}}}", serde_json::to_string(&unit).unwrap_or_default()))?;
    for item in items {
        build.enter(item, extras)?;
        while let Some(component) = build.next_component() {
            build.enter(component, Span::default())?;
        }
    }
    let Build { sources, materials, placements, tree, has_partial_colors, has_beams, .. } = build;
    if placements.is_empty() {
        return Err(no_triangles());
    }
    let mut warnings = Vec::from_iter(materials.warning);
    warnings.extend(has_partial_colors.then(|| PARTIAL_COLORS.into()));
    warnings.extend(has_beams.then(|| BEAMS.into()));
    warnings.extend(settings_fault.or(filaments_fault).map(|fault| {
        format!(
            "the slicer's settings are faulty, so names, colours and helper volumes may be wrong: {}",
            fault.message
        )
    }));
    let nodes = NodeTree { is_z_up: true, ..tree.finish() };
    Ok(Asset { meshes: sources.list, placements, nodes, appearance: materials.appearance, unit: Some(unit), warnings })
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
            self.resources.try_push(Resource {
                object,
                materials: None,
                name: None,
                first_volume: None,
                is_on_path: false,
            })?;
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
        let own = self.settings.get(&id).filter(|_| part == self.root);
        let above = self.path.last();
        if above.is_none() {
            self.item_settings = own;
        }
        let place = above.filter(|_| self.path.len() == 1).map(|item| item.components_done - 1);
        let as_part = self.item_settings.and_then(|item| item.part(id, place));
        let as_object = own.map(|own| &own.own);
        let Resource { object, name, first_volume, .. } = &mut self.resources[index];
        let mut role =
            as_object.into_iter().chain(as_part).fold(above.map_or(Role::default(), |it| it.role), Role::with);
        role.is_helper |= object.is_helper;
        let named = as_part.filter(|_| above.is_some()).or(as_object).or(*first_volume);
        *first_volume = first_volume.or(named);
        let (name, span) = match (named.filter(|_| object.name.is_empty()), *name) {
            (Some(volume), _) => (&volume.name, volume.name_span),
            (None, Some(span)) => (&object.name, span),
            (None, None) => (&object.name, *name.insert(self.tree.add_text(&object.name)?)),
        };
        let has_mesh = object.mesh.is_placed() || !object.mesh.indices.is_empty();
        self.has_beams |= object.has_beams;
        if has_mesh {
            let name = memory::string(name)?;
            self.place_mesh(index, name, world, role, own)?;
        }
        self.tree.add_node(self.path.len(), span, extras, has_mesh.into())?;
        self.path.try_push(Level { resource: index, world, role, components_done: 0 })
    }

    fn place_mesh(
        &mut self,
        index: usize,
        name: String,
        transform: DMat4,
        role: Role,
        settings: Option<&slicer::ObjectSettings>,
    ) -> Result<()> {
        let Resource { object, materials, .. } = &mut self.resources[index];
        if !object.mesh.is_placed() {
            *materials = self.materials.list_for(self.package, &object.mesh.coloring)?;
            self.has_partial_colors |= object.mesh.coloring.is_partial;
        }
        let (mesh, color) = self.sources.place(&mut object.mesh, role, settings.map_or(&[], |it| &it.ranges))?;
        self.placed_triangles += self.sources.list[mesh].triangle_count() as u64;
        limits::check(self.placed_triangles, MAX_PLACED_TRIANGLES, "triangles in all placements")?;
        limits::check(self.placements.len() as u64 + 1, MAX_OBJECTS, "objects")?;
        let materials = *materials;
        self.placements.try_push(Placement {
            mesh,
            name,
            transform,
            color,
            materials,
            single_sided: false,
            visible: true,
        })
    }
}
