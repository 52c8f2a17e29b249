//! Finds where a table's points begin, what parts its columns, and which of them are x, y and z.

use super::fields::{self, BLANK, SEPARATORS, fields, lines, number};
use super::{error_at, offset_of};
use crate::error::{Code, Error, Result};
use crate::formats::column::MAX_PROPERTIES;
use crate::formats::{limits, text};

/// How many lines may come before the first point, comments apart.
const MOST_TITLE_LINES: usize = 64;
/// How many rows show whether the first column numbers the points.
const SAMPLE_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 3 + MAX_PROPERTIES;

/// For each axis, its own names, and those that count where no column has one of them.
const AXES: [[&str; 2]; 3] = [
    ["x xm xmm posx positionx coordx xcoord xcoordinate pointx points0", "easting east e"],
    ["y ym ymm posy positiony coordy ycoord ycoordinate pointy points1", "northing north n"],
    ["z zm zmm posz positionz coordz zcoord zcoordinate pointz points2", "elevation elev height altitude level rl h"],
];

pub struct Layout<'a> {
    /// Of the first point, or of the count before it.
    pub start: usize,
    pub separator: u8,
    pub width: usize,
    pub axes: [usize; 3],
    /// Its line, which joined files repeat, and its names.
    pub header: Option<(&'a [u8], Vec<&'a [u8]>)>,
    pub warning: Option<String>,
}

/// Whether a row of numbers comes early in the text.
pub fn is_table(start: &[u8]) -> bool {
    rows(start).take(MOST_TITLE_LINES).any(|line| separator_of(line, false).is_some() || names_in(line).is_some())
}

/// Whether a header's name is one of these, whatever its case, its punctuation and its unit in brackets.
pub fn is_named(name: &[u8], names: &str) -> bool {
    let letters = name.iter().take_while(|byte| !matches!(byte, b'(' | b'['));
    let letters = letters.filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).map(u8::to_ascii_lowercase);
    names.split(' ').any(|known| letters.clone().eq(known.bytes()))
}

impl<'a> Layout<'a> {
    /// Titles above the points are passed over if a header follows them, or if the caller has named the format.
    pub fn find(text: &'a [u8], is_declared: bool) -> Result<Self> {
        let (mut header, mut remark, mut title, mut count_line) = (None, None, None, None);
        let mut titles = 0;
        for line in lines(text) {
            if let Some(comment) = fields::comment(line) {
                remark = names_in(comment).map(|names| (line, names)).or(remark);
            } else if let Some(separator) = separator_of(line, header.is_some() || remark.is_some()) {
                let width = fields::width(line, separator);
                limits::check(width as u64, MOST_COLUMNS, "columns")?;
                let start = offset_of(text, count_line.unwrap_or(line));
                let mut layout = Self { start, separator, width, axes: [0, 1, 2], header: None, warning: None };
                // A comment may only happen to mention x, y and z.
                let is_header =
                    |(_, names): &(_, Vec<_>)| (width..=fields(line, separator).count()).contains(&names.len());
                match (header.or(remark.filter(is_header)), title) {
                    (Some(header), _) => layout.follow_header(text, header)?,
                    (None, Some(title)) if !is_declared || fields::width(title, separator) == width => {
                        return Err(no_header(text, title));
                    }
                    (None, _) => layout.pass_id_column(text, line)?,
                }
                return Ok(layout);
            } else if fields::count(line).is_some() && count_line.is_none() {
                count_line = Some(line);
            } else if let Some(names) = names_in(line) {
                header = Some((line, names));
            } else if header.is_some() && line.iter().any(u8::is_ascii_digit) {
                // A row of units may follow the header, but a faulty first point must not go unnoticed.
                return Err(error_at(text, line, "expected a point, with a number for each of x, y and z"));
            } else if !line.starts_with(b"sep=") {
                (title, count_line, titles) = (Some(line), None, titles + 1);
                if titles > MOST_TITLE_LINES {
                    break;
                }
            }
        }
        Err(error_at(text, &text[text.len()..], "the table has no row with numbers for x, y and z"))
    }

