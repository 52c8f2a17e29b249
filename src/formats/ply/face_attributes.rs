//! What a PLY face has beside its vertices: a colour, texture coordinates for its corners, and its image's number.

use std::ops::Range;

use super::body::Body;
use super::header::Element;
use super::others::Others;
use crate::error::Result;
use crate::formats::polygon::{Faces, NO_VALUE};
use crate::formats::scalar::Scalar;
use crate::memory::{self, TryGrow};

/// Of all the faces so far, by triangle. Either is short if some element lacks it.
#[derive(Default)]
pub struct FaceAttributes {
    pub channels: Vec<f32>,
    pub are_fractions: bool,
    pub images: Vec<u32>,
    /// Whether corners come with texture coordinates.
    pub has_uvs: bool,
    /// Of the last element.
    pub others: Others,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Unread,
    Channel(usize),
    Uvs,
    Image,
}

/// Reads the records of one element.
pub struct FaceRecord {
    roles: Vec<Role>,
    has_color: bool,
    has_image: bool,
    color: [f32; 3],
    image: u32,
    uvs: Vec<f32>,
    pub vertices: Vec<u32>,
}

impl FaceRecord {
    pub fn new(element: &Element, count: usize, looks: &mut FaceAttributes) -> Result<Self> {
        let mut roles = memory::filled(Role::Unread, element.properties.len())?;
        let (color, image) = (element.find_color(), element.find(&["texnumber"], false));
        for (channel, &at) in color.iter().flatten().enumerate() {
            (roles[at], looks.are_fractions) = (Role::Channel(channel), element.is_float(at));
        }
        if let Some(at) = image {
            roles[at] = Role::Image;
        }
        if let Some(at) = element.find(&["texcoord"], true) {
            roles[at] = Role::Uvs;
        }
        looks.others = Others::new(element, count, &|at| roles[at] != Role::Unread)?;
        let (has_color, has_image) = (color.is_some(), image.is_some());
        Ok(Self { roles, has_color, has_image, color: [0.0; 3], image: 0, uvs: Vec::new(), vertices: Vec::new() })
    }

    pub fn has_looks(&self) -> bool {
        self.has_color || self.has_image
    }

    /// Where a colour's three bytes lie side by side and nothing else is read, the first of those properties.
    pub fn packed_color(&self, element: &Element) -> Option<usize> {
        let at = self.roles.windows(3).position(|roles| roles == [0, 1, 2].map(Role::Channel))?;
        (!self.has_image && element.properties[at..at + 3].iter().all(|it| it.scalar == Scalar::U8)).then_some(at)
    }

    /// Some of the element's properties.
    pub fn read(&mut self, body: &mut Body, element: &Element, some: Range<usize>, others: &mut Others) -> Result<()> {
        for at in some {
            let property = &element.properties[at];
            match self.roles[at] {
                Role::Unread => others.read(body, element, at)?,
                Role::Channel(channel) => self.color[channel] = body.optional_value(property.scalar)?,
                Role::Image => self.image = body.optional_value(property.scalar)? as u32,
                Role::Uvs => {
                    self.uvs.clear();
                    for _ in 0..body.length(property.length.unwrap_or(Scalar::U8))? {
                        self.uvs.try_push(body.optional_value(property.scalar)?)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds `vertices` as a polygon, with its texture coordinates if it has two for each.
    pub fn add_polygon(&mut self, faces: &mut Faces) -> Result<()> {
        let (first, is_mapped) = (faces.uvs.values.len() / 2, self.uvs.len() == self.vertices.len() * 2);
        if is_mapped {
            faces.uvs.values.try_extend(&self.uvs)?;
        }
        for (corner, vertex) in self.vertices.drain(..).enumerate() {
            faces.add_corner_with(vertex, if is_mapped { (first + corner) as u32 } else { NO_VALUE }, NO_VALUE)?;
        }
        faces.end_polygon()
    }

    /// Gives the record's colour, image and other values to each of its triangles.
    pub fn end(&self, triangles: usize, looks: &mut FaceAttributes) -> Result<()> {
        for _ in 0..triangles {
            if self.has_color {
                looks.channels.try_extend(&self.color)?;
            }
            if self.has_image {
                looks.images.try_push(self.image)?;
            }
        }
        looks.others.end_record(triangles)
    }
}
