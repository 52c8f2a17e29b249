//! Wavefront OBJ: vertices, faces, lines, points, objects, groups and the names of materials. All else is passed over.

use super::groups::Groups;
use super::obj_elements::{self, Elements};
use super::obj_materials::Usage;
use super::polygon::{Faces, NO_VALUE};
use super::text::{self, Cursor, decimal};
use super::{MAX_VERTICES, Progress, cloud, color, limits, no_triangles};
use crate::asset::Asset;
use crate::error::{Error, Result};
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Coordinates, MeshSource, Primitive, Semantic, find_attribute};

struct Reader<'a> {
    cursor: Cursor<'a>,
    positions: Vec<[f64; 3]>,
    /// Reaches as far as the last coloured vertex.
    colors: Vec<f32>,
    /// From ZBrush's `#MRGB` lines, for the vertices in order.
    painted: Vec<u8>,
    usage: Usage,
    faces: Faces,
    groups: Groups<'a>,
    object_name: Option<&'a [u8]>,
    /// A face may come before its vertices, so the highest number is checked at the end.
    highest_number: u64,
    highest_number_at: usize,
    /// Of lines and points, whose vertices no face need have.
    other_corners: usize,
    all_primitives: bool,
    /// The lines, and the points.
    elements: [Elements<'a>; 2],
    /// Their highest vertex number with its place, and their first fault. These count only if they are wanted.
    elements_highest: (u64, usize),
    elements_fault: Option<Error>,
    /// There are faces or curves, so the vertices are not meant as points.
    uses_vertices: bool,
}

pub fn read(text: &[u8], all_primitives: bool, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let mut progress = Progress::new(report, text.len());
    let mut reader = Reader {
        cursor: Cursor::new(text),
        positions: Vec::new(),
        colors: Vec::new(),
        painted: Vec::new(),
        usage: Usage::default(),
        faces: Faces::default(),
        groups: Groups::default(),
        object_name: None,
        highest_number: 0,
        highest_number_at: 0,
        other_corners: 0,
        all_primitives,
        elements: [Primitive::Lines, Primitive::Points].map(Elements::new),
        elements_highest: (0, 0),
        elements_fault: None,
        uses_vertices: false,
    };
    while reader.statement()? {
        progress.advance_to(reader.cursor.at);
    }
    reader.finish()
}

