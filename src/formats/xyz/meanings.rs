//! What a table's other columns are: by their names, or without a header by their values.

use super::layout::is_named;
use crate::error::Result;
use crate::formats::column::Column;
use crate::formats::{color, normals, text};
use crate::memory;
use crate::mesh::{Attribute, Domain, MeshSource, Semantic, Values};

const COLORS: [&str; 3] =
    ["r red rf colorr diffusered", "g green gf colorg diffusegreen", "b blue bf colorb diffuseblue"];
const NORMALS: [&str; 3] = ["nx normalx", "ny normaly", "nz normalz"];
/// A property's name, and the names that stand for it.
const PROPERTIES: [(&str, &str); 2] =
    [("intensity", "intensity i scalarintensity"), ("classification", "classification class scalarclassification")];

/// A column with its place in the table.
pub type Placed = (usize, Column);

pub fn by_names(mut columns: Vec<Placed>, names: &[&[u8]], points: &mut MeshSource) -> Result<()> {
    for (semantic, choices) in [(Semantic::Color, COLORS), (Semantic::Normal, NORMALS)] {
        let found = choices.map(|choice| columns.iter().position(|(place, _)| is_named(names[*place], choice)));
        if let [Some(first), Some(second), Some(third)] = found {
            take_triple(&mut columns, [first, second, third], semantic, points)?;
        }
    }
    for (place, column) in columns {
        let known = PROPERTIES.iter().find(|(_, choices)| is_named(names[place], choices));
        let name = known.map_or_else(|| text::name(names[place]), |(name, _)| Ok((*name).into()))?;
        add_property(name, (place, column), points);
    }
    Ok(())
}

/// Returns a warning where the values leave it in doubt. `is_pts` is for a file that counts its points.
pub fn by_values(mut columns: Vec<Placed>, is_pts: bool, points: &mut MeshSource) -> Result<Option<String>> {
    if let Some(at) = columns.windows(3).position(are_normals) {
        take_triple(&mut columns, [at, at + 1, at + 2], Semantic::Normal, points)?;
    }
    let is_opaque = |(_, alpha): &Placed| alpha.values().all(|value| value == 255.0);
    let color_at = match &columns[..] {
        all @ [_, _, _] if are_colors(all) => Some(0),
        all @ [_, _, _, last] => match (are_colors(&all[..3]), are_colors(&all[1..])) {
            (true, _) if is_opaque(last) => columns.pop().map(|_| 0),
            (true, false) => Some(0),
            (false, true) => Some(1),
            (true, true) if is_pts => Some(1),
            _ => None,
        },
        _ => None,
    };
    if let Some(at) = color_at {
        take_triple(&mut columns, [at, at + 1, at + 2], Semantic::Color, points)?;
    }
    let warning = (columns.len() > 1).then(|| {
        format!(
            "the table has no header, and the values do not tell what {} of its columns are, so they are properties \
            such as \"column {}\"; add a header such as \"x y z intensity r g b\"",
            columns.len(),
            columns[0].0 + 1
        )
    });
    let name = if warning.is_none() { "intensity" } else { "" };
    columns.into_iter().for_each(|column| add_property(name.into(), column, points));
    Ok(warning)
}

/// Whole numbers to 255, or fractions to 1.
fn are_colors(columns: &[Placed]) -> bool {
    let all = |is_channel: fn(f64) -> bool| columns.iter().all(|(_, column)| column.values().all(is_channel));
    all(|value| f64::from(value as u8) == value) || all(|value| (0.0..=1.0).contains(&value))
}

/// Of unit length or zero, and not only pure red, green and blue.
fn are_normals(columns: &[Placed]) -> bool {
    let mut is_direction = false;
    let mut rows = columns[0].1.values().zip(columns[1].1.values()).zip(columns[2].1.values());
    rows.all(|((x, y), z)| {
        is_direction |= [x, y, z].iter().any(|&value| value != 0.0 && value != 1.0);
        let squared = x * x + y * y + z * z;
        squared == 0.0 || squared.is_nan() || (squared - 1.0).abs() < 0.03
    }) && is_direction
}

fn take_triple(columns: &mut Vec<Placed>, at: [usize; 3], semantic: Semantic, points: &mut MeshSource) -> Result<()> {
    let mut floats = memory::filled(0.0, columns[at[0]].1.count() * 3)?;
    for (component, &at) in at.iter().enumerate() {
        for (float, value) in floats[component..].iter_mut().step_by(3).zip(columns[at].1.values()) {
            *float = value as f32;
        }
    }
    let places = at.map(|at| columns[at].0);
    columns.retain(|(place, _)| !places.contains(place));
    // Scanners without a camera write zeros.
    if floats.iter().any(|&value| value != 0.0) {
        let bytes = if semantic == Semantic::Color {
            color::from_unknown_range(&floats, true)
        } else {
            normals::packed(&floats)
        };
        points.attributes.push(Attribute { semantic, domain: Domain::Vertex, values: Values::U8(bytes?) });
    }
    Ok(())
}

/// One whose name is empty or taken is named by its place.
fn add_property(name: String, (place, column): Placed, points: &mut MeshSource) {
    let mut property = column.finish(false);
    let is_free = !name.is_empty() && points.properties.iter().all(|other| other.name != name);
    property.name = if is_free { name } else { format!("column {}", place + 1) };
    points.properties.push(property);
}
