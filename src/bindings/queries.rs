//! `Scene`'s queries. Rays and views come in the block, and a hit goes back in it.

use std::cell::Ref;

use glam::{DVec2, DVec3};
use js_sys::{Float64Array, Int32Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::block::{self, HitNumbers, reply_hit};
use super::records::{FilterRecord, SetRecord, array, planes, vector};
use super::scene::{SLICE, SceneCore};
use super::typed::{Numbers, enumeration, record};
use crate::error::Result;
use crate::geom::{self, Ray, Rect, Region, Span};
use crate::memory;
use crate::query::{self, Measures, PickRadii, SelectOptions};
use crate::scene::Scene;

enumeration! { RegionKind for geom::RegionKind { Box = "box", Lasso = "lasso", Brush = "brush", } }

record! {
    RegionRecord "RegionRecord" {
        kind: RegionKind,
        /// The bytes of x, y pairs of f64s.
        points: Uint8Array,
        radius: f64,
    }
}

record! {
    SelectRecord "SelectRecord" {
        through: bool,
        contained: bool,
    }
}

record! {
    MeasuresRecord "MeasuresRecord" from MeasuresFields {
        triangles: f64,
        area: f64,
        volume: f64,
        centroid: Numbers,
        normal: Numbers,
    }
}

impl SceneCore {
    fn prepared(&self, queries: usize) -> Ref<'_, Scene> {
        self.scene.borrow_mut().prepare(queries);
        self.scene.borrow()
    }
}

#[wasm_bindgen]
impl SceneCore {
    pub fn set_filter(&mut self, filter: &FilterRecord) -> Result<()> {
        self.filter = filter.read(&self.scene.borrow())?;
        Ok(())
    }

    pub fn raycast(&self, near: f64, far: f64) -> bool {
        let (scene, Some(ray)) = (self.prepared(1), block::ray()) else { return false };
        reply_hit(query::raycast(&scene, &ray, Span { near, far }, &self.filter).as_ref())
    }

    pub fn raycast_all(&self, near: f64, far: f64) -> Result<Vec<f64>> {
        let (scene, Some(ray)) = (self.prepared(1), block::ray()) else { return Ok(Vec::new()) };
        let hits = query::raycast_all(&scene, &ray, Span { near, far }, &self.filter)?;
        Ok(bytemuck::cast_vec(memory::collected(hits.iter().map(HitNumbers::from))?))
    }

    /// `rays` may as well be a `Float32Array`: copying converts it.
    pub fn raycast_many(
        &self,
        near: f64,
        far: f64,
        rays: &Float64Array,
        hit_objects: &Int32Array,
        hit_triangles: &Int32Array,
        distances: &Float64Array,
    ) -> Result<()> {
        let count = distances.length();
        let (scene, span, filter) = (self.prepared(count as usize), Span { near, far }, &self.filter);
        let most = SLICE.min(count as usize);
        let mut slice = memory::zeroed::<[DVec3; 2]>(most)?;
        let (mut numbers, mut lengths) = (memory::zeroed::<i32>(2 * most)?, memory::zeroed(most)?);
        let (ids, triangles) = numbers.split_at_mut(most);
        for start in (0..count).step_by(SLICE) {
            let end = (start + SLICE as u32).min(count);
            let slice = &mut slice[..(end - start) as usize];
            rays.subarray(start * 6, end * 6).copy_to(bytemuck::cast_slice_mut(slice));
            for (at, &[origin, direction]) in slice.iter().enumerate() {
                let hit = Ray::new(origin, direction).and_then(|ray| query::nearest(&scene, &ray, span, filter));
                let (object, triangle, distance) = hit.unwrap_or((u32::MAX, u32::MAX, f64::INFINITY));
                (ids[at], triangles[at], lengths[at]) = (object as i32, triangle as i32, distance);
            }
            hit_objects.subarray(start, end).copy_from(&ids[..slice.len()]);
            hit_triangles.subarray(start, end).copy_from(&triangles[..slice.len()]);
            distances.subarray(start, end).copy_from(&lengths[..slice.len()]);
        }
        Ok(())
    }

    pub fn pick(&self, x: f64, y: f64, radius: f64, snap: f64) -> Result<bool> {
        let (scene, view) = (self.prepared(1), block::view()?);
        Ok(reply_hit(query::pick(&scene, &view, DVec2::new(x, y), PickRadii { radius, snap }, &self.filter)?.as_ref()))
    }

    pub fn select(&self, region: &RegionRecord, options: &SelectRecord) -> Result<SetRecord> {
        let (scene, points) = (self.prepared(usize::MAX), array::<DVec2>(&region.points())?);
        let region = match region.kind().into() {
            geom::RegionKind::Box => Region::rectangle(Rect::spanning(points[0], points[1])),
            geom::RegionKind::Lasso => Region::lasso(&points)?,
            geom::RegionKind::Brush => Region::brush(&points, region.radius())?,
        };
        let options = SelectOptions { through: options.through(), contained: options.contained() };
        Ok((&query::select(&scene, &block::view()?, &region, options, &self.filter)?).into())
    }

    pub fn grow(
        &self,
        object: u32,
        triangle: u32,
        degrees: f64,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] clip: &[f64],
    ) -> Result<SetRecord> {
        Ok((&query::grow(&self.scene.borrow(), object, triangle, degrees, &planes(clip))?).into())
    }

    pub fn measure(&self, set: Option<SetRecord>) -> Result<MeasuresRecord> {
        let scene = self.scene.borrow();
        let set = set.map(|set| set.read(&scene)).transpose()?;
        let Measures { triangles, area, volume, centroid, normal } = query::measure(&scene, set.as_ref())?;
        Ok(MeasuresFields { triangles, area, volume: volume + 0.0, centroid: vector(centroid), normal: vector(normal) }
            .into())
    }
}
