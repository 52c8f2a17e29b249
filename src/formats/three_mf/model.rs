//! Reads one model part: its objects, its property groups and its build.

use glam::{DAffine3, DMat4};

use super::coloring::{Coloring, Properties};
use super::mesh::Mesh;
use super::package::{self, Package};
use super::properties::{Group, Groups};
use super::xml::{self, Element, Value};
use super::{filaments, slicer};
use crate::error::{Code, Error, Result};
use crate::formats::{MAX_NODES, MAX_TRIANGLES, MAX_VERTICES, Progress, bad_file, limits};
use crate::material::{Sampler, Wrap};
use crate::memory::{self, TryGrow};

const SCHEMAS: &str = "http://schemas.microsoft.com/3dmanufacturing/";
/// Those that are read, and those that leave the triangles alone.
const EXTENSIONS: [&str; 5] = ["core/", "production/", "material/", "slice/", "trianglesets/"];
/// Of layers, of mixed materials and of required extensions. Real files have a handful, and each costs a search.
const MAX_LIST: usize = 16;

/// A build item or a component.
#[derive(Clone, Copy)]
pub struct Reference {
    pub part: usize,
    pub id: u32,
    pub transform: DMat4,
}

#[derive(Default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub components: Vec<Reference>,
    pub mesh: Mesh,
    /// By Cura's settings.
    pub is_helper: bool,
    pub has_beams: bool,
    properties: Properties,
}

#[derive(Default)]
pub struct Model {
    pub unit: String,
    pub objects: Vec<Object>,
    pub build: Vec<Reference>,
}

/// What the element that is being read lies in.
#[derive(Clone, Copy)]
enum Scope {
    Top,
    Model,
    Resources,
    Group,
    Object,
    Metadata,
    Mesh,
    Vertices,
    Triangles,
    Components,
    Build,
}

/// Counts across the parts, for the limits and the progress.
pub struct ModelReader<'a> {
    package: &'a Package<'a>,
    progress: Progress<'a>,
    bytes_done: usize,
    vertices: u64,
    triangles: u64,
    references: u64,
    objects: u64,

    part: usize,
    /// That of the part's `model` element, and so of the core specification.
    core_prefix: Option<String>,
    model: Model,
    groups: Groups,
}

impl<'a> ModelReader<'a> {
    pub fn new(package: &'a Package<'a>, progress: Progress<'a>) -> Self {
        Self {
            package,
            progress,
            bytes_done: 0,
            vertices: 0,
            triangles: 0,
            references: 0,
            objects: 0,
            part: 0,
            core_prefix: None,
            model: Model::default(),
            groups: Groups::default(),
        }
    }

    pub fn read(&mut self, index: usize) -> Result<Model> {
        let part = self.package.read(index)?;
        (self.part, self.core_prefix, self.groups) = (index, None, Groups::default());
        part.walk(Scope::Top, &mut |scope, element| self.visit(scope, element))?;
        if self.core_prefix.is_none() {
            return Err(bad_file(format!("{}: it has no model element", part.name)));
        }
        self.bytes_done += part.bytes.len();
        drop(part);
        for object in &mut self.model.objects {
            let properties = std::mem::take(&mut object.properties);
            object.mesh.coloring = Coloring::new(&self.groups, &properties, object.mesh.indices.len() / 3)?;
        }
        Ok(std::mem::take(&mut self.model))
    }

