//! `Scene`'s faces, edges, holes and bodies. A part has thousands, so they cross as one table, which `js/brep.ts` reads.

use glam::DVec3;
use js_sys::{Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::records::SetRecord;
use super::scene::SceneCore;
use super::typed::{Numbers, record};
use crate::error::Result;
use crate::memory::TryGrow;
use crate::query::{self, Between, Edge, Face, Hole, Operand, Parts};
use crate::segment::{Circle, Curve};

record! {
    TableRecord "TableRecord" from TableFields {
        /// NaN stands for what is absent, and a list begins with its length.
        numbers: Float64Array,
        /// Those of each face and body in turn.
        triangles: Uint32Array,
    }
}

record! {
    OperandRecord "OperandRecord" {
        point: Option<Numbers>,
        set: Option<SetRecord>,
    }
}

#[derive(Default)]
struct Table {
    numbers: Vec<f64>,
    triangles: Vec<u32>,
}

fn number(value: Option<impl Into<f64>>) -> f64 {
    value.map_or(f64::NAN, Into::into)
}

impl Table {
    #[inline(never)]
    fn row(&mut self, numbers: &[f64], vectors: &[Option<DVec3>]) -> Result<()> {
        self.numbers.try_extend(numbers)?;
        // Adding zero turns -0 into 0, which callers compare against.
        vectors.iter().try_for_each(|vector| self.numbers.try_extend(&(vector.unwrap_or(DVec3::NAN) + 0.0).to_array()))
    }

    fn count(&mut self, count: usize) -> Result<()> {
        self.row(&[count as f64], &[])
    }

    fn set(&mut self, triangles: &[u32]) -> Result<()> {
        self.triangles.try_extend(triangles)?;
        self.count(triangles.len())
    }

    fn face(&mut self, face: &Face) -> Result<()> {
        let &Face { id, kind, area, point, axis, radius, is_concave, sweep, .. } = face;
        self.set(face.set.entries().first().map_or(&[], |entry| &entry.triangles))?;
        self.row(
            &[id.into(), (kind as u8).into(), area, number(radius), number(is_concave), number(sweep)],
            &[point, axis],
        )
    }

    fn edge(&mut self, &Edge { id, faces, ref points, curve, length, angle }: &Edge) -> Result<()> {
        let (kind, Circle { centre, axis, radius }) = match curve {
            Curve::Circle(circle) => (1.0, circle),
            _ => (
                if curve == Curve::Line { 0.0 } else { 2.0 },
                Circle { centre: DVec3::NAN, axis: DVec3::NAN, radius: f64::NAN },
            ),
        };
        self.row(
            &[id.into(), kind, faces.0.into(), number(faces.1), length, number(angle), radius],
            &[Some(centre), Some(axis)],
        )?;
        self.count(points.len())?;
        points.iter().try_for_each(|&point| self.row(&[], &[Some(point)]))
    }

    fn write(fill: &dyn Fn(&mut Self) -> Result<()>) -> Result<TableRecord> {
        let mut table = Self::default();
        fill(&mut table)?;
        Ok(TableFields { numbers: table.numbers[..].into(), triangles: table.triangles[..].into() }.into())
    }
}

#[wasm_bindgen]
impl SceneCore {
    pub fn face(&self, object: u32, triangle: u32) -> Result<TableRecord> {
        Table::write(&|table| table.face(&query::face(&self.scene.borrow(), object, triangle)?))
    }

    /// Empty for a side inside a face.
    pub fn edge(&self, object: u32, side: u32) -> Result<TableRecord> {
        Table::write(&|table| query::edge(&self.scene.borrow(), object, side)?.map_or(Ok(()), |edge| table.edge(&edge)))
    }

    pub fn topology(&self, object: u32) -> Result<TableRecord> {
        let Parts { faces, edges, holes, bodies } = query::parts(&self.scene.borrow(), object)?;
        Table::write(&|table| {
            table.count(faces.len())?;
            faces.iter().try_for_each(|face| table.face(face))?;
            table.count(edges.len())?;
            edges.iter().try_for_each(|edge| table.edge(edge))?;
            table.count(holes.len())?;
            for &Hole { face, diameter, depth, point, axis, is_through } in &holes {
                table.row(&[face.into(), diameter, depth, is_through.into()], &[Some(point), Some(axis)])?;
            }
            table.count(bodies.len())?;
            bodies
                .iter()
                .try_for_each(|body| table.set(&body.triangles).and_then(|()| table.row(&[number(body.volume)], &[])))
        })
    }

    pub fn between(&self, first: &OperandRecord, second: &OperandRecord) -> Result<TableRecord> {
        let scene = self.scene.borrow();
        let read = |set: SetRecord| set.read(&scene).map(|own| (own, set.counts().to_vec().contains(&u32::MAX)));
        let (first_set, second_set) = (first.set().map(read).transpose()?, second.set().map(read).transpose()?);
        let [first, second] = [(first, &first_set), (second, &second_set)].map(|(given, set)| match set {
            Some((set, true)) => Operand::Objects(set),
            Some((set, false)) => Operand::Set(set),
            None => Operand::Point(DVec3::from_slice(&given.point().expect("it is a set or a point"))),
        });
        let Between { nearest: [from, to], centres, angle } = query::between(&scene, first, second)?;
        let [start, end] = centres.unwrap_or([DVec3::NAN; 2]);
        let numbers = [number(angle), from.distance(to), start.distance(end)];
        Table::write(&|table| table.row(&numbers, &[Some(from), Some(to), Some(start), Some(end)]))
    }
}
