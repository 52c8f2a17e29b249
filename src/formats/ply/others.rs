//! The single values of a PLY element that mean nothing to the model itself, such as `label` or `quality`.

use super::body::Body;
use super::header::{Element, fixed_size};
use crate::error::Result;
use crate::formats::column::{Column, MAX_PROPERTIES};
use crate::formats::text;
use crate::memory::{self, TryGrow};
use crate::mesh::Property;

#[derive(Default)]
pub struct Others {
    /// Each with its index in the element, ascending, and its value in the present record.
    columns: Vec<(usize, Column, f64)>,
    /// The element has more than the limit.
    pub is_cut_short: bool,
}

impl Others {
    pub fn new(element: &Element, count: usize, is_used: &dyn Fn(usize) -> bool) -> Result<Self> {
        let mut others = Self::default();
        for (at, property) in element.properties.iter().enumerate() {
            if property.length.is_some() || property.name.is_empty() || is_used(at) {
                continue;
            }
            if others.columns.len() == MAX_PROPERTIES {
                others.is_cut_short = true;
                break;
            }
            others.columns.try_push((at, Column::new(text::name(property.name)?, property.scalar, count)?, 0.0))?;
        }
        Ok(others)
    }

    /// Reads the element's property with this index, or passes over it.
    pub fn read(&mut self, body: &mut Body, element: &Element, at: usize) -> Result<()> {
        match self.columns.binary_search_by_key(&at, |column| column.0) {
            Ok(column) => body.any_value(element.properties[at].scalar).map(|value| self.columns[column].2 = value),
            Err(_) => body.skip(&element.properties[at..=at]),
        }
    }

    /// Keeps the values that were read last, so many times.
    pub fn end_record(&mut self, times: usize) -> Result<()> {
        self.columns.iter_mut().try_for_each(|(_, column, value)| (0..times).try_for_each(|_| column.push(*value)))
    }

    /// For little-endian records, in which the properties from `first` on have a fixed size and begin at `offset`.
    pub fn append(
        &mut self,
        element: &Element,
        records: &[u8],
        stride: usize,
        first: usize,
        offset: usize,
    ) -> Result<()> {
        for (at, column, _) in &mut self.columns {
            let offset = offset + fixed_size(&element.properties[first..*at]).unwrap_or_default();
            column.append(records, stride, offset, element.properties[*at].scalar)?;
        }
        Ok(())
    }

    /// Adds those that have `count` values. A name that is taken gets the element's before it.
    pub fn finish(self, is_per_triangle: bool, count: usize, all: &mut Vec<Property>) -> Result<()> {
        for (_, column, _) in self.columns.into_iter().filter(|column| column.1.count() == count) {
            let mut property = column.finish(is_per_triangle);
            let is_taken = |name: &str| all.iter().any(|other| other.name == name);
            if is_taken(&property.name) {
                property.name =
                    memory::string(&[if is_per_triangle { "face." } else { "vertex." }, &property.name].concat())?;
            }
            if !is_taken(&property.name) {
                all.try_push(property)?;
            }
        }
        Ok(())
    }
}
