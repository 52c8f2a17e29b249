//! Lines that are gathered from many objects into one buffer: painted edges, tangent edges and silhouettes.

use super::gl::{Buffer, Gl};
use super::layout::Layout;
use super::stream::placed_vertex;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::picture::{self, Picture};
use crate::query;
use crate::scene::{Placed, Scene, TriangleSet};
use crate::topology::HalfEdge;
use crate::work::Budget;

/// An object that is less than this many CSS pixels across has only its sharp edges drawn.
const LEAST_SIZE: f64 = 12.0;

fn has_edges(placed: &Placed) -> bool {
    !placed.shape.mesh().primitive().is_thin()
}

/// Their ends, each with its record.
#[derive(Default)]
struct Ends(Vec<[u32; 4]>);

impl Ends {
    #[inline(never)]
    fn add(&mut self, placed: &Placed, record: u32, corners: [u32; 2]) -> Result<()> {
        let mesh = placed.shape.mesh();
        if !placed.takes_part(HalfEdge(corners[0]).triangle()) {
            return Ok(());
        }
        self.0.try_extend(&corners.map(|corner| placed_vertex(mesh, HalfEdge(corner).vertex(mesh), record)))
    }
}

#[derive(Default)]
pub struct Lines {
    pub buffer: Option<Buffer>,
    pub vertex_count: usize,
}

impl Lines {
    fn upload(&mut self, gl: &Gl, Ends(ends): Ends) {
        self.vertex_count = ends.len();
        self.buffer.take_if(|_| ends.is_empty());
        if !ends.is_empty() {
            let buffer = self.buffer.get_or_insert_with(|| Buffer::new(gl, Gl::ARRAY_BUFFER));
            buffer.replace(bytemuck::cast_slice(&ends));
        }
    }

    /// An id that names no edge, as it may once the vertices have moved, is passed over.
    /// Returns false where it has left out an object whose faces are not known yet.
    pub fn set_to_edges(
        &mut self,
        gl: &Gl,
        set: &TriangleSet,
        scene: &Scene,
        layout: &Layout,
        budget: &mut Budget,
    ) -> Result<bool> {
        let (mut ends, mut is_whole) = (Ends::default(), true);
        for entry in set.entries().iter().filter(|entry| !entry.edges.is_empty()) {
            let Some(slot) = scene.slot_of(entry.object) else { continue };
            let Some(placed) = scene.drawn_at(slot as u32).filter(has_edges) else { continue };
            let budget = if picture::waits_for(placed.shape) { &mut Budget::unlimited() } else { &mut *budget };
            let Some(brep) = query::Placed::new(scene, entry.object)?.step_toward_brep(budget)? else {
                is_whole = false;
                continue;
            };
            for edge in entry.edges.iter().filter_map(|&id| brep.edge_at(HalfEdge(id))) {
                for side in &edge.sides {
                    ends.add(&placed, layout.entries[slot].record, side.line())?;
                }
            }
        }
        self.upload(gl, ends);
        Ok(is_whole)
    }
}

/// What a drawing has besides its sharp edges, for the objects in view.
#[derive(Default)]
pub struct SmoothLines {
    pub tangents: Lines,
    pub silhouettes: Lines,
}

impl SmoothLines {
    pub fn follow(&mut self, gl: &Gl, picture: &Picture, layout: &Layout) -> Result<()> {
        let (view, mut tangents, mut silhouettes) = (picture.view, Ends::default(), Ends::default());
        let eye = view.eye();
        for (slot, entry) in (0..).zip(&layout.entries).filter(|(_, entry)| entry.is_in_view) {
            let Some(placed) = picture.scene.drawn_at(slot).filter(has_edges) else { continue };
            let bounds = &placed.object.bounds;
            let pixel = view.pixel_size_at(view.project(bounds.centre())) * picture.density;
            if bounds.half_size().length() * 2.0 < pixel * LEAST_SIZE {
                continue;
            }
            let (drawing, frame) = (placed.shape.drawing()?, placed.frame);
            let eye = frame.vector_to_local(eye.truncate() - frame.to_world.translation * eye.w).extend(eye.w);
            drawing.tangent.iter().try_for_each(|&line| tangents.add(&placed, entry.record, line))?;
            drawing.silhouette(eye).try_for_each(|line| silhouettes.add(&placed, entry.record, line))?;
        }
        self.tangents.upload(gl, tangents);
        self.silhouettes.upload(gl, silhouettes);
        Ok(())
    }
}
