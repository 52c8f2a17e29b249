//! `Scene`'s queries. Rays and views come in the block, and a hit goes back in it.

use std::cell::Ref;

use glam::{DVec2, DVec3};
use js_sys::{Float64Array, Int32Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::block::{self, reply_hit};
use super::records::{FilterRecord, SetRecord, planes, vector};
use super::scene::{SLICE, SceneCore};
use super::transfer::array;
use super::typed::{Numbers, enumeration, record};
use crate::bvh::RayWalks;
use crate::error::Result;
use crate::geom::{self, Ray, Rect, Region, Span};
use crate::memory;
use crate::query::{self, Filter, Hit, ManyRays, Measures, PickRadii, SelectOptions};
use crate::scene::Scene;

/// Fewer are quicker one by one.
const MANY_RAYS: usize = 128;

enumeration! { Whole for query::Whole { Face = "face", Body = "body", Object = "object", Part = "part", } }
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
        whole: Option<Whole>,
    }
}

record! {
    MeasuresRecord "MeasuresRecord" from MeasuresFields {
        triangles: f64,
        length: f64,
        area: f64,
        volume: f64,
        centroid: Numbers,
        normal: Numbers,
    }
}

impl SceneCore {
    #[inline]
    fn ready_for(&self, rays: usize) -> Ref<'_, Scene> {
        self.scene.borrow_mut().prepare_rays(rays);
        self.scene.borrow()
    }

    /// Returns how many hits `find` has listed. The first of them are in the block.
    #[inline]
    fn list_hits(&mut self, find: impl FnOnce(&Scene, &Filter, &mut Vec<Hit>) -> Result<()>) -> Result<usize> {
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        find(&self.ready_for(1), &self.filter, &mut hits)?;
        block::reply_hits(&hits);
        self.hits = hits;
        Ok(self.hits.len())
    }
}

#[wasm_bindgen]
impl SceneCore {
    pub fn set_filter(&mut self, filter: &FilterRecord) -> Result<()> {
        self.filter = filter.read(&self.scene.borrow())?;
        Ok(())
    }

    pub fn raycast(&self, near: f64, far: f64) -> bool {
        let (scene, Some(ray)) = (self.ready_for(1), &block::ray()) else { return false };
        reply_hit(query::raycast(&scene, ray, Span { near, far }, &self.filter).as_ref())
    }

    pub fn raycast_within(&self, near: f64, far: f64, threshold: f64) -> bool {
        let (scene, Some(ray)) = (self.ready_for(1), &block::ray()) else { return false };
        reply_hit(query::raycast_within(&scene, ray, Span { near, far }, threshold, &self.filter).as_ref())
    }

    pub fn raycast_all(&mut self, near: f64, far: f64, threshold: f64) -> Result<usize> {
        self.list_hits(|scene, filter, hits| {
            let (Some(ray), span) = (&block::ray(), Span { near, far }) else { return Ok(()) };
            query::raycast_all_into(scene, ray, span, filter, hits)?;
            if threshold > 0.0 { query::add_thin_hits(scene, ray, span, threshold, filter, hits) } else { Ok(()) }
        })
    }

    pub fn pick_all(&mut self, x: f64, y: f64) -> Result<usize> {
        self.list_hits(|scene, filter, hits| query::hits_under(scene, &block::view(), DVec2::new(x, y), filter, hits))
    }

    /// Puts those from an index on into the block.
    pub fn hits_from(&self, index: usize) {
        block::reply_hits(&self.hits[index..]);
    }

