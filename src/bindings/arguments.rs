//! Reads each kind of argument as `js/arguments.ts` writes it.

use bytemuck::Pod;
use glam::{DMat4, DVec2, DVec3};
use js_sys::Uint8Array;

use super::block::Arguments;
use super::transfer::append;
use crate::error::Result;
use crate::geom::{Plane, Span};
use crate::order;
use crate::query::{Filter, Side};
use crate::render::Color;
use crate::scene::{Change, Scene, SetBuilder, TriangleSet};
use crate::view::{Controls, View};
use crate::widget::{Mode, Options, Tool};

impl Arguments {
    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// A choice among values, by its place.
    pub fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.number() as usize]
    }

    pub fn point(&mut self) -> DVec2 {
        DVec2::new(self.number(), self.number())
    }

    pub fn vector(&mut self) -> DVec3 {
        DVec3::new(self.number(), self.number(), self.number())
    }

    #[inline(never)]
    fn matrix(&mut self) -> DMat4 {
        let mut numbers = [0.0; 16];
        numbers.fill_with(|| self.number());
        DMat4::from_cols_array(&numbers)
    }

    #[inline(never)]
    pub fn color(&mut self) -> Color {
        self.vector().extend(self.number()).as_vec4().to_array()
    }

    #[inline(always)]
    pub fn span(&mut self) -> Span {
        Span { near: self.number(), far: self.number() }
    }

    pub fn planes(&mut self) -> Vec<Plane> {
        let mut planes = Vec::new();
        for _ in 0..self.number() as usize {
            planes.push(Plane { normal: self.vector(), offset: self.number() });
        }
        planes
    }

    pub fn filter(&mut self, scene: &Scene, objects: Option<Uint8Array>) -> Result<Filter> {
        let side = self.one_of(&[Side::Both, Side::Front, Side::Back]);
        let objects = objects.map(|ids| known_objects(scene, &ids)).transpose()?;
        Ok(Filter { side, clip: self.planes(), objects, all_drawn: false })
    }

    pub fn view(&mut self) -> Result<View> {
        let (view, projection) = (self.matrix(), self.matrix());
        View::new(view, projection, [self.number(), self.number(), self.number(), self.number()], self.point().into())
    }

    /// Each field is preceded by whether it is given.
    pub fn change(&mut self) -> Result<Change> {
        Ok(Change {
            transform: self.flag().then(|| Change::affine(self.matrix())).transpose()?,
            visible: self.flag().then(|| self.flag()),
            pickable: self.flag().then(|| self.flag()),
            color: self
                .flag()
                .then(|| self.color())
                .map(|[red, green, blue, _]| [red, green, blue].map(|it| (it * 255.0 + 0.5) as u8)),
        })
    }

    pub fn options(&mut self) -> Options {
        let tools = [
            Tool::Triangle,
            Tool::Surface,
            Tool::Object,
            Tool::Box,
            Tool::Lasso,
            Tool::Brush,
            Tool::Distance,
            Tool::None,
        ];
        Options {
            tool: self.one_of(&tools),
            mode: self.one_of(&[Mode::Replace, Mode::Add, Mode::Remove]),
            controls: self.one_of(&[Controls::Off, Controls::On, Controls::Cooperative]),
            through: self.flag(),
            edges: self.flag(),
            angle: self.number(),
            brush_radius: self.number(),
            touch_radius: self.number(),
            background: self.color(),
            selection_color: self.color(),
            hover_color: self.color(),
            marker_color: self.color(),
            clip: self.planes(),
        }
    }
}

pub fn array<T: Pod>(bytes: &Uint8Array) -> Result<Vec<T>> {
    let mut values = Vec::new();
    append(&mut values, bytes)?;
    Ok(values)
}

#[inline(never)]
fn known_objects(scene: &Scene, ids: &Uint8Array) -> Result<Vec<u32>> {
    let mut ids = array(ids)?;
    ids.iter().try_for_each(|&id| scene.get(id).map(drop))?;
    order::sort_unique(&mut ids)?;
    Ok(ids)
}

/// From u32s: for each entry its object, its number of triangles, and those.
pub fn triangle_set(scene: &Scene, bytes: &Uint8Array) -> Result<TriangleSet> {
    let numbers: Vec<u32> = array(bytes)?;
    let (mut set, mut rest) = (SetBuilder::default(), &numbers[..]);
    while let [object, count, tail @ ..] = rest {
        let triangles;
        (triangles, rest) = tail.split_at(*count as usize);
        scene.get(*object)?;
        set.extend(*object, triangles)?;
    }
    let set = set.finish()?;
    scene.check_set(&set)?;
    Ok(set)
}
