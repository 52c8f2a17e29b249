//! Points as a table of text: XYZ, PTS and CSV.

mod fields;
mod layout;
mod meanings;

use glam::DVec3;

use super::column::Column;
use super::text::{self, Cursor};
use super::{Progress, cloud};
use crate::asset::Asset;
use crate::error::{Error, Result};
use crate::memory::{self, TryGrow};
use crate::mesh::{Coordinates, MeshSource, Primitive};
use layout::Layout;
pub use layout::is_table;

enum Target {
    Axis(usize),
    Other(Column),
}

struct Reader<'a> {
    text: &'a [u8],
    layout: Layout<'a>,
    /// For each column.
    targets: Vec<Target>,
    positions: Vec<[f64; 3]>,
    bounds: [DVec3; 2],
    /// The point or comma that the coordinates use, or zero before the first.
    decimal_mark: u8,
    /// How many points the count lines so far have announced.
    announced: Option<u64>,
}

/// `is_declared` says that the caller has named the format.
pub fn read(text: &[u8], is_declared: bool, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let layout = Layout::find(text, is_declared)?;
    let rows = fields::lines(&text[layout.start..]).filter(|line| fields::comment(line).is_none());
    // Counting first refuses too many at once, and spares the columns from growing.
    let count = rows.clone().filter(|row| fields::count(row).is_none()).count();
    cloud::check_count(count as u64, Primitive::Points)?;
    let room = count.min(text.len() / layout.width);
    let mut targets = Vec::new();
    for column in 0..layout.width {
        let axis = layout.axes.iter().position(|&axis| axis == column);
        targets.push(axis.map_or_else(|| Column::untyped(room).map(Target::Other), |axis| Ok(Target::Axis(axis)))?);
    }
    let (positions, bounds) = (memory::with_capacity(room)?, [DVec3::INFINITY, DVec3::NEG_INFINITY]);
    let mut reader = Reader { text, layout, targets, positions, bounds, decimal_mark: 0, announced: None };
    let mut progress = Progress::new(report, text.len());
    for row in rows {
        reader.row(row)?;
        progress.advance_to(offset_of(text, row));
    }
    reader.finish()
}

impl Reader<'_> {
    #[inline(never)]
    fn row(&mut self, row: &[u8]) -> Result<()> {
        // Elsewhere than in a PTS, a lone number is a row that is cut off.
        if let Some(count) = fields::count(row).filter(|_| self.announced.is_some() || self.positions.is_empty()) {
            self.check_block(row)?;
            self.announced = Some(self.positions.len() as u64 + count);
            return Ok(());
        }
        if self.layout.header.as_ref().is_some_and(|header| header.0 == row) {
            return Ok(());
        }
        let (mut fields, mut point) = (fields::fields(row, self.layout.separator), [0.0; 3]);
        for target in &mut self.targets {
            let Some(field) = fields.next() else { return Err(self.wrong_width(row)) };
            match (target, fields::number(field)) {
                (Target::Other(column), number) => column.push_untyped(number.map_or(f64::NAN, |number| number.0))?,
                (Target::Axis(axis), Some((value, mark))) => {
                    if mark != 0 && std::mem::replace(&mut self.decimal_mark, mark) == b'.' + b',' - mark {
                        let expected = "all coordinates with decimal points or all with decimal commas";
                        return Err(self.expected(expected, field));
                    }
                    point[*axis] = value;
                }
                (Target::Axis(_), None) => {
                    return Err(self.expected("a coordinate, without a unit or separators of thousands", field));
                }
            }
        }
        if fields.any(|field| !field.is_empty()) {
            return Err(self.wrong_width(row));
        }
        if DVec3::from(point).is_finite() {
            self.bounds = [self.bounds[0].min(point.into()), self.bounds[1].max(point.into())];
        }
        self.positions.try_push(point)
    }

    #[cold]
    fn expected(&self, what: &str, field: &[u8]) -> Error {
        let found = text::name(&field[..field.len().min(40)]).unwrap_or_default();
        error_at(self.text, field, &format!("expected {what}, but found \"{found}\""))
    }

    #[cold]
    fn wrong_width(&self, row: &[u8]) -> Error {
        let (found, width) = (fields::width(row, self.layout.separator), self.layout.width);
        let model = if self.layout.header.is_some() { "the header" } else { "the first row" };
        let is_last = self.text[offset_of(self.text, row) + row.len()..].trim_ascii().is_empty();
        let cause = match self.layout.separator {
            b',' if found > width => "; decimal commas need quotes, or semicolons between the columns",
            _ if found < width && is_last => "; the file may be cut off",
            _ => "",
        };
        error_at(self.text, row, &format!("the row has {found} columns, but {model} has {width}{cause}"))
    }

    fn check_block(&self, place: &[u8]) -> Result<()> {
        match self.announced.unwrap_or_default().saturating_sub(self.positions.len() as u64) {
            0 => Ok(()),
            missing => {
                let message = format!("{missing} of the points that the file counts are missing; it may be cut off");
                Err(error_at(self.text, place, &message))
            }
        }
    }

    fn finish(self) -> Result<Asset> {
        self.check_block(&self.text[self.text.len()..])?;
        let Layout { header, axes, warning, .. } = self.layout;
        if self.positions.is_empty() {
            return Err(super::no_triangles());
        }
        let mut warnings = Vec::from_iter(warning);
        // A column of words, such as a surveyor's codes, is passed over.
        let has_number = |column: &Column| column.values().any(|value| !value.is_nan());
        let others = self.targets.into_iter().enumerate().filter_map(|(place, target)| match target {
            Target::Other(column) if has_number(&column) => Some((place, column)),
            _ => None,
        });
        let mut others: Vec<_> = others.collect();
        let positions = Coordinates::Double(self.positions.into_flattened());
        let mut points = MeshSource { positions, ..MeshSource::default() };
        if let Some((_, names)) = header {
            meanings::by_names(others, &names, &mut points)?;
        } else {
            if others.first().is_some_and(|first| first.0 < axes[0]) {
                meanings::by_names(vec![others.remove(0)], &[b"id"], &mut points)?;
            }
            warnings.extend(meanings::by_values(others, self.announced.is_some(), &mut points)?);
        }
        // Whole numbers have no thousandths to lose.
        let size = if self.decimal_mark == 0 { DVec3::ZERO } else { self.bounds[1] - self.bounds[0] };
        Ok(cloud::survey(points, size, warnings))
    }
}

/// `part` is a slice of `text`.
fn offset_of(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

#[cold]
fn error_at(text: &[u8], part: &[u8], message: &str) -> Error {
    let mut cursor = Cursor::new(text);
    cursor.at = offset_of(text, part);
    cursor.error(message)
}
