//! The arguments and results that several calls share.

use glam::{DMat4, DVec3, DVec4};
use js_sys::{JsString, Uint32Array};
use wasm_bindgen::prelude::*;

use super::typed::{Numbers, enumeration, record};
use crate::error::Result;
use crate::geom::Plane;
use crate::memory;
use crate::order;
use crate::picture::Color;
use crate::query::{self, Filter};
use crate::scene::{Change, ObjectColor, Scene, SetBuilder, TriangleSet};

enumeration! { Side for query::Side { Both = "both", Front = "front", Back = "back", } }

record! {
    FilterRecord "FilterRecord" {
        side: Side,
        /// Four numbers a plane.
        clip: Numbers,
        cap: bool,
        cutouts: bool,
        objects: Option<Uint32Array>,
    }
}

impl FilterRecord {
    pub fn read(&self, scene: &Scene) -> Result<Filter> {
        let mut objects = self.objects().map(|ids| whole_numbers(&ids)).transpose()?;
        if let Some(ids) = &mut objects {
            ids.iter().try_for_each(|&id| scene.get(id).map(drop))?;
            order::sort_unique(ids)?;
        }
        Ok(Filter {
            side: self.side().into(),
            clip: planes(&self.clip()),
            cap: self.cap(),
            cutouts: self.cutouts(),
            objects,
            ..Filter::default()
        })
    }
}

record! {
    StateRecord "StateRecord" {
        name: Option<JsString>,
        transform: Option<Numbers>,
        visible: Option<bool>,
        pickable: Option<bool>,
        color: Option<ColorRecord>,
        opacity: Option<f64>,
        side: Option<Side>,
        size: Option<f64>,
        /// Only for a link: the object's own planes in the world, four numbers each, up to 12. An empty list is none.
        clip: Option<Numbers>,
        /// Only what all of those planes would cut away is cut away.
        #[allow(non_snake_case)]
        clipIntersection: Option<bool>,
    }
}

record! {
    ColorRecord "ColorRecord" {
        css: JsString,
        rgba: Numbers,
    }
}

impl StateRecord {
    pub fn read(&self) -> Result<Change> {
        let color = self.color().map(|given| {
            let [red, green, blue, _] = color_bytes(&given.rgba());
            text(&given.css()).map(|css| ObjectColor { rgb: [red, green, blue], css: Some(css), is_usual: false })
        });
        Ok(Change {
            name: self.name().map(|name| text(&name)).transpose()?,
            transform: self.transform().map(|numbers| Change::affine(DMat4::from_cols_slice(&numbers))).transpose()?,
            visible: self.visible(),
            pickable: self.pickable(),
            color: color.transpose()?,
            opacity: self.opacity(),
            side: self.side().map(Into::into),
            size: self.size(),
            clip: self.clip().map(|numbers| Change::own_planes(planes(&numbers))).transpose()?,
            clip_is_union: self.clipIntersection(),
            ..Change::default()
        })
    }
}

record! {
    SetRecord "SetRecord" from SetFields {
        objects: Uint32Array,
        /// How many of `triangles` each object has. Coming in, the largest u32 stands for all of the object.
        counts: Uint32Array,
        triangles: Uint32Array,
        /// Pairs of an object and an edge of it. Coming in, any side on the edge stands for it.
        edges: Option<Uint32Array>,
    }
}

impl SetRecord {
    pub fn read(&self, scene: &Scene) -> Result<TriangleSet> {
        let (triangles, mut set) = (whole_numbers(&self.triangles())?, SetBuilder::default());
        let mut rest = &triangles[..];
        for (object, count) in whole_numbers(&self.objects())?.into_iter().zip(whole_numbers(&self.counts())?) {
            let mesh = scene.get(object)?.1.mesh();
            match count {
                u32::MAX => set.extend_with_all(object, mesh)?,
                _ => set.extend(object, rest.split_off(..count as usize).expect("the counts add up"))?,
            }
        }
        let edges = self.edges().map(|pairs| whole_numbers(&pairs)).transpose()?.unwrap_or_default();
        for &[object, side] in edges.as_chunks().0 {
            set.extend_edges(object, &[query::edge_id(scene, object, side)?])?;
        }
        let set = set.finish()?;
        scene.check_set(&set)?;
        Ok(set)
    }
}

impl From<&TriangleSet> for SetRecord {
    fn from(set: &TriangleSet) -> Self {
        let entries = set.entries();
        let total = entries.iter().map(|entry| entry.triangles.len() as u32).sum();
        let [objects, counts, triangles] =
            [entries.len() as u32, entries.len() as u32, total].map(Uint32Array::new_with_length);
        let mut start = 0;
        for (index, entry) in (0..).zip(entries) {
            let count = entry.triangles.len() as u32;
            objects.set_index(index, entry.object);
            counts.set_index(index, count);
            triangles.subarray(start, start + count).copy_from(&entry.triangles);
            start += count;
        }
        let pairs: Vec<[u32; 2]> =
            entries.iter().flat_map(|entry| entry.edges.iter().map(|&edge| [entry.object, edge])).collect();
        let edges = (!pairs.is_empty()).then(|| pairs.as_flattened().into());
        SetFields { objects, counts, triangles, edges }.into()
    }
}

pub fn planes(numbers: &[f64]) -> Vec<Plane> {
    numbers.as_chunks().0.iter().map(|&plane| DVec4::from_array(plane).into()).collect()
}

pub fn color(rgba: &[f64]) -> Color {
    DVec4::from_slice(rgba).as_vec4().to_array()
}

pub fn color_bytes(rgba: &[f64]) -> [u8; 4] {
    color(rgba).map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// Adding zero turns -0 into 0, which callers compare against.
pub fn vector(vector: DVec3) -> Vec<f64> {
    (vector + 0.0).to_array().into()
}

pub fn whole_numbers(numbers: &Uint32Array) -> Result<Vec<u32>> {
    let mut values = memory::zeroed(numbers.length() as usize)?;
    numbers.copy_to(&mut values);
    Ok(values)
}

/// The glue's copy cannot fail gracefully, and may hold four bytes for each unit while it grows.
fn text(given: &JsString) -> Result<String> {
    memory::check_room_for((given.length() as usize).saturating_mul(4))?;
    Ok(given.into())
}
