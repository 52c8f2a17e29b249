//! `Scene`. Numbers travel in the block, in the order in which they are read here.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use glam::{DMat4, DVec2, DVec3};
use js_sys::{Array, Float64Array, Int32Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::arguments::{array, triangle_set};
use super::block::{self, Arguments};
use super::draft::Draft;
use super::results::{HIT_LENGTH, hit_numbers, reply_hit, set_arrays};
use crate::error::Result;
use crate::geom::{Aabb, Ray, Rect, Region, Span};
use crate::memory;
use crate::mesh::{Coordinates, Mesh, MeshSource, Vertices};
use crate::query::{self, Filter, Reach, Selecting};
use crate::scene::{Scene, Shape};

/// Long arrays go in and out in slices of this many items, which need no large allocation and stay in the cache.
const SLICE: usize = 1024;

#[wasm_bindgen]
#[derive(Default)]
pub struct SceneCore(Rc<RefCell<Scene>>);

impl SceneCore {
    pub fn share(&self) -> Rc<RefCell<Scene>> {
        Rc::clone(&self.0)
    }

    #[inline(always)]
    fn prepared(&self, queries: usize) -> Ref<'_, Scene> {
        self.0.borrow_mut().prepare(queries);
        self.0.borrow()
    }
}

#[wasm_bindgen]
impl SceneCore {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        memory::check_headroom().map(|()| Self::default())
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    pub fn reserve(&self, objects: usize) -> Result<()> {
        self.0.borrow_mut().reserve(objects)
    }

    pub fn add(&self, draft: &mut Draft) -> Result<u32> {
        let state = Arguments::default().change()?;
        self.0.borrow_mut().add(Shape::new(draft.take_source())?, &state)
    }

    /// Adds a shape that a reader has validated and built. The reader's summary follows the state.
    pub fn add_built(&self, draft: &mut Draft) -> Result<u32> {
        let mut arguments = Arguments::default();
        let (state, origin) = (arguments.change()?, arguments.vector());
        let mut corner = || arguments.vector().as_vec3().extend(0.0);
        let tree = draft.take_tree(Aabb { min: corner(), max: corner() });
        let MeshSource { positions, indices, colors, polygons } = draft.take_source();
        let Coordinates::Single(offsets) = positions else { unreachable!("a reader hands over f32 offsets") };
        let vertices = Vertices::from_offsets(offsets, origin, arguments.flag())?;
        self.0.borrow_mut().add(Shape::from_parts(Mesh::from_parts(vertices, indices, colors, polygons)?, tree), &state)
    }

    pub fn instance(&self, of: u32) -> Result<u32> {
        self.0.borrow_mut().instance(of, &Arguments::default().change()?)
    }

    pub fn update(&self, object: u32) -> Result<()> {
        self.0.borrow_mut().update(object, &Arguments::default().change()?, None)
    }

    pub fn reshape(&self, object: u32, draft: &mut Draft) -> Result<()> {
        self.0.borrow_mut().update(object, &Arguments::default().change()?, Some(draft.take_source().positions))
    }

    pub fn remove(&self, object: u32) -> Result<()> {
        self.0.borrow_mut().remove(object)
    }

    /// Replies with the triangle count, the vertex count, visible, pickable, the bounds and the transform.
    pub fn describe(&self, object: u32) -> Result<()> {
        let scene = self.0.borrow();
        let (object, shape) = scene.get(object)?;
        let counts = [shape.mesh().triangle_count(), shape.mesh().vertices().count()];
        let corners = if object.bounds.is_empty() {
            [object.transform.translation; 2]
        } else {
            [object.bounds.min, object.bounds.max]
        };
        let mut numbers = [0.0; 26];
        numbers[..2].copy_from_slice(&counts.map(|count| count as f64));
        numbers[2..4].copy_from_slice(&[object.visible.into(), object.pickable.into()]);
        numbers[4..10].copy_from_slice(bytemuck::cast_slice(&corners.map(|corner| corner + 0.0)));
        numbers[10..].copy_from_slice(&DMat4::from(object.transform).to_cols_array());
        block::reply(&numbers);
        Ok(())
    }

    /// Fills arrays of the lengths that `describe` gives. Returns false, and leaves `indices`, where the mesh has none.
    pub fn copy_geometry(&self, object: u32, positions: &Float64Array, indices: &Uint32Array) -> Result<bool> {
        let scene = self.0.borrow();
        let mesh = scene.get(object)?.1.mesh();
        let (vertices, mut slice) = (mesh.vertices(), Vec::<DVec3>::with_capacity(SLICE));
        for start in (0..vertices.count() as u32).step_by(SLICE) {
            let end = (start + SLICE as u32).min(vertices.count() as u32);
            // Without an origin the numbers come back bit for bit, -0 too.
            let position = |vertex| {
                if vertices.origin == DVec3::ZERO {
                    vertices.offset(vertex)
                } else {
                    vertices.origin + vertices.offset(vertex)
                }
            };
            slice.clear();
            slice.extend((start..end).map(position));
            positions.subarray(start * 3, end * 3).copy_from(bytemuck::cast_slice(&slice));
        }
        Ok(mesh.indices().inspect(|given| indices.copy_from(given)).is_some())
    }

