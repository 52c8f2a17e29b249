//! An OBJ's materials. Its own text only names them, and the libraries that define them are fetched once it is read.

use super::names::Names;
use super::text::{self, Cursor};
use super::{MAX_IMAGES, MAX_LIBRARIES, MAX_OBJ_MATERIALS, color, images, mtl};
use crate::asset::Asset;
use crate::error::Result;
use crate::material::{AlphaMode, Material, Sampler, Texture, Wrap};
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values, find_attribute};

/// The colour of an object that has none.
const USUAL_COLOR: [f32; 3] = [185.0 / 255.0, 194.0 / 255.0, 207.0 / 255.0];

/// The `mtllib` and `usemtl` statements.
#[derive(Default)]
pub struct Usage {
    libraries: Names,
    /// Those that some triangle has. The empty name stands for no material.
    names: Names,
    /// Each run's material, and the triangle after its last.
    runs: Vec<(u32, usize)>,
    current: String,
    is_past_limit: bool,
}

impl Usage {
    /// Blanks part several names only after ".mtl", since one name may have them too.
    pub fn add_libraries(&mut self, names: &[u8]) -> Result<()> {
        let (mut cursor, mut start) = (Cursor::new(names), 0);
        while !cursor.at_end() {
            let word = cursor.word();
            let ending = word.strip_suffix(b"\"").unwrap_or(word).last_chunk::<4>();
            if cursor.at_end() || ending.is_some_and(|ending| ending.eq_ignore_ascii_case(b".mtl")) {
                let uri = images::reference(&names[start..cursor.at], "");
                self.is_past_limit |= !uri.is_empty() && self.libraries.number(&uri, MAX_LIBRARIES)?.is_none();
                cursor.skip_space();
                start = if cursor.peek() == b'#' { return Ok(()) } else { cursor.at };
            }
        }
        Ok(())
    }

    pub fn begin(&mut self, name: &[u8], triangle: usize) -> Result<()> {
        if triangle > self.runs.last().map_or(0, |run| run.1) {
            let number = self.names.number(&self.current, MAX_OBJ_MATERIALS)?;
            self.is_past_limit |= number.is_none();
            self.runs.try_push((number.unwrap_or_default(), triangle))?;
        }
        self.current = mtl::material_name(name)?;
        Ok(())
    }

    /// Gives the asset plain materials that have only their names.
    pub fn finish(mut self, asset: &mut Asset) -> Result<()> {
        let triangles = asset.meshes[0].triangle_count();
        self.begin(&[], triangles)?;
        let names = self.names.list;
        if self.libraries.list.is_empty() && (names.len() > 1 || names.iter().all(String::is_empty)) {
            return Ok(());
        }
        if names.len() > 1 {
            let mut numbers = memory::with_capacity(triangles)?;
            self.runs.iter().for_each(|&(number, end)| numbers.resize(end, number));
            let values = Values::U32(numbers);
            asset.meshes[0].attributes.push(Attribute {
                semantic: Semantic::Material,
                domain: Domain::Triangle,
                values,
            });
        }
        if self.is_past_limit {
            asset.warnings.push(format!(
                "the OBJ is past the limit of {MAX_OBJ_MATERIALS} materials or {MAX_LIBRARIES} libraries; \
                the rest were left out"
            ));
        }
        let named = |name: String| Material { name: (!name.is_empty()).then_some(name), ..Material::PLAIN };
        asset.appearance.lists.push(memory::collected(names.into_iter().map(named))?);
        (asset.appearance.libraries, asset.placements[0].materials) = (self.libraries.list, Some(0));
        Ok(())
    }
}

/// `files` has those of the asset's libraries that could be fetched. Of two materials of one name, the later counts.
pub fn apply_libraries(asset: &mut Asset, files: &[(String, Vec<u8>)]) -> Result<()> {
    let libraries = std::mem::take(&mut asset.appearance.libraries);
    if libraries.is_empty() {
        return Ok(());
    }
    // From the last, so that a list which goes leaves those before it in their places.
    for object in (0..asset.placements.len()).rev() {
        apply_to_object(asset, object, files, files.len() == libraries.len())?;
    }
    Ok(())
}