    fn visit(&mut self, scope: Scope, element: &Element) -> Result<Option<Scope>> {
        self.progress.advance_to(self.bytes_done + element.position);
        let (prefix, name) = element.name();
        let is_core = self.core_prefix.as_deref() == Some(prefix);
        let leaf = |()| None;
        match (scope, name) {
            (Scope::Top, "model") => self.begin_model(element).map(|()| Some(Scope::Model)),
            (Scope::Resources, _) if name != "object" => self.begin_group(element),
            (Scope::Group, _) => self.add_property(element).map(leaf),
            (Scope::Mesh, "beamlattice") => {
                self.object().has_beams = true;
                Ok(None)
            }
            _ if !is_core => Ok(None),
            (Scope::Vertices, "vertex") => self.add_vertex(element).map(leaf),
            (Scope::Triangles, "triangle") => self.add_triangle(element).map(leaf),
            (Scope::Model, "resources") => Ok(Some(Scope::Resources)),
            (Scope::Model, "build") => Ok(Some(Scope::Build)),
            (Scope::Resources, "object") => self.begin_object(element).map(|()| Some(Scope::Object)),
            (Scope::Object, "metadatagroup") => Ok(Some(Scope::Metadata)),
            (Scope::Metadata, "metadata") => {
                let [name] = element.attributes(["name"])?;
                let is_true = element.text().eq_ignore_ascii_case(b"true");
                self.object().is_helper |= is_true && slicer::CURA_HELPERS.contains(&&*name.text()?);
                Ok(None)
            }
            (Scope::Object, "mesh") => Ok(Some(Scope::Mesh)),
            (Scope::Object, "components") => Ok(Some(Scope::Components)),
            (Scope::Mesh, "vertices") => Ok(Some(Scope::Vertices)),
            (Scope::Mesh, "triangles") => Ok(Some(Scope::Triangles)),
            (Scope::Components, "component") => {
                let component = self.reference(element)?;
                self.object().components.try_push(component).map(leaf)
            }
            (Scope::Build, "item") => {
                let item = self.reference(element)?;
                self.model.build.try_push(item).map(leaf)
            }
            _ => Ok(None),
        }
    }

    fn begin_model(&mut self, element: &Element) -> Result<()> {
        let [unit, required] = element.attributes(["unit", "requiredextensions"])?;
        limits::check(required.words().count() as u64, MAX_LIST, "required extensions")?;
        for prefix in required.words() {
            let key = format!("xmlns:{}", prefix.name()?);
            let [namespace] = element.attributes([&key])?;
            let namespace = if namespace.is_given() { namespace } else { prefix }.name()?;
            let name = namespace.strip_prefix(SCHEMAS).unwrap_or_default();
            if !EXTENSIONS.iter().any(|known| name.starts_with(known)) {
                let message = format!("the 3MF requires the extension {}, which is not read", xml::quoted(&namespace));
                return Err(Error::new(Code::Unsupported, message));
            }
        }
        self.model.unit = if unit.is_given() { unit.name()? } else { "millimeter".into() };
        self.core_prefix = Some(memory::string(element.name().0)?);
        Ok(())
    }

    fn begin_group(&mut self, element: &Element) -> Result<Option<Scope>> {
        let [id] = element.attributes(["id"])?;
        let Some(id) = id.index_if_any() else { return Ok(None) };
        let group = match element.name().1 {
            "basematerials" => Group::Materials(Vec::new()),
            "colorgroup" => Group::Colors(Vec::new()),
            "texture2d" => {
                let [path, across, up, filter] = element.attributes(["path", "tilestyleu", "tilestylev", "filter"])?;
                let wrap = [across, up].map(|style| match style.trimmed() {
                    b"clamp" | b"none" => Wrap::Clamp,
                    b"mirror" => Wrap::Mirror,
                    _ => Wrap::Repeat,
                });
                let sampler = Sampler { wrap, nearest: filter.trimmed() == b"nearest" };
                Group::Texture(self.package.find(&path.text()?)?, sampler)
            }
            "texture2dgroup" => {
                let [texture] = element.attributes(["texid"])?;
                let Some(texture) = texture.index_if_any() else { return Ok(None) };
                Group::Coordinates { texture, uvs: Vec::new() }
            }
            "compositematerials" => {
                let [materials, list] = element.attributes(["matid", "matindices"])?;
                let Some(materials) = materials.index_if_any() else { return Ok(None) };
                Group::Mixtures { materials, indices: indices(list)?, shares: Vec::new() }
            }
            "multiproperties" => {
                let [layers, methods] = element.attributes(["pids", "blendmethods"])?;
                // The first layer has no method.
                let mut multiplies = [false].into_iter().chain(methods.words().map(|it| it.trimmed() == b"multiply"));
                let groups = indices(layers)?.into_iter().map(|id| (id, multiplies.next().unwrap_or(false)));
                Group::Layers { groups: memory::collected(groups)?, indices: Vec::new() }
            }
            _ => return Ok(None),
        };
        self.groups.begin(id, group).map(|()| Some(Scope::Group))
    }

