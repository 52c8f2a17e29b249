//! A primitive's normals, texture coordinates and alphas. One that is faulty is left out, with a warning.

use std::borrow::Cow;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Item;
use super::draco::Decoded;
use super::fault::Fault;
use super::{materials, schema};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values};

pub struct Shading<'a> {
    /// With their names in the file.
    pub arrays: Vec<(Semantic, Cow<'static, str>, Accessor<'a>)>,
}

impl<'a> Shading<'a> {
    pub fn new(
        item: Item<'a, schema::Primitive<'a>>,
        vertices: usize,
        colors: Option<Accessor<'a>>,
        fault: &mut Fault,
    ) -> Result<Self> {
        let material = item.follow::<schema::Material>(item.json.material)?.map(|material| material.json);
        let (first, second) = material.map_or((0, None), materials::uv_sets);
        let uv = |set: usize| if set == 0 { Cow::Borrowed("TEXCOORD_0") } else { format!("TEXCOORD_{set}").into() };
        let wanted = [
            Some((Semantic::Normal, "NORMAL".into())).filter(|_| !material.is_some_and(materials::is_unlit)),
            Some((Semantic::Uv, uv(first))),
            second.map(|set| (Semantic::SecondUv, uv(set))),
        ];
        let mut arrays = Vec::new();
        for (semantic, name) in wanted.into_iter().flatten() {
            let accessor = Accessor::named(item, item.json.attributes.get(&name), semantic.components());
            match fault.unless(accessor).flatten() {
                Some(accessor) if accessor.count == vertices => arrays.try_push((semantic, name, accessor))?,
                Some(_) => fault.note(item.error(&[&name, " and POSITION differ in count"].concat())),
                None => {}
            }
        }
        if let Some(colors) = colors.filter(|it| it.components() == 4 && material.is_some_and(materials::has_alpha)) {
            arrays.try_push((Semantic::Alpha, "COLOR_0".into(), colors))?;
        }
        arrays.shrink_to_fit();
        Ok(Self { arrays })
    }

    pub fn read(
        &self,
        vertices: usize,
        decoded: Option<&Decoded>,
        buffers: &Buffers,
        fault: &mut Fault,
    ) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        for (semantic, name, accessor) in &self.arrays {
            let width = if *semantic == Semantic::Alpha { 4 } else { semantic.components() };
            let compressed = decoded.map_or(Ok(None), |decoded| decoded.floats(name, width, accessor.is_normalized));
            let is_plain = (accessor.has_view() || accessor.item.json.sparse.is_some())
                && accessor.is_loaded(buffers)
                && (decoded.is_none() || accessor.count == vertices);
            let plain = || is_plain.then(|| accessor.floats(buffers, width)).transpose();
            let floats = compressed.and_then(|floats| floats.map_or_else(plain, |floats| Ok(Some(floats))));
            let Some(Some(mut floats)) = fault.unless(floats) else { continue };
            floats.truncate(vertices * width);
            let values = if *semantic == Semantic::Alpha {
                Values::U8(memory::collected(
                    floats.as_chunks::<4>().0.iter().map(|rgba| (rgba[3] * 255.0 + 0.5) as u8),
                )?)
            } else {
                Values::F32(floats)
            };
            attributes.try_push(Attribute { semantic: *semantic, domain: Domain::Vertex, values })?;
        }
        Ok(attributes)
    }
}
