//! Normals or texture coordinates that the corners of polygons name by numbers of their own.

use crate::error::Result;
use crate::formats::normals;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values};

/// For a corner that names none.
pub const NO_VALUE: u32 = u32::MAX;

/// Polygons as fans from their first corners.
#[derive(Default)]
pub struct Fans {
    pub triangles: Vec<[u32; 3]>,
    /// Of the polygon being read.
    pub corners: usize,
    first: u32,
    previous: u32,
}

impl Fans {
    #[inline(always)]
    pub fn add(&mut self, number: u32) -> Result<()> {
        match self.corners {
            0 => self.first = number,
            1 => {}
            _ => self.triangles.try_push([self.first, self.previous, number])?,
        }
        self.previous = number;
        self.corners += 1;
        Ok(())
    }
}

/// While every corner has its vertex's number, or none has any, no numbers are stored.
pub struct CornerValues {
    pub values: Vec<f32>,
    /// Until there are `own` numbers, a corner's is its vertex's with these bits set: none or all.
    mask: u32,
    pub(super) own: Option<Fans>,
}

impl Default for CornerValues {
    fn default() -> Self {
        Self { values: Vec::new(), mask: NO_VALUE, own: None }
    }
}

impl CornerValues {
    /// `vertices` has not got this corner yet.
    #[inline]
    pub(super) fn add(&mut self, vertices: &Fans, vertex: u32, number: u32) -> Result<()> {
        match &mut self.own {
            None if number == vertex | self.mask => Ok(()),
            None => self.depart(vertices, vertex, number),
            Some(own) => {
                own.corners = vertices.corners;
                own.add(number)
            }
        }
    }

    #[cold]
    fn depart(&mut self, vertices: &Fans, vertex: u32, number: u32) -> Result<()> {
        if vertices.triangles.is_empty() && vertices.corners == 0 && number == vertex {
            self.mask = 0;
            return Ok(());
        }
        let triangles = memory::collected(vertices.triangles.iter().map(|it| it.map(|vertex| vertex | self.mask)))?;
        let (first, previous) = (vertices.first | self.mask, vertices.previous | self.mask);
        self.own.insert(Fans { triangles, corners: vertices.corners, first, previous }).add(number)
    }

    /// `vertices` is their count.
    pub(super) fn finish(
        mut self,
        semantic: Semantic,
        triangles: &[[u32; 3]],
        vertices: usize,
    ) -> Result<Option<Attribute>> {
        let values = std::mem::take(&mut self.values);
        if values.is_empty() || (self.own.is_none() && self.mask == NO_VALUE) {
            return Ok(None);
        }
        let (domain, values) = if semantic == Semantic::Normal {
            let (domain, bytes) = self.gather::<u8, 3>(normals::packed(&values)?, triangles, vertices)?;
            (domain, Values::U8(bytes))
        } else {
            let (domain, floats) = self.gather::<f32, 2>(values, triangles, vertices)?;
            (domain, Values::F32(floats))
        };
        Ok(Some(Attribute { semantic, domain, values }))
    }

    /// By vertex where all the corners at each vertex agree. A corner without a value gets zeros.
    fn gather<T: Copy + Default + PartialEq, const N: usize>(
        self,
        mut values: Vec<T>,
        triangles: &[[u32; 3]],
        vertices: usize,
    ) -> Result<(Domain, Vec<T>)> {
        let Some(own) = self.own else {
            values.make_room((vertices * N).saturating_sub(values.len()))?;
            values.resize(vertices * N, T::default());
            return Ok((Domain::Vertex, values));
        };
        let values = values.as_chunks::<N>().0;
        let value = |&number: &u32| values.get(number as usize).copied().unwrap_or([T::default(); N]);
        let (mut chosen, corners) = (memory::filled(None, vertices)?, own.triangles.as_flattened());
        let agree = triangles.as_flattened().iter().zip(corners).all(|(&vertex, number)| {
            let first = chosen[vertex as usize].get_or_insert(*number);
            first == number || value(first) == value(number)
        });
        Ok(if agree {
            let gathered = chosen.iter().map(|number| value(&number.unwrap_or(NO_VALUE)));
            (Domain::Vertex, memory::collected(gathered)?.into_flattened())
        } else {
            drop(chosen);
            (Domain::Corner, memory::collected(corners.iter().map(value))?.into_flattened())
        })
    }
}