    /// `raycast` without options, and without the cost of a `Result`: 1 for a hit, 0 for a miss and 2 for a bad ray.
    pub fn raycast_plain(&self) -> u32 {
        let (scene, mut arguments) = (self.prepared(1), Arguments::default());
        let Some(ray) = Ray::new(arguments.vector(), arguments.vector()) else { return 2 };
        reply_hit(query::raycast(&scene, &ray, Span::AHEAD, Filter::NONE).as_ref()).into()
    }

    pub fn raycast(&self, objects: Option<Uint8Array>) -> Result<bool> {
        let (scene, mut arguments) = (self.prepared(1), Arguments::default());
        let ray = Ray::checked(arguments.vector(), arguments.vector())?;
        Ok(reply_hit(query::raycast(&scene, &ray, arguments.span(), &arguments.filter(&scene, objects)?).as_ref()))
    }

    pub fn raycast_all(&self, objects: Option<Uint8Array>) -> Result<Float64Array> {
        let (scene, mut arguments) = (self.prepared(1), Arguments::default());
        let ray = Ray::checked(arguments.vector(), arguments.vector())?;
        let hits = query::raycast_all(&scene, &ray, arguments.span(), &arguments.filter(&scene, objects)?)?;
        let mut numbers = memory::with_capacity(hits.len().saturating_mul(HIT_LENGTH))?;
        hits.iter().for_each(|hit| numbers.extend_from_slice(&hit_numbers(hit)));
        Ok(Float64Array::from(&numbers[..]))
    }

    /// `rays` may as well be a `Float32Array`: copying converts it.
    pub fn raycast_many(
        &self,
        objects: Option<Uint8Array>,
        rays: &Float64Array,
        hit_objects: &Int32Array,
        hit_triangles: &Int32Array,
        distances: &Float64Array,
    ) -> Result<()> {
        let count = distances.length();
        let (scene, mut arguments) = (self.prepared(count as usize), Arguments::default());
        let (span, filter) = (arguments.span(), arguments.filter(&scene, objects)?);
        let most = SLICE.min(count as usize);
        let mut slice = memory::zeroed::<[DVec3; 2]>(most)?;
        let (mut numbers, mut lengths) = (memory::zeroed::<i32>(2 * most)?, memory::zeroed(most)?);
        let (ids, triangles) = numbers.split_at_mut(most);
        let lengths = lengths.as_mut_slice();
        for start in (0..count).step_by(SLICE) {
            let end = (start + SLICE as u32).min(count);
            let slice = &mut slice[..(end - start) as usize];
            rays.subarray(start * 6, end * 6).copy_to(bytemuck::cast_slice_mut(slice));
            for (place, &[origin, direction]) in slice.iter().enumerate() {
                let hit = Ray::new(origin, direction).and_then(|ray| query::nearest(&scene, &ray, span, &filter));
                let (object, triangle, distance) = hit.unwrap_or((u32::MAX, u32::MAX, f64::INFINITY));
                (ids[place], triangles[place], lengths[place]) = (object as i32, triangle as i32, distance);
            }
            hit_objects.subarray(start, end).copy_from(&ids[..slice.len()]);
            hit_triangles.subarray(start, end).copy_from(&triangles[..slice.len()]);
            distances.subarray(start, end).copy_from(&lengths[..slice.len()]);
        }
        Ok(())
    }

    pub fn pick(&self, objects: Option<Uint8Array>) -> Result<bool> {
        let (scene, mut arguments) = (self.prepared(1), Arguments::default());
        let (point, reach) = (arguments.point(), Reach { radius: arguments.number(), snap: arguments.number() });
        let view = arguments.view()?;
        Ok(reply_hit(query::pick(&scene, &view, point, reach, &arguments.filter(&scene, objects)?)?.as_ref()))
    }

    /// `kind` is 0 for a box, 1 for a lasso and 2 for a brush.
    pub fn select(&self, objects: Option<Uint8Array>, kind: u32, points: &Uint8Array, radius: f64) -> Result<Array> {
        let (scene, mut arguments) = (self.prepared(usize::MAX), Arguments::default());
        let points: Vec<DVec2> = array(points)?;
        let region = match (kind, &points[..]) {
            (0, &[from, to]) => Region::rectangle(Rect::spanning(from, to)),
            (1, _) => Region::lasso(&points)?,
            _ => Region::brush(&points, radius)?,
        };
        let (how, view) = (Selecting { through: arguments.flag(), contained: arguments.flag() }, arguments.view()?);
        Ok(set_arrays(&query::select(&scene, &view, &region, how, &arguments.filter(&scene, objects)?)?))
    }

    pub fn grow(&self, object: u32, triangle: u32, degrees: f64) -> Result<Array> {
        Ok(set_arrays(&query::grow(&self.0.borrow(), object, triangle, degrees, &Arguments::default().planes())?))
    }

    pub fn measure(&self, set: Option<Uint8Array>) -> Result<()> {
        let scene = self.0.borrow();
        let set = set.map(|set| triangle_set(&scene, &set)).transpose()?;
        let query::Measures { triangles, area, volume, centroid, normal } = query::measure(&scene, set.as_ref())?;
        block::reply(&[
            triangles,
            area,
            volume + 0.0,
            centroid.x,
            centroid.y,
            centroid.z,
            normal.x,
            normal.y,
            normal.z,
        ]);
        Ok(())
    }
}