    /// `rays` may as well be a `Float32Array`: copying converts it.
    #[allow(clippy::too_many_arguments, reason = "a record would cost the border more than a few rays do")]
    pub fn raycast_many(
        &self,
        near: f64,
        far: f64,
        threshold: f64,
        rays: &Float64Array,
        hit_objects: &Int32Array,
        hit_triangles: &Int32Array,
        distances: &Float64Array,
    ) -> Result<()> {
        let count = distances.length();
        let (span, filter) = (Span { near, far }, &self.filter);
        self.scene.borrow_mut().prepare(count as usize);
        let most = SLICE.min(count as usize);
        let mut slice = memory::zeroed::<[DVec3; 2]>(most)?;
        let (mut numbers, mut lengths) = (memory::zeroed::<i32>(2 * most)?, memory::zeroed(most)?);
        let (ids, triangles) = numbers.split_at_mut(most);
        let mut walks = memory::zeroed::<RayWalks>(usize::from(most >= MANY_RAYS && threshold == 0.0))?;
        for start in (0..count).step_by(SLICE) {
            let end = (start + SLICE as u32).min(count);
            let slice = &mut slice[..(end - start) as usize];
            let scene = self.ready_for(slice.len());
            rays.subarray(start * 6, end * 6).copy_to(bytemuck::cast_slice_mut(slice));
            ids.fill(-1);
            triangles.fill(-1);
            lengths.fill(f64::INFINITY);
            let mut report = |at: usize, (object, triangle, distance)| {
                (ids[at], triangles[at], lengths[at]) = (object as i32, triangle as i32, distance);
            };
            if let Some(walks) = walks.first_mut()
                && let Some(many) = ManyRays::new(&scene, filter)
            {
                many.cast(slice, span, walks, &mut report);
            } else {
                for (at, &[origin, direction]) in slice.iter().enumerate() {
                    let hit = Ray::new(origin, direction).and_then(|ray| match threshold > 0.0 {
                        true => query::raycast_within(&scene, &ray, span, threshold, filter)
                            .map(|hit| (hit.object, hit.triangle, hit.distance)),
                        false => query::nearest(&scene, &ray, span, filter),
                    });
                    hit.into_iter().for_each(|hit| report(at, hit));
                }
            }
            hit_objects.subarray(start, end).copy_from(&ids[..slice.len()]);
            hit_triangles.subarray(start, end).copy_from(&triangles[..slice.len()]);
            distances.subarray(start, end).copy_from(&lengths[..slice.len()]);
        }
        Ok(())
    }

    pub fn pick(&self, x: f64, y: f64, radius: f64, snap: f64, to_features: bool) -> Result<bool> {
        let snap_to = if to_features { query::SnapTo::Features } else { query::SnapTo::Vertices };
        let (scene, point, radii) = (self.ready_for(1), DVec2::new(x, y), PickRadii { radius, snap, snap_to });
        Ok(reply_hit(query::pick(&scene, &block::view(), point, radii, &self.filter)?.as_ref()))
    }

    /// A pick without radii. It cannot fail, and so costs less at the border.
    pub fn pick_under(&self, x: f64, y: f64) -> bool {
        reply_hit(query::hit_under(&self.ready_for(1), &block::view(), DVec2::new(x, y), &self.filter).as_ref())
    }

    pub fn closest(&self, x: f64, y: f64, z: f64, far: f64) -> bool {
        reply_hit(query::closest(&self.ready_for(1), DVec3::new(x, y, z), far, &self.filter).as_ref())
    }

    pub fn select(&self, region: &RegionRecord, options: &SelectRecord) -> Result<SetRecord> {
        self.scene.borrow_mut().prepare(usize::MAX);
        let (scene, points) = (self.scene.borrow(), array::<DVec2>(&region.points())?);
        let region = match region.kind().into() {
            geom::RegionKind::Box => Region::rectangle(Rect::spanning(points[0], points[1])),
            geom::RegionKind::Lasso => Region::lasso(&points)?,
            geom::RegionKind::Brush => Region::brush(&points, region.radius())?,
        };
        let whole = options.whole().map(Into::into);
        let options = SelectOptions { through: options.through(), contained: options.contained(), whole };
        Ok((&query::select(&scene, &block::view(), &region, options, &self.filter)?).into())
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
        let Measures { triangles, length, area, volume, centroid, normal } = query::measure(&scene, set.as_ref())?;
        Ok(MeasuresFields {
            triangles,
            length,
            area,
            volume: volume + 0.0,
            centroid: vector(centroid),
            normal: vector(normal),
        }
        .into())
    }
}