    fn follow_header(&mut self, text: &[u8], (line, names): (&'a [u8], Vec<&'a [u8]>)) -> Result<()> {
        for (axis, choices) in AXES.iter().enumerate() {
            let is_used = |choice: &&&str| names.iter().any(|name| is_named(name, choice));
            let choice = choices.iter().find(is_used).unwrap_or(&choices[0]);
            let mut found = (0..names.len()).filter(|&column| is_named(names[column], choice));
            self.axes[axis] = found.next().unwrap_or_default();
            if found.next().is_some() {
                let message = format!("the header has two columns for {}; rename or remove one", &choices[0][..1]);
                return Err(error_at(text, line, &message));
            }
        }
        limits::check(names.len() as u64, MOST_COLUMNS, "columns")?;
        (self.width, self.header) = (names.len(), Some((line, names)));
        Ok(())
    }

    /// Surveyors' lists begin each row with the point's name or number.
    fn pass_id_column(&mut self, text: &[u8], first: &[u8]) -> Result<()> {
        if self.width < 4 {
            return Ok(());
        }
        let (mut has_fraction, mut ascends, mut counts_up) = ([false; 3], true, true);
        let (mut last, mut sampled) = (None, 0);
        for row in rows(&text[self.start..]).filter(|row| fields::count(row).is_none()).take(SAMPLE_ROWS) {
            for (column, field) in fields(row, self.separator).take(3).enumerate() {
                let (value, mark) = number(field).unwrap_or((f64::NAN, 0));
                has_fraction[column] |= mark != 0;
                if column == 0
                    && let Some(last) = last.replace(value)
                {
                    (ascends, counts_up) = (ascends && value > last, counts_up && value == last + 1.0);
                }
            }
            sampled += 1;
        }
        let is_name = fields(first, self.separator).next().and_then(number).is_none();
        let stands_out = has_fraction == [false, true, true];
        if is_name || stands_out && ascends {
            self.axes = [1, 2, 3];
            self.warning = Some(
                "the table has no header, so its first column was taken for an id, and the next for x, y and z".into(),
            );
        } else if stands_out || !has_fraction[0] && counts_up && sampled > 3 {
            let message =
                "the first column may be x or an id; add a header that names the columns, such as \"id x y z\"";
            return Err(error_at(text, first, message));
        }
        Ok(())
    }
}

fn rows(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).filter(|line| fields::comment(line).is_none())
}

/// The one that finds the most numbers, if the line is a point. Without a header, only an id may come before x.
fn separator_of(line: &[u8], has_header: bool) -> Option<u8> {
    let mut best = (2, None);
    for separator in SEPARATORS {
        let are_numbers = fields(line, separator).take(MOST_COLUMNS).map(|field| number(field).is_some());
        let has_point_at = |first: usize| are_numbers.clone().skip(first).take(3).filter(|&it| it).count() == 3;
        let numbers = are_numbers.clone().filter(|&it| it).count();
        if numbers > best.0 && (has_header || has_point_at(0) || has_point_at(1)) {
            best = (numbers, Some(separator));
        }
    }
    best.1
}

/// The columns' names, if the line has one for each axis.
fn names_in(line: &[u8]) -> Option<Vec<&[u8]>> {
    SEPARATORS.into_iter().find_map(|separator| {
        let is_unit = |name: &[u8]| separator == BLANK && matches!(name, [b'(' | b'[', ..]);
        let names = fields(line, separator).take(fields::width(line, separator).min(MOST_COLUMNS + 1));
        let names: Vec<_> = names.filter(|name| !is_unit(name)).collect();
        let has = |choices: &[&str; 2]| names.iter().any(|name| choices.iter().any(|choice| is_named(name, choice)));
        AXES.iter().all(has).then_some(names)
    })
}

#[cold]
fn no_header(text: &[u8], title: &[u8]) -> Error {
    let quoted = text::name(&title[..title.len().min(60)]).unwrap_or_default();
    let message = format!(
        "the file is text of an unknown format: \"{quoted}\" names no columns x, y and z; \
        if these are points, put such a header above them"
    );
    Error::new(Code::Unsupported, &error_at(text, title, &message).message)
}
