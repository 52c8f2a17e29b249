//! The exports of the module that has `segment` and `path`. `scan_client.rs` is the core's side of them.

use std::cell::OnceCell;
use std::rc::Rc;

use js_sys::{Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::transfer::{append, array};
use crate::error::Result;
use crate::geom::Bounds;
use crate::memory;
use crate::mesh::{Attribute, Mesh, Primitive, Vertices};
use crate::segment::{PartGraph, PathQuestion, ScanArray, ScanHeader};
use crate::task::{Pace, Task};
use crate::topology::{Connectivity, ConnectivityBuild, SurfacePoint, shortest_path};
use crate::work::{Budget, Lazy};

struct Surface {
    mesh: Mesh,
    bounds: Bounds,
}

/// What all searches on one mesh share.
struct Shared {
    surface: Rc<Surface>,
    connectivity: Lazy<ConnectivityBuild, Rc<Connectivity>>,
    graph: Lazy<Option<Task<PartGraph>>, PartGraph>,
}

impl Shared {
    async fn connectivity(&self, pace: &Pace) -> Result<&Rc<Connectivity>> {
        let Surface { mesh, bounds } = &*self.surface;
        pace.finish(|budget| self.connectivity.step(|build| Ok(build.step(mesh, bounds, budget)?.map(Rc::new)))).await
    }

    /// Its task outlives a search that is aborted.
    async fn graph(&self, pace: &Pace) -> Result<&PartGraph> {
        let connectivity = self.connectivity(pace).await?;
        let begin = || {
            let (surface, connectivity) = (self.surface.clone(), connectivity.clone());
            Task::new(|pace| async move { PartGraph::build(&pace, &surface.mesh, &connectivity).await })
        };
        pace.finish(|budget| self.graph.step(|task| task.get_or_insert_with(begin).step(budget))).await
    }
}

#[wasm_bindgen]
pub struct MeshCopy {
    header: ScanHeader,
    positions: Vec<f32>,
    indices: Vec<u32>,
    hidden: Vec<u8>,
    shared: OnceCell<Rc<Shared>>,
}

#[wasm_bindgen]
impl MeshCopy {
    #[wasm_bindgen(constructor)]
    pub fn new(header: &Uint8Array) -> Result<Self> {
        let header = array::<ScanHeader>(header)?[0];
        let [positions, indices, hidden] = header.bytes.map(|bytes| bytes as usize);
        Ok(Self {
            header,
            positions: memory::with_capacity(positions / 4 + 1)?,
            indices: memory::with_capacity(indices / 4)?,
            hidden: memory::with_capacity(hidden)?,
            shared: OnceCell::new(),
        })
    }

    pub fn append(&mut self, array: u8, bytes: &Uint8Array) -> Result<()> {
        match array {
            _ if array == ScanArray::Positions as u8 => append(&mut self.positions, bytes),
            _ if array == ScanArray::Indices as u8 => append(&mut self.indices, bytes),
            _ => append(&mut self.hidden, bytes),
        }
    }

    pub fn part(&mut self, include: &Uint8Array, exclude: &Uint8Array, hidden: &Uint8Array) -> Result<Search> {
        let (shared, hidden) = (self.shared()?, array::<u8>(hidden)?);
        let (include, exclude) = (array(include)?, array(exclude)?);
        Ok(Search::new(Task::new(|pace| async move {
            let graph = shared.graph(&pace).await?;
            if include.is_empty() {
                return Ok(include);
            }
            let is_hidden: &dyn Fn(u32) -> bool = &|triangle| hidden[triangle as usize] != 0;
            graph.part(&pace, &shared.surface.mesh, (!hidden.is_empty()).then_some(is_hidden), &include, &exclude).await
        })))
    }

    pub fn path(&mut self, question: &Uint8Array, hidden: &Uint8Array) -> Result<Search> {
        let (shared, hidden) = (self.shared()?, array::<u8>(hidden)?);
        let PathQuestion { linear, weights, triangles } = array(question)?[0];
        let [from, to] = [0, 1].map(|end| SurfacePoint { triangle: triangles[end], weights: weights[end] });
        Ok(Search::new(Task::new(|pace| async move {
            let (mesh, connectivity) = (&shared.surface.mesh, shared.connectivity(&pace).await?);
            let is_hidden: &dyn Fn(u32) -> bool = &|triangle| hidden[triangle as usize] != 0;
            let is_hidden = (!hidden.is_empty()).then_some(is_hidden);
            let points = shortest_path(&pace, mesh, connectivity, linear, is_hidden, from, to).await?;
            memory::copied(bytemuck::cast_slice(&points.unwrap_or_default()))
        })))
    }
}

impl MeshCopy {
    fn shared(&mut self) -> Result<Rc<Shared>> {
        if let Some(shared) = self.shared.get() {
            return Ok(shared.clone());
        }
        let ScanHeader { origin, bounds: [min, max], all_finite, is_clockwise, .. } = self.header;
        let vertices = Vertices::from_offsets(std::mem::take(&mut self.positions), origin, all_finite != 0)?;
        let indices = Some(std::mem::take(&mut self.indices)).filter(|indices| !indices.is_empty());
        let hidden = Some(std::mem::take(&mut self.hidden)).filter(|flags| !flags.is_empty()).map(Attribute::hidden);
        let mut mesh =
            Mesh::from_parts(Primitive::Triangles, vertices, indices, hidden.into_iter().collect(), Vec::new())?;
        mesh.is_clockwise = is_clockwise != 0;
        let surface = Rc::new(Surface { mesh, bounds: Bounds { min, max } });
        let shared = Shared { surface, connectivity: Lazy::default(), graph: Lazy::default() };
        Ok(self.shared.get_or_init(|| Rc::new(shared)).clone())
    }
}

#[wasm_bindgen]
pub struct Search {
    task: Task<Vec<u32>>,
    answer: Option<Vec<u32>>,
}

impl Search {
    fn new(task: Task<Vec<u32>>) -> Self {
        Self { task, answer: None }
    }
}

#[wasm_bindgen]
impl Search {
    /// Returns what is left of the budget.
    pub fn step(&mut self, budget: usize) -> Result<usize> {
        let mut budget = Budget::of(budget);
        self.answer = self.task.step(&mut budget)?;
        Ok(budget.left())
    }

    pub fn answer(&self) -> Option<Uint32Array> {
        self.answer.as_deref().map(Into::into)
    }
}