/// With libraries, each of an OBJ's objects has the mesh and the list of its own index.
fn apply_to_object(
    asset: &mut Asset,
    object: usize,
    files: &[(String, Vec<u8>)],
    mut are_all_read: bool,
) -> Result<()> {
    let (list, mut names) = (&mut asset.appearance.lists[object], Names::default());
    for material in &*list {
        names.number(material.name.as_deref().unwrap_or_default(), usize::MAX)?;
    }
    let mut definitions = memory::filled(None, list.len())?;
    // Scanners write no `usemtl` where their library has only one material.
    let names_none = matches!(&list[..], [only] if only.name.is_none());
    let mut has_several = false;
    let mut number_of = |name: String| {
        if !names_none {
            return names.find(&name);
        }
        has_several |= list[0].name.replace(name.clone()).is_some_and(|last| last != name);
        Some(0)
    };
    for (uri, bytes) in files {
        let outcome = mtl::read(&text::decode(bytes)?, uri, &mut number_of, &mut definitions)?;
        if let Some(fault) = outcome {
            are_all_read = false;
            if object == 0 {
                asset.warnings.push(format!("the material library \"{}\" {fault}", text::name(uri.as_bytes())?));
            }
        }
    }
    let undefined = list.iter().zip(&definitions).find_map(|(it, found)| it.name.as_ref().filter(|_| found.is_none()));
    if let Some(name) = undefined.filter(|_| are_all_read) {
        asset.warnings.push(format!("no material library defines \"{name}\"; its faces have the plain colour"));
    }
    let mesh = &mut asset.meshes[object];
    if has_several || definitions.iter().all(Option::is_none) {
        if list.len() > 1 || names_none {
            mesh.attributes.retain(|attribute| attribute.semantic != Semantic::Material);
            asset.appearance.lists.remove(object);
            asset.placements[object].materials = None;
            asset.placements[object..].iter_mut().flat_map(|later| &mut later.materials).for_each(|list| *list -= 1);
        }
        return Ok(());
    }
    // Some exporters have `d` the wrong way round, and nobody means a model to be invisible.
    let is_invisible = definitions.iter().flatten().all(|definition| definition.opacity() == 0.0);
    if is_invisible {
        asset.warnings.push("all the OBJ's materials are wholly transparent, so they were taken as opaque".into());
    }
    let has_colors = find_attribute(&mesh.attributes, Semantic::Color).is_some();
    let has_uvs = find_attribute(&mesh.attributes, Semantic::Uv).is_some();
    let mut textures = Textures::default();
    for (material, definition) in list.iter_mut().zip(definitions) {
        let mut definition = definition.unwrap_or_default();
        if !has_uvs {
            (definition.diffuse_map, definition.opacity_map, definition.emissive_map) = (None, None, None);
        }
        let opacity = if is_invisible { 1.0 } else { definition.opacity() };
        textures.define(material, definition, opacity, has_colors)?;
    }
    // As in a glTF, an only material's colour is its object's, so that a caller's colour takes its place.
    let mut own = [1.0; 3];
    if let [only] = &mut list[..] {
        only.color[..3].swap_with_slice(&mut own);
    }
    asset.placements[object].color = Some(own.map(color::from_linear));
    if textures.is_past_limit {
        asset.warnings.push(format!("the OBJ is past the limit of {MAX_IMAGES} images; the rest were left out"));
    }
    for (source, key) in textures.keys.list.iter().enumerate() {
        asset
            .appearance
            .images
            .try_push(images::external(source as u32, memory::string(key.get(1..).unwrap_or_default())?)?)?;
    }
    Ok(())
}

#[derive(Default)]
struct Textures {
    /// Each image's reference, after a letter for its use: as an alpha map, it is read in another way.
    keys: Names,
    is_past_limit: bool,
}

impl Textures {
    fn define(
        &mut self,
        material: &mut Material,
        given: mtl::Definition,
        opacity: f32,
        has_colors: bool,
    ) -> Result<()> {
        // Beside a map, a colour that is black or absent is not meant to blot it out.
        let tint = |color: Option<[f32; 3]>| color.filter(|&color| color != [0.0; 3]).unwrap_or([1.0; 3]);
        let is_colored = has_colors || given.diffuse_map.is_some();
        let diffuse = if is_colored { tint(given.diffuse) } else { given.diffuse.unwrap_or(USUAL_COLOR) };
        let [red, green, blue] = diffuse.map(color::to_linear);
        material.color = [red, green, blue, opacity];
        let emissive =
            if given.emissive_map.is_some() { tint(given.emissive) } else { given.emissive.unwrap_or_default() };
        material.emissive = emissive.map(color::to_linear);
        if opacity < 1.0 || given.opacity_map.is_some() {
            material.alpha_mode = AlphaMode::Blend;
        }
        // Where both name one file, its own alpha is meant.
        let colors = given.diffuse_map.as_ref().map(|map| &map.uri);
        material.alpha_texture = self.texture("a", given.opacity_map.filter(|map| Some(&map.uri) != colors))?;
        material.color_texture = self.texture("c", given.diffuse_map)?;
        material.emissive_texture = self.texture("c", given.emissive_map)?;
        Ok(())
    }

    fn texture(&mut self, usage: &str, map: Option<mtl::Map>) -> Result<Option<Texture>> {
        let Some(map) = map else { return Ok(None) };
        let source = self.keys.number(&[usage, &map.uri].concat(), MAX_IMAGES)?;
        self.is_past_limit |= source.is_none();
        let sampler = Sampler { wrap: [if map.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2], nearest: false };
        Ok(source.map(|source| Texture { sampler, ..images::upright_texture(source, map.scale, map.offset) }))
    }
}