impl Reader<'_> {
    /// False at the end of the file.
    #[inline(never)]
    fn statement(&mut self) -> Result<bool> {
        // The two statements that make up most of a file are told without looking for the word's end.
        if self.cursor.keyword(b"f") {
            return self.face().map(|()| true);
        } else if self.cursor.keyword(b"v") {
            return self.vertex().map(|()| true);
        }
        self.other_statement()
    }

    #[inline(never)]
    fn other_statement(&mut self) -> Result<bool> {
        match self.cursor.word() {
            [] => return Ok(false),
            [b'o' | b'O'] => self.group(true)?,
            [b'g' | b'G'] => self.group(false)?,
            [b'v' | b'V', b't' | b'T'] => {
                let uv = self.optional_numbers::<2>();
                self.faces.uvs.values.try_extend(&uv)?;
            }
            [b'v' | b'V', b'n' | b'N'] => {
                let normal = self.optional_numbers::<3>();
                self.faces.normals.values.try_extend(&normal)?;
            }
            [letter @ (b'l' | b'L' | b'p' | b'P')] => {
                if self.wants_elements() && self.elements_fault.is_none() {
                    self.look_at_element(usize::from(letter.eq_ignore_ascii_case(&b'p')));
                }
                while !self.cursor.word_on_line().is_empty() {
                    self.other_corners += 1;
                }
            }
            b"#MRGB" => self.paint()?,
            word if word.eq_ignore_ascii_case(b"usemtl") => {
                let name = self.cursor.phrase();
                self.usage.begin(name, self.faces.triangles())?;
                self.elements.iter_mut().try_for_each(|elements| elements.usage.begin(name, elements.count()))?;
            }
            word if word.eq_ignore_ascii_case(b"mtllib") => {
                let names = self.cursor.phrase();
                self.usage.add_libraries(names)?;
                self.elements.iter_mut().try_for_each(|elements| elements.usage.add_libraries(names))?;
            }
            b"curv" | b"curv2" | b"surf" | b"cstype" => {
                self.uses_vertices = true;
                self.cursor.rest_of_line();
            }
            // Files that were joined together have a byte order mark at each seam.
            word @ [0xef, 0xbb, 0xbf, ..] => self.cursor.at -= word.len() - 3,
            // Passing over a vertex or a face would shift the numbers of all that follow.
            word @ [b'v' | b'f', b'-' | b'0'..=b'9' | 0x80.., ..] => {
                self.cursor.at -= word.len();
                return Err(self.cursor.expected("an ordinary blank after the keyword"));
            }
            // A backslash is not followed here, since a comment or a path may end in one. A line that does
            // continue such a statement starts with a number, and is passed over in its turn.
            _ => _ = self.cursor.rest_of_line(),
        }
        Ok(true)
    }

    fn wants_elements(&self) -> bool {
        self.all_primitives || self.faces.triangles() == 0
    }

    /// Reads an `l` or a `p`, and leaves all that the faces depend on as it was.
    fn look_at_element(&mut self, kind: usize) {
        let before = (self.cursor.at, self.highest_number, self.highest_number_at);
        (self.highest_number, self.highest_number_at) = self.elements_highest;
        self.elements_fault = self.element(kind).err();
        self.elements_highest = (self.highest_number, self.highest_number_at);
        (self.cursor.at, self.highest_number, self.highest_number_at) = before;
    }

    fn element(&mut self, kind: usize) -> Result<()> {
        let mut previous = None;
        self.uses_vertices = true;
        while self.has_value() {
            let [vertex, ..] = self.corner()?;
            self.elements[kind].add(previous.replace(vertex), vertex)?;
        }
        Ok(())
    }

    /// Moves to the statement's next value, if there is one.
    #[inline]
    fn has_value(&mut self) -> bool {
        !self.cursor.at_line_end() && (!matches!(self.cursor.peek(), b'#' | b'\\') || self.pass_comment_or_backslash())
    }

    #[cold]
    fn pass_comment_or_backslash(&mut self) -> bool {
        while !self.cursor.at_line_end() {
            match self.cursor.peek() {
                b'#' => _ = self.cursor.rest_of_line(),
                b'\\' => {
                    self.cursor.at += 1;
                    if self.cursor.at_line_end() {
                        self.cursor.skip_space();
                    }
                }
                _ => return true,
            }
        }
        false
    }

    #[inline]
    fn vertex(&mut self) -> Result<()> {
        let mut point = [0.0; 3];
        for coordinate in &mut point {
            if !self.has_value() {
                return Err(self.cursor.expected("three coordinates"));
            }
            *coordinate = self.cursor.required_number()?;
        }
        if self.has_value() {
            self.vertex_color()?;
        }
        self.positions.try_push(point)
    }

    /// One more number is a weight for curves; three are a colour, which an opacity may follow.
    fn vertex_color(&mut self) -> Result<()> {
        let mut color = [0.0; 3];
        for channel in &mut color {
            if !self.has_value() {
                return Ok(());
            }
            *channel = self.cursor.required_number()? as f32;
        }
        self.cursor.rest_of_line();
        self.pad_colors()?;
        self.colors.try_extend(&color)
    }

    /// Zeros stand for those that are missing or malformed.
    fn optional_numbers<const N: usize>(&mut self) -> [f32; N] {
        let (start, mut numbers) = (self.cursor.at, [0.0; N]);
        for number in &mut numbers {
            let Some(value) = self.has_value().then(|| self.cursor.optional_number()).flatten() else {
                // A stray backslash may have led into the next statement.
                self.cursor.at = start;
                break;
            };
            *number = value;
        }
        self.cursor.rest_of_line();
        numbers
    }

    /// Eight hexadecimal digits a vertex: a mask, red, green and blue.
    fn paint(&mut self) -> Result<()> {
        let digits = self.cursor.rest_of_line().trim_ascii();
        for entry in digits.as_chunks::<8>().0 {
            let bits = entry.iter().try_fold(0, |bits, &digit| Some(bits << 4 | char::from(digit).to_digit(16)?));
            let Some(bits) = bits else { break };
            self.painted.try_extend(&bits.to_be_bytes()[1..])?;
        }
        Ok(())
    }

    fn pad_colors(&mut self) -> Result<()> {
        while self.colors.len() < self.positions.len() * 3 {
            self.colors.try_push(f32::NAN)?;
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self) -> Result<()> {
        while self.has_value() {
            let [vertex, uv, normal] = self.corner()?;
            self.faces.add_corner_with(vertex, uv, normal)?;
        }
        if self.cursor.at_end() && self.faces.corners() < 3 {
            return Err(self.cursor.expected("three corners"));
        }
        self.uses_vertices = true;
        self.faces.end_polygon()
    }

    /// The three indices of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline]
    fn corner(&mut self) -> Result<[u32; 3]> {
        let (bytes, start) = (self.cursor.bytes, self.cursor.at);
        let sign = self.cursor.peek();
        let digits = start + usize::from(sign == b'-' || sign == b'+');
        let mut number = 0;
        let mut end = decimal::append_digits(bytes, digits, &mut number);
        let is_number = number != 0 && end - digits < 19;
        let (mut uv, mut normal) = (NO_VALUE, NO_VALUE);
        if decimal::byte_at(bytes, end) == b'/' {
            uv = optional_index(bytes, &mut end, self.faces.uvs.values.len() / 2);
            if decimal::byte_at(bytes, end) == b'/' {
                normal = optional_index(bytes, &mut end, self.faces.normals.values.len() / 3);
            }
            while matches!(decimal::byte_at(bytes, end), b'-' | b'/'..=b'9') {
                end += 1;
            }
        }
        if !is_number || !matches!(decimal::byte_at(bytes, end), 0..=b' ' | b'#' | b'\\') {
            return Err(self.cursor.expected("a vertex index, counted from 1"));
        }
        if sign == b'-' {
            let vertices = self.positions.len();
            number = (vertices as u64).checked_sub(number).ok_or_else(|| self.out_of_range())? + 1;
        } else if number > self.highest_number {
            (self.highest_number, self.highest_number_at) = (number, start);
        }
        self.cursor.at = end;
        Ok([(number - 1) as u32, uv, normal])
    }

    #[cold]
    fn out_of_range(&self) -> Error {
        self.cursor.expected(&format!("an index in the range of the {} vertices", self.positions.len()))
    }

    fn group(&mut self, is_object: bool) -> Result<()> {
        // A # starts a comment only as a word's first character: "Part#2" is a name.
        let mut end = self.cursor.at;
        let has_name = self.has_value();
        let start = self.cursor.at;
        while self.has_value() {
            self.cursor.word();
            end = self.cursor.at;
        }
        let name = has_name.then(|| &self.cursor.bytes[start..end]);
        if is_object {
            self.object_name = name;
        }
        let (begin, name) = (if is_object { Groups::begin } else { Groups::begin_group }, name.or(self.object_name));
        begin(&mut self.groups, name, self.faces.triangles())?;
        self.elements.iter_mut().try_for_each(|elements| {
            let count = elements.count();
            begin(&mut elements.groups, name, count)
        })
    }

    /// A file of only vertices is a cloud, unless it shows that faces were to follow.
    fn check_cloud(&self) -> Result<()> {
        let normals = self.faces.normals.values.len() / 3;
        if self.uses_vertices {
            Err(no_triangles())
        } else if !self.faces.uvs.values.is_empty()
            || normals != 0 && normals != self.positions.len()
            || obj_elements::announces_faces(self.cursor.bytes)
        {
            Err(self.cursor.error("the file has the vertices of a mesh, but no faces; it seems to be cut off"))
        } else {
            cloud::check_count(self.positions.len() as u64, Primitive::Points)
        }
    }

    fn finish(mut self) -> Result<Asset> {
        let vertices = self.positions.len() as u64;
        limits::check(vertices, MAX_VERTICES, "vertices")?;
        let wants_elements = self.wants_elements();
        if wants_elements {
            self.elements_fault.take().map_or(Ok(()), Err)?;
            if self.elements_highest.0 > self.highest_number {
                (self.highest_number, self.highest_number_at) = self.elements_highest;
            }
        }
        if self.highest_number > vertices {
            self.cursor.at = self.highest_number_at;
            return Err(self.out_of_range());
        }
        if vertices == 0 {
            return Err(self.cursor.error("the file ends without an OBJ vertex; it is cut off, or is not a model"));
        }
        let is_cloud = self.faces.triangles() == 0 && self.elements.iter().all(|elements| elements.count() == 0);
        if is_cloud {
            self.check_cloud()?;
        }
        let mut colors = None;
        if !self.colors.is_empty() {
            self.pad_colors()?;
            colors = Some(color::from_unknown_range(&self.colors, true)?);
        } else if !self.painted.is_empty() {
            self.painted.make_room((self.positions.len() * 3).saturating_sub(self.painted.len()))?;
            self.painted.resize(self.positions.len() * 3, color::UNCOLORED);
            colors = Some(self.painted);
        }
        let groups = self.groups.finish(self.faces.triangles())?;
        let positions = Coordinates::Double(self.positions.into_flattened());
        let mut others = Vec::new();
        for elements in self.elements.into_iter().filter(|elements| wants_elements && elements.count() > 0) {
            let colors = colors.as_deref().map(memory::copied).transpose()?;
            let (positions, attributes) =
                (cloud::copied(&positions)?, Vec::from_iter(colors.map(Attribute::vertex_colors)));
            others.push(elements.into_asset(MeshSource { positions, attributes, ..MeshSource::default() })?);
        }
        let attributes = colors.map(Attribute::vertex_colors).into_iter().collect();
        let last_line = self.cursor.bytes.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let keyword = Cursor::new(last_line).word().first().map(u8::to_ascii_lowercase);
        if is_cloud {
            // Most writers end the last line, and one that is cut off among its vertices seldom has an end.
            let warning =
                keyword.map(|_| "the OBJ has only vertices, and its last line has no end; it may be cut off".into());
            let points = MeshSource { primitive: Primitive::Points, positions, attributes, ..MeshSource::default() };
            return Ok(Asset::single(points, Vec::from_iter(warning)));
        } else if self.faces.triangles() == 0 {
            let mut asset = others.remove(0);
            others.into_iter().for_each(|other| asset.append(other));
            return Ok(asset);
        }
        self.faces.may_be_cut_off = keyword == Some(b'f') && text::ends_in_short_word(last_line);
        let mut asset = self.faces.into_asset(positions, attributes, groups)?;
        // Many whole files lack the last line's end, and many have a few vertices to spare.
        if keyword.is_some() && find_attribute(&asset.meshes[0].attributes, Semantic::Hidden).is_none() {
            let unused = unused_vertices(&asset.meshes[0], vertices as usize)?.saturating_sub(self.other_corners);
            if unused > if keyword == Some(b'v') { 0 } else { (vertices as usize / 100).max(2) } {
                asset.warnings.push(format!(
                    "the file seems to be cut off: its last line is unfinished, and no face has {unused} of its vertices"
                ));
            }
        }
        self.usage.finish(&mut asset)?;
        others.into_iter().for_each(|other| asset.append(other));
        Ok(asset)
    }
}

fn unused_vertices(mesh: &MeshSource, vertices: usize) -> Result<usize> {
    let (mut is_unused, mut count) = (memory::filled(1u8, vertices)?, vertices);
    for &vertex in mesh.indices.as_deref().unwrap_or_default() {
        count -= usize::from(std::mem::take(&mut is_unused[vertex as usize]));
    }
    Ok(count)
}

/// The index after the slash at `at`, from 0. `count` is that of the values so far. A faulty one is out of range.
#[inline]
fn optional_index(bytes: &[u8], at: &mut usize, count: usize) -> u32 {
    let is_relative = decimal::byte_at(bytes, *at + 1) == b'-';
    let mut number = 0;
    *at = decimal::append_digits(bytes, *at + 1 + usize::from(is_relative), &mut number);
    let index = if is_relative { (count as u64).wrapping_sub(number) } else { number.wrapping_sub(1) };
    index.min(NO_VALUE.into()) as u32
}
