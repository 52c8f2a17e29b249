//! Normals or texture coordinates that the corners of polygons name by numbers of their own.

use crate::error::Result;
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
    #[inline]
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

    /// By vertex where all the corners at each vertex agree. A corner without a value gets zeros.
    pub(super) fn finish(
        self,
        semantic: Semantic,
        triangles: &[[u32; 3]],
        vertices: usize,
    ) -> Result<Option<Attribute>> {
        let (Self { mut values, mask, own }, width) = (self, semantic.components());
        let attribute = |domain, values| Ok(Some(Attribute { semantic, domain, values: Values::F32(values) }));
        let Some(own) = own.filter(|_| !values.is_empty()) else {
            if mask == NO_VALUE || values.is_empty() {
                return Ok(None);
            }
            values.make_room((vertices * width).saturating_sub(values.len()))?;
            values.resize(vertices * width, 0.0);
            return attribute(Domain::Vertex, values);
        };
        let count = values.len() / width;
        let value = |number: u32| match number as usize {
            number if number < count => &values[number * width..][..width],
            _ => &[0.0; 3][..width],
        };
        let (mut chosen, corners) = (memory::filled(None, vertices)?, own.triangles.as_flattened());
        let agree = triangles.as_flattened().iter().zip(corners).all(|(&vertex, &number)| {
            let first = *chosen[vertex as usize].get_or_insert(number);
            first == number || value(first) == value(number)
        });
        let mut gathered = memory::with_capacity(if agree { vertices } else { corners.len() }.saturating_mul(width))?;
        if agree {
            chosen.iter().for_each(|number| gathered.extend_from_slice(value(number.unwrap_or(NO_VALUE))));
        } else {
            corners.iter().for_each(|&number| gathered.extend_from_slice(value(number)));
        }
        attribute(if agree { Domain::Vertex } else { Domain::Corner }, gathered)
    }
}