    fn add_property(&mut self, element: &Element) -> Result<()> {
        let [name, display_color, color, u, v, values, layers] =
            element.attributes(["name", "displaycolor", "color", "u", "v", "values", "pindices"])?;
        let number = |value: Value| value.number().ok().map(|number| number as f32).filter(|number| number.is_finite());
        match (self.groups.last(), element.name().1) {
            (Group::Materials(materials), "base") => {
                materials.try_push((name.name()?, display_color.color().map(|[rgb @ .., _]| rgb)))
            }
            (Group::Colors(colors), "color") => colors.try_push(color.color()),
            (Group::Coordinates { uvs, .. }, "tex2coord") => uvs.try_push(number(u).zip(number(v)).map(Into::into)),
            (Group::Mixtures { shares, .. }, "composite") => {
                let mut own = Vec::new();
                let mut given = values.words().take(MAX_LIST).map_while(number);
                given.try_for_each(|share| own.try_push(share.clamp(0.0, 1e6)))?;
                shares.try_push(own)
            }
            (Group::Layers { indices: entries, .. }, "multi") => entries.try_push(indices(layers)?),
            _ => Ok(()),
        }
    }

    fn begin_object(&mut self, element: &Element) -> Result<()> {
        self.objects += 1;
        limits::check(self.objects, MAX_NODES, "3MF objects")?;
        let [id, name, group, index] = element.attributes(["id", "name", "pid", "pindex"])?;
        let default = group.index_if_any().map(|group| (group, index.index_if_any().unwrap_or(0)));
        let properties = Properties { default, triangles: Vec::new() };
        self.model.objects.try_push(Object { id: id.index()?, name: name.name()?, properties, ..Object::default() })
    }

    fn add_vertex(&mut self, element: &Element) -> Result<()> {
        self.vertices += 1;
        limits::check(self.vertices, MAX_VERTICES, "vertices")?;
        let [x, y, z] = element.attributes(["x", "y", "z"])?;
        self.object().mesh.positions.try_extend(&[x.number()?, y.number()?, z.number()?])
    }

    fn add_triangle(&mut self, element: &Element) -> Result<()> {
        self.triangles += 1;
        limits::check(self.triangles, MAX_TRIANGLES, "triangles")?;
        let [v1, v2, v3, group, p1, p2, p3, bambu_paint, prusa_paint] =
            element.attributes(["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", ":mmu_segmentation"])?;
        let Object { mesh: Mesh { positions, indices, paint, .. }, properties, .. } = self.object();
        let (number, vertices) = (indices.len() / 3, positions.len() / 3);
        for vertex in [v1, v2, v3] {
            match vertex.index()? {
                index if (index as usize) < vertices => indices.try_push(index)?,
                _ => return Err(vertex.wrong(&format!("one of the mesh's {vertices} vertices"))),
            }
        }
        if let Some(code) = [bambu_paint, prusa_paint].into_iter().find(|code| code.is_given()) {
            paint.make_room(number + 1 - paint.len())?;
            paint.resize(number, 0);
            paint.push(filaments::painted(code.trimmed()));
        }
        if let Some(first) = p1.index_if_any()
            && let Some(group) = group.index_if_any().or(properties.default.map(|(group, _)| group))
        {
            let (second, third) = p2.index_if_any().zip(p3.index_if_any()).unwrap_or((first, first));
            properties.triangles.make_room(number + 1 - properties.triangles.len())?;
            properties.triangles.resize(number, None);
            properties.triangles.push(Some((group, [first, second, third])));
        }
        Ok(())
    }

    fn reference(&mut self, element: &Element) -> Result<Reference> {
        self.references += 1;
        limits::check(self.references, MAX_NODES, "placed nodes")?;
        let [id, transform, path] = element.attributes(["objectid", "transform", ":path"])?;
        let part = match &*path.text()? {
            "" => self.part,
            path => self.package.find(path)?.ok_or_else(|| package::missing_part(path))?,
        };
        Ok(Reference { part, id: id.index()?, transform: matrix(transform)? })
    }

    fn object(&mut self) -> &mut Object {
        self.model.objects.last_mut().expect("an object has begun")
    }
}

/// 3MF multiplies rows by its matrices, so its four rows are our columns.
fn matrix(value: Value) -> Result<DMat4> {
    let mut numbers = DAffine3::IDENTITY.to_cols_array();
    if ![0, numbers.len()].contains(&value.words().count()) {
        return Err(value.wrong("12 numbers"));
    }
    for (number, word) in numbers.iter_mut().zip(value.words()) {
        *number = word.number()?;
    }
    Ok(DAffine3::from_cols_array(&numbers).into())
}

fn indices(list: Value) -> Result<Vec<u32>> {
    let mut indices = Vec::new();
    list.words().take(MAX_LIST).map_while(Value::index_if_any).try_for_each(|index| indices.try_push(index))?;
    Ok(indices)
}
