//! An object's mesh in each form that its placements ask for. A slicer may give them other filaments or roles.

use std::ops::Range;

use super::coloring::{self, Coloring};
use super::filaments::Filaments;
use super::slicer::Volume;
use crate::error::Result;
use crate::formats::color::{Rgb, UNCOLORED};
use crate::formats::{MAX_TRIANGLES, MAX_VERTICES, limits};
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Coordinates, Domain, Group, MeshSource};

/// What a slicer makes of one placement.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Role {
    /// From 1, or zero for none.
    pub filament: u8,
    pub is_helper: bool,
}

impl Role {
    pub fn with(self, volume: &Volume) -> Self {
        let filament = if volume.filament == 0 { self.filament } else { volume.filament };
        Self { filament, is_helper: self.is_helper || volume.is_helper }
    }
}

#[derive(Default)]
pub struct Mesh {
    /// The first form takes these, and the attributes of `coloring`.
    pub positions: Vec<f64>,
    pub indices: Vec<u32>,
    pub coloring: Coloring,
    /// The filament that each triangle is painted with, up to the last that has one.
    pub paint: Vec<u8>,
    forms: Vec<Form>,
    vertices: usize,
    /// How many of a form's attributes come from `coloring`. None if that gives no colour.
    own_attributes: Option<usize>,
}

#[derive(Clone, Copy)]
struct Form {
    role: Role,
    source: usize,
    color: Option<Rgb>,
}

/// The asset's meshes.
#[derive(Default)]
pub struct Sources {
    pub list: Vec<MeshSource>,
    pub filaments: Filaments,
    vertices: u64,
    triangles: u64,
}

impl Sources {
    /// The index of the mesh in this role, and its object's colour. `ranges` is the same in each call for one mesh.
    pub fn place(
        &mut self,
        mesh: &mut Mesh,
        role: Role,
        ranges: &[(Range<usize>, Volume)],
    ) -> Result<(usize, Option<Rgb>)> {
        if mesh.forms.is_empty() {
            mesh.own_attributes = (!mesh.coloring.is_empty()).then_some(mesh.coloring.attributes.len());
        }
        // The model's own colours come before those of filaments.
        let shows_filaments = mesh.own_attributes.is_none() && !self.filaments.is_empty();
        let varies = shows_filaments && !(mesh.paint.is_empty() && ranges.is_empty());
        let key = Role { filament: if varies { role.filament } else { 0 }, ..role };
        let form = match mesh.forms.iter().find(|form| form.role == key) {
            Some(&form) => form,
            None => self.add_form(mesh, key, ranges, varies)?,
        };
        Ok((form.source, if shows_filaments && !varies { self.filaments.color(role.filament) } else { form.color }))
    }

    fn add_form(
        &mut self,
        mesh: &mut Mesh,
        role: Role,
        ranges: &[(Range<usize>, Volume)],
        varies: bool,
    ) -> Result<Form> {
        let mut source = self.bare_source(mesh)?;
        source.groups = groups_of(ranges, source.triangle_count())?;
        let mut form = Form { role, source: self.list.len(), color: mesh.coloring.color };
        if varies || role.is_helper || ranges.iter().any(|(_, volume)| volume.is_helper) {
            let roles = roles_by_triangle(role, ranges, &mesh.paint, source.triangle_count())?;
            if roles.iter().any(|role| role.is_helper) {
                let flags = memory::collected(roles.iter().map(|role| role.is_helper.into()))?;
                source.attributes.push(Attribute::hidden(flags));
            }
            let color_of = |role: &Role| self.filaments.color(role.filament);
            let mut shown = roles.iter().filter(|role| varies && !role.is_helper).map(color_of);
            if let Some(first) = shown.next() {
                if shown.all(|color| color == first) {
                    form.color = first;
                } else {
                    let colors = memory::collected(roles.iter().map(|role| color_of(role).unwrap_or([UNCOLORED; 3])))?;
                    source.attributes.push(coloring::colors(Domain::Triangle, colors));
                }
            }
        }
        self.list.try_push(source)?;
        mesh.forms.try_push(form).map(|()| form)
    }

    /// Without what a slicer adds.
    fn bare_source(&mut self, mesh: &mut Mesh) -> Result<MeshSource> {
        let first = mesh.forms.first().map(|form| &self.list[form.source]);
        let (vertices, triangles) = first.map_or((mesh.positions.len() / 3, mesh.indices.len() / 3), |first| {
            (mesh.vertices, first.triangle_count())
        });
        mesh.vertices = vertices;
        (self.vertices, self.triangles) = (self.vertices + vertices as u64, self.triangles + triangles as u64);
        limits::check(self.vertices, MAX_VERTICES, "vertices")?;
        limits::check(self.triangles, MAX_TRIANGLES, "triangles")?;
        let Some(first) = first else {
            return Ok(MeshSource {
                positions: Coordinates::Double(std::mem::take(&mut mesh.positions)),
                indices: Some(std::mem::take(&mut mesh.indices)),
                attributes: std::mem::take(&mut mesh.coloring.attributes),
                ..MeshSource::default()
            });
        };
        let attribute_bytes: usize = first.attributes.iter().map(|attribute| attribute.bytes().len()).sum();
        let bytes = vertices.saturating_mul(size_of::<[f64; 3]>()).saturating_add(triangles * size_of::<[u32; 3]>());
        memory::check_room_for(bytes.saturating_add(attribute_bytes))?;
        let mut copy = first.clone();
        copy.attributes.truncate(mesh.own_attributes.unwrap_or(0));
        Ok(copy)
    }
}

impl Mesh {
    pub fn is_placed(&self) -> bool {
        !self.forms.is_empty()
    }
}

/// The ranges within a mesh's triangles. Where faulty ones overlap, the earlier counts.
fn tidied(ranges: &[(Range<usize>, Volume)], count: usize) -> impl Iterator<Item = (Range<usize>, &Volume)> {
    ranges.iter().scan(0, move |done, (range, volume)| {
        let start = range.start.clamp(*done, count);
        *done = range.end.clamp(start, count);
        Some((start..*done, volume))
    })
}

/// The volumes that are printed, where there are several. Each is a part.
fn groups_of(ranges: &[(Range<usize>, Volume)], count: usize) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for (range, volume) in tidied(ranges, count).filter(|(range, volume)| !range.is_empty() && !volume.is_helper) {
        let (start, count, part) = (range.start as u32, range.len() as u32, groups.len() as u32);
        groups.try_push(Group { name: memory::string(&volume.name)?, start, count, part, ..Group::default() })?;
    }
    Ok(if groups.len() > 1 { groups } else { Vec::new() })
}

fn roles_by_triangle(role: Role, ranges: &[(Range<usize>, Volume)], paint: &[u8], count: usize) -> Result<Vec<Role>> {
    let mut roles = memory::filled(role, count)?;
    tidied(ranges, count).for_each(|(range, volume)| roles[range].fill(role.with(volume)));
    for (role, &filament) in roles.iter_mut().zip(paint).filter(|(_, filament)| **filament != 0) {
        role.filament = filament;
    }
    Ok(roles)
}
