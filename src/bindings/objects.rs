//! Objects and groups as columns, so that listing many takes few calls.

use glam::DMat4;
use js_sys::Uint32Array;
use wasm_bindgen::prelude::*;

use super::scene::SceneCore;
use super::typed::{Numbers, record};
use crate::error::Result;
use crate::material::Material;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::scene::{Object, Parts, Shape};

record! {
    Texts "Texts" from TextFields {
        joined: String,
        /// In UTF-16 units.
        lengths: Uint32Array,
    }
}

record! {
    ObjectTable "ObjectTable" from ObjectColumns {
        ids: Uint32Array,
        names: Texts,
        /// Empty where no caller gave one.
        css_colors: Texts,
        /// 0xRRGGBB.
        colors: Uint32Array,
        visible: Uint32Array,
        pickable: Uint32Array,
        opacities: Numbers,
        /// Both, front, back.
        sides: Uint32Array,
        sizes: Numbers,
        /// Triangles, lines, points.
        primitives: Uint32Array,
        triangles: Uint32Array,
        vertices: Uint32Array,
        groups: Uint32Array,
        properties: Uint32Array,
        /// One more than the id, or zero.
        nodes: Uint32Array,
        /// Where an object has just one material, its number from 1 among the next two columns. Else zero.
        materials: Uint32Array,
        material_names: Texts,
        /// JSON, or empty.
        material_extras: Texts,
        /// Six numbers each.
        bounds: Numbers,
        transforms: Numbers,
    }
}

record! {
    GroupTable "GroupTable" from GroupColumns {
        names: Texts,
        starts: Uint32Array,
        counts: Uint32Array,
        /// As `Group::part` and `Group::part_name`.
        parts: Uint32Array,
        part_names: Texts,
    }
}

#[wasm_bindgen]
impl SceneCore {
    /// Up to `most` objects, from an id up.
    pub fn objects_from(&self, id: u32, most: usize) -> Result<ObjectTable> {
        let scene = self.scene.borrow();
        table(&scene.objects_from(id).take(most).collect::<Vec<_>>(), scene.parts())
    }

    pub fn object(&self, id: u32) -> Result<ObjectTable> {
        let scene = self.scene.borrow();
        table(&[scene.get(id)?], scene.parts())
    }

    pub fn groups(&self, id: u32) -> Result<GroupTable> {
        let scene = self.scene.borrow();
        let groups = scene.get(id)?.1.mesh().groups();
        let columns = GroupColumns {
            names: texts(groups.len(), &|row| &groups[row].name)?,
            starts: column(groups.len(), &|row| groups[row].start)?,
            counts: column(groups.len(), &|row| groups[row].count)?,
            parts: column(groups.len(), &|row| groups[row].part)?,
            part_names: texts(groups.len(), &|row| &groups[row].part_name)?,
        };
        Ok(columns.into())
    }
}

fn table(rows: &[(&Object, &Shape)], parts: &Parts) -> Result<ObjectTable> {
    let of_object = |value: fn(&Object) -> u32| column(rows.len(), &|row| value(rows[row].0));
    let of_shape = |value: fn(&Shape) -> usize| column(rows.len(), &|row| value(rows[row].1) as u32);
    let (mut bounds, mut transforms) = (Vec::new(), Vec::new());
    for (object, _) in rows {
        let is_empty = object.bounds.is_empty();
        for corner in [object.bounds.min, object.bounds.max] {
            bounds.try_extend(&(if is_empty { object.transform.translation } else { corner } + 0.0).to_array())?;
        }
        transforms.try_extend(&DMat4::from(object.transform).to_cols_array())?;
    }
    let (numbers, materials) = listed_materials(rows)?;
    let columns = ObjectColumns {
        materials: numbers.as_slice().into(),
        material_names: texts(materials.len(), &|row| materials[row].name.as_deref().unwrap_or_default())?,
        material_extras: texts(materials.len(), &|row| &materials[row].extras)?,
        ids: of_object(|object| object.id)?,
        names: texts(rows.len(), &|row| &rows[row].0.name)?,
        css_colors: texts(rows.len(), &|row| rows[row].0.color.css.as_deref().unwrap_or_default())?,
        colors: of_object(|object| object.color.rgb.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte)))?,
        visible: of_object(|object| object.visible.into())?,
        pickable: of_object(|object| object.pickable.into())?,
        opacities: memory::collected(rows.iter().map(|row| row.0.opacity))?,
        sides: of_object(|object| object.side as u32)?,
        sizes: memory::collected(rows.iter().map(|row| row.0.size))?,
        primitives: of_shape(|shape| shape.mesh().primitive() as usize)?,
        triangles: of_shape(|shape| shape.mesh().triangle_count())?,
        vertices: of_shape(|shape| shape.mesh().vertices().count())?,
        groups: of_shape(|shape| shape.mesh().groups().len())?,
        properties: of_shape(|shape| shape.mesh().properties.len())?,
        nodes: column(rows.len(), &|row| parts.node_of(rows[row].0.id).map_or(0, |(id, _)| id + 1))?,
        bounds,
        transforms,
    };
    Ok(columns.into())
}

/// Each once, since extras may be long and shared by many objects.
fn listed_materials<'a>(rows: &[(&'a Object, &Shape)]) -> Result<(Vec<u32>, Vec<&'a Material>)> {
    let (mut numbers, mut materials) = (memory::filled(0, rows.len())?, memory::with_capacity(rows.len())?);
    for row in order::ranked(rows.len(), &|row| rows[row].0.material_list().as_ptr().addr() as u64)? {
        if let [material @ Material { name: Some(_), .. }] = rows[row].0.material_list() {
            if materials.last().is_none_or(|&last: &&Material| !std::ptr::eq(last, material)) {
                materials.push(material);
            }
            numbers[row] = materials.len() as u32;
        }
    }
    Ok((numbers, materials))
}

#[inline(never)]
pub(super) fn column(rows: usize, value: &dyn Fn(usize) -> u32) -> Result<Uint32Array> {
    Ok(memory::collected((0..rows).map(value))?.as_slice().into())
}

#[inline(never)]
pub(super) fn texts<'a>(rows: usize, text: &dyn Fn(usize) -> &'a str) -> Result<Texts> {
    let mut joined = String::new();
    joined.try_reserve_exact((0..rows).map(|row| text(row).len()).sum()).map_err(|_| memory::out_of_memory())?;
    joined.extend((0..rows).map(text));
    Ok(TextFields { joined, lengths: column(rows, &|row| text(row).encode_utf16().count() as u32)? }.into())
}
