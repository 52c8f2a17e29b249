//! Reads one model part: its objects, its property groups and its build.

use glam::{DAffine3, DMat4};

use super::colors::{Coloring, Group, Groups, Properties};
use super::package::{self, Package};
use super::xml::{self, Element, Value};
use crate::error::{Code, Error, Result};
use crate::formats::{MAX_NODES, MAX_TRIANGLES, MAX_VERTICES, Progress, bad_file, limits};
use crate::memory::{self, TryGrow};
use crate::mesh::{Coordinates, MeshSource};

const SCHEMAS: &str = "http://schemas.microsoft.com/3dmanufacturing/";
/// Those that are read, and those that leave the triangles alone.
const EXTENSIONS: [&str; 5] = ["core/", "production/", "material/", "slice/", "trianglesets/"];
/// Of multi-properties and of required extensions. Real files have a handful, and each costs a search.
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
    pub coloring: Coloring,
    pub material: Option<String>,
    positions: Vec<f64>,
    indices: Vec<u32>,
    properties: Properties,
}

impl Object {
    /// None if it has no triangles, or they have been taken.
    pub fn take_mesh(&mut self) -> Option<MeshSource> {
        (!self.indices.is_empty()).then(|| MeshSource {
            positions: Coordinates::Double(std::mem::take(&mut self.positions)),
            indices: Some(std::mem::take(&mut self.indices)),
            attributes: self.coloring.attribute.take().into_iter().collect(),
            ..MeshSource::default()
        })
    }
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
            let triangles = object.indices.len() / 3;
            object.coloring = self.groups.coloring(&properties, triangles)?;
            object.material = self.groups.material(&properties, triangles).map(memory::string).transpose()?;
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
            (Scope::Resources, "basematerials" | "colorgroup" | "multiproperties") => self.begin_group(element),
            (Scope::Group, "base" | "color" | "multi") => self.add_property(element).map(leaf),
            _ if !is_core => Ok(None),
            (Scope::Vertices, "vertex") => self.add_vertex(element).map(leaf),
            (Scope::Triangles, "triangle") => self.add_triangle(element).map(leaf),
            (Scope::Model, "resources") => Ok(Some(Scope::Resources)),
            (Scope::Model, "build") => Ok(Some(Scope::Build)),
            (Scope::Resources, "object") => self.begin_object(element).map(|()| Some(Scope::Object)),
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
        let [id, layers] = element.attributes(["id", "pids"])?;
        let Some(id) = id.index_if_any() else { return Ok(None) };
        self.groups.begin(id, Group { layers: indices(layers)?, ..Group::default() })?;
        Ok(Some(Scope::Group))
    }

    fn add_property(&mut self, element: &Element) -> Result<()> {
        let [name, display_color, color, layers] = element.attributes(["name", "displaycolor", "color", "pindices"])?;
        let group = self.groups.last();
        match element.name().1 {
            "multi" => group.layer_indices.try_push(indices(layers)?),
            "color" => group.colors.try_push(color.color()),
            _ => group.names.try_push(name.name()?).and(group.colors.try_push(display_color.color())),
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
        self.object().positions.try_extend(&[x.number()?, y.number()?, z.number()?])
    }

    fn add_triangle(&mut self, element: &Element) -> Result<()> {
        self.triangles += 1;
        limits::check(self.triangles, MAX_TRIANGLES, "triangles")?;
        let [v1, v2, v3, group, p1, p2, p3] = element.attributes(["v1", "v2", "v3", "pid", "p1", "p2", "p3"])?;
        let Object { positions, indices, properties, .. } = self.object();
        let (number, vertices) = (indices.len() / 3, positions.len() / 3);
        for vertex in [v1, v2, v3] {
            match vertex.index()? {
                index if (index as usize) < vertices => indices.try_push(index)?,
                _ => return Err(vertex.wrong(&format!("one of the mesh's {vertices} vertices"))),
            }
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
