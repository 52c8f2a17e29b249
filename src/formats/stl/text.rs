//! Text STL.

use crate::asset::Asset;
use crate::error::Result;
use crate::formats::groups::Groups;
use crate::formats::text::Cursor;
use crate::formats::{MAX_TRIANGLES, Progress, limits, no_triangles};
use crate::memory::TryGrow;
use crate::mesh::{Coordinates, MeshSource};

const SAMPLE_FACETS: usize = 1024;

pub fn read_text(text: &[u8], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let mut cursor = Cursor::new(text);
    let mut progress = Progress::new(report, text.len());
    let mut corners = Vec::new();
    let mut solids = Groups::default();
    let mut warnings = Vec::new();
    let mut is_closed = false;
    loop {
        if read_facet(&mut cursor, &mut corners)? {
            if corners.len() / 3 == SAMPLE_FACETS {
                // Facets are much alike in length, so one allocation usually spares all the copying of growth.
                let expected = text.len() / (cursor.at / SAMPLE_FACETS);
                corners.make_room(3 * (expected + expected / 16))?;
            }
            progress.advance_to(cursor.at);
            is_closed = false;
        } else if prefix(&mut cursor, b"solid") {
            solids.begin(Some(solid_name(&mut cursor)), corners.len() / 3)?;
            is_closed = false;
        } else if prefix(&mut cursor, b"endsolid") || two_words(&mut cursor, b"end", b"solid") {
            solids.begin(None, corners.len() / 3)?;
            solid_name(&mut cursor);
            is_closed = true;
        } else if prefix(&mut cursor, b"color") {
            cursor.rest_of_line();
        } else if is_closed {
            break;
        } else {
            return Err(cursor.expected("\"facet\" or \"endsolid\""));
        }
    }
    if !cursor.at_end() {
        warnings.push(cursor.error("what follows the last solid was not read").message.clone());
    }
    let triangles = corners.len() / 3;
    limits::check(triangles as u64, MAX_TRIANGLES, "triangles")?;
    if triangles == 0 {
        return Err(no_triangles());
    }
    let (positions, groups) = (Coordinates::Double(corners.into_flattened()), solids.finish(triangles)?);
    Ok(Asset::single(MeshSource { positions, groups, ..MeshSource::default() }, warnings))
}

/// False if something else comes next.
#[inline(never)]
fn read_facet(cursor: &mut Cursor, corners: &mut Vec<[f64; 3]>) -> Result<bool> {
    if !cursor.keyword(b"facet") {
        return Ok(false);
    }
    // The normal's words are not parsed, and some writers leave them out.
    cursor.keyword(b"normal");
    for _ in 0..3 {
        cursor.skip_space();
        if cursor.peek() | 0x20 != b'o' {
            cursor.skip_word();
        }
    }
    if !cursor.keyword(b"outer") && !prefix(cursor, b"outerloop") {
        return Err(cursor.expected("\"outer loop\""));
    }
    cursor.keyword(b"loop");
    for _ in 0..3 {
        if !cursor.keyword(b"vertex") {
            return Err(cursor.expected("\"vertex\""));
        }
        corners.try_push([cursor.required_number()?, cursor.required_number()?, cursor.required_number()?])?;
    }
    if !cursor.keyword(b"endloop") && !two_words(cursor, b"end", b"loop") {
        return Err(cursor.expected("\"endloop\" after three vertices"));
    }
    if !cursor.keyword(b"endfacet") && !two_words(cursor, b"end", b"facet") {
        return Err(cursor.expected("\"endfacet\""));
    }
    Ok(true)
}

/// The rest of the line, or up to the first facet where a writer uses no line breaks.
fn solid_name<'a>(cursor: &mut Cursor<'a>) -> &'a [u8] {
    let start = cursor.at;
    while !cursor.at_line_end() && !two_words(&mut cursor.clone(), b"facet", b"normal") {
        cursor.word();
    }
    cursor.bytes[start..cursor.at].trim_ascii()
}

/// Takes `letters` even where more follow without a blank.
#[cold]
fn prefix(cursor: &mut Cursor, letters: &[u8]) -> bool {
    let found = cursor.bytes[cursor.at..].get(..letters.len()).is_some_and(|start| start.eq_ignore_ascii_case(letters));
    if found {
        cursor.at += letters.len();
    }
    found
}

#[cold]
fn two_words(cursor: &mut Cursor, first: &[u8], second: &[u8]) -> bool {
    let mut after = cursor.clone();
    let found = after.word().eq_ignore_ascii_case(first) && after.word_on_line().eq_ignore_ascii_case(second);
    if found {
        *cursor = after;
    }
    found
}
