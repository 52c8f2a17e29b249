//! The worker's side: validates each mesh, builds its tree, and writes both to the stream.

use bytemuck::{NoUninit, bytes_of, cast_slice};

use super::Asset;
use super::material_record::MaterialRecord;
use super::not_finite::NotFinite;
use super::progress::BuildProgress;
use super::section::{Content, GroupRecord, Header, PlacementRecord, PropertyRecord, Summary};
use crate::bvh::Tree;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::{Mesh, MeshSource, Property};

/// Few enough that the page takes them in a millisecond.
const PLACEMENTS_PER_SECTION: usize = 2048;

/// `progress` gets the share of the work that is done.
pub fn send(asset: Asset, write: &mut dyn FnMut(&[u8]), progress: &mut dyn FnMut(f64)) -> Result<()> {
    let mut stream = Stream(write);
    let mut progress = BuildProgress::new(progress, asset.meshes.iter().map(MeshSource::triangle_count).sum());
    let counts = [asset.meshes.len() as u32, asset.placements.len() as u32, asset.nodes.is_z_up.into()];
    stream.section(Content::Counts, &counts);
    let mut not_finite = NotFinite::default();
    for source in asset.meshes {
        let mesh = Mesh::new(source)?;
        not_finite.count(&mesh);
        stream.mesh(&mesh, &mut progress)?;
    }
    for list in &asset.appearance.lists {
        stream.text(list.iter().flat_map(|material| material.name.iter().chain([&material.extras])))?;
        stream.section(Content::Materials, &memory::collected(list.iter().map(MaterialRecord::of))?);
    }
    for placements in asset.placements.chunks(PLACEMENTS_PER_SECTION) {
        stream.text(placements.iter().map(|placement| &placement.name))?;
        let records = placements.iter().map(|placement| PlacementRecord {
            transform: placement.transform,
            mesh: placement.mesh as u32,
            name_bytes: placement.name.len() as u32,
            color: placement.color.unwrap_or_default(),
            has_color: placement.color.is_some().into(),
            visible: placement.visible.into(),
            materials: placement.materials.map_or(0, |list| list + 1),
            single_sided: placement.single_sided.into(),
        });
        stream.section(Content::Placements, &memory::collected(records)?);
    }
    stream.section(Content::PartNodes, &asset.nodes.nodes);
    stream.section(Content::PartText, &asset.nodes.text);
    for warning in asset.warnings.into_iter().chain(not_finite.warnings()) {
        stream.section(Content::Warning, warning.as_bytes());
    }
    Ok(())
}

struct Stream<'a>(&'a mut dyn FnMut(&[u8]));

impl Stream<'_> {
    /// The mesh leaves before the tree is built, so that the page copies the one while this builds the other.
    fn mesh(&mut self, mesh: &Mesh, progress: &mut BuildProgress) -> Result<()> {
        let vertices = mesh.vertices();
        self.section(Content::Positions, vertices.offsets());
        if let Some(indices) = mesh.indices() {
            self.section(Content::Indices, indices);
        }
        for attribute in mesh.attributes() {
            let header = Header::new(Content::Attribute, attribute.bytes().len());
            self.write(Header { descriptor: attribute.descriptor(), ..header }, attribute.bytes());
        }
        for &Property { ref name, is_per_triangle, number_type, ref bytes } in &mesh.properties {
            self.section(Content::Property, bytes);
            self.section(Content::Text, name.as_bytes());
            self.section(Content::PropertyRecord, &[PropertyRecord { is_per_triangle, number_type }]);
        }
        if !mesh.groups().is_empty() {
            self.text(mesh.groups().iter().flat_map(|group| [&group.name, &group.part_name]))?;
            let records = mesh.groups().iter().map(|group| GroupRecord {
                name_bytes: group.name.len() as u32,
                part_name_bytes: group.part_name.len() as u32,
                start: group.start,
                count: group.count,
                part: group.part,
            });
            self.section(Content::Groups, &memory::collected(records)?);
        }
        let tree = progress.watch(mesh, Tree::build)?;
        self.section(Content::Nodes, tree.nodes());
        self.section(Content::Order, tree.order());
        let bounds = [tree.bounds().min.into(), tree.bounds().max.into()];
        let (all_finite, primitive) = (vertices.all_finite.into(), mesh.primitive() as u32);
        let summary =
            Summary { origin: vertices.origin, bounds, all_finite, is_clockwise: mesh.is_clockwise.into(), primitive };
        self.section(Content::Summary, &[summary]);
        Ok(())
    }

    fn text<'a>(&mut self, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
        let mut text = Vec::new();
        names.try_for_each(|name| text.try_extend(name.as_bytes()))?;
        self.section(Content::Text, &text);
        Ok(())
    }

    fn section<T: NoUninit>(&mut self, content: Content, values: &[T]) {
        self.write(Header::new(content, size_of_val(values)), cast_slice(values));
    }

    fn write(&mut self, header: Header, bytes: &[u8]) {
        (self.0)(bytes_of(&header));
        (self.0)(bytes);
    }
}
