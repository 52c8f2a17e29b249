//! An OBJ's lines and points, each kind of which is an object of its own.

use super::cloud;
use super::groups::Groups;
use super::obj_materials::Usage;
use super::text::Cursor;
use crate::asset::Asset;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::mesh::{MeshSource, Primitive};

pub struct Elements<'a> {
    primitive: Primitive,
    indices: Vec<u32>,
    pub groups: Groups<'a>,
    pub usage: Usage,
}

impl Elements<'_> {
    pub fn new(primitive: Primitive) -> Self {
        Self { primitive, indices: Vec::new(), groups: Groups::default(), usage: Usage::default() }
    }

    pub fn count(&self) -> usize {
        self.indices.len() / self.primitive.corners()
    }

    /// `previous` is the vertex before it in its statement.
    pub fn add(&mut self, previous: Option<u32>, vertex: u32) -> Result<()> {
        match previous {
            _ if self.primitive == Primitive::Points => self.indices.try_push(vertex),
            Some(previous) => self.indices.try_extend(&[previous, vertex]),
            None => Ok(()),
        }
    }

    /// `mesh` has all the file's vertices.
    pub fn into_asset(self, mut mesh: MeshSource) -> Result<Asset> {
        cloud::check_count(self.count() as u64, self.primitive)?;
        let count = self.count();
        (mesh.primitive, mesh.groups) = (self.primitive, self.groups.finish(count)?);
        if self.primitive == Primitive::Points {
            cloud::choose_vertices(&mut mesh, &self.indices)?;
        } else {
            mesh.indices = Some(self.indices);
        }
        let mut asset = Asset::single(mesh, Vec::new());
        self.usage.finish(&mut asset).map(|()| asset)
    }
}

/// Whether the comments at the top count faces, as "# Faces: 12" and "# 8 vertices, 12 triangles" do.
pub fn announces_faces(text: &[u8]) -> bool {
    let mut cursor = Cursor::new(text);
    loop {
        cursor.skip_space();
        if cursor.peek() != b'#' {
            return false;
        }
        let words = cursor.rest_of_line().split(|&byte| byte <= b' ' || b"#,=".contains(&byte));
        let words = words.filter(|word| !word.is_empty());
        let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit) && word.iter().any(|&digit| digit != b'0');
        let is_faces =
            |word: &[u8]| ["faces", "triangles", "polygons"].iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()));
        if words.clone().zip(words.skip(1)).any(|(first, second)| {
            is_count(first) && is_faces(second) || first.strip_suffix(b":").is_some_and(is_faces) && is_count(second)
        }) {
            return true;
        }
    }
}
