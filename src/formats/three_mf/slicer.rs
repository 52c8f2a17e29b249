//! What Bambu Studio, OrcaSlicer and PrusaSlicer say of objects in their settings, and not in the model.

use std::collections::HashMap;
use std::ops::Range;

use super::package::Package;
use super::xml::Element;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::scene::{NodeTreeBuilder, Span};

const FILES: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];

/// The kinds of volume that only steer the slicer, in PrusaSlicer's words and in Bambu Studio's.
const HELPERS: &str = "ParameterModifier NegativeVolume SupportBlocker SupportEnforcer \
    modifier_part negative_part support_blocker support_enforcer";

/// The settings that make one of Cura's meshes a helper volume. They stand in the model.
pub const CURA_HELPERS: [&str; 4] =
    ["cura:anti_overhang_mesh", "cura:support_mesh", "cura:infill_mesh", "cura:cutting_mesh"];

/// An object or a part of one.
#[derive(Default)]
pub struct Volume {
    pub name: String,
    /// Of the name, among the nodes' texts.
    pub name_span: Span,
    /// From 1. Zero leaves it to what this is a part of.
    pub filament: u8,
    pub is_helper: bool,
}

#[derive(Default)]
pub struct ObjectSettings {
    pub own: Volume,
    /// Stretches of the triangles of its mesh, ascending by their starts.
    pub ranges: Vec<(Range<usize>, Volume)>,
    /// Its components, each with the id of the object that it places.
    parts: Vec<(u32, Volume)>,
    first_part_with_id: HashMap<u32, usize>,
}

impl ObjectSettings {
    /// Components that share a mesh share its id too, so their place in the list comes first.
    pub fn part(&self, id: u32, place: Option<usize>) -> Option<&Volume> {
        let in_place = place.and_then(|place| self.parts.get(place)).filter(|part| part.0 == id);
        in_place.or_else(|| self.parts.get(*self.first_part_with_id.get(&id)?)).map(|part| &part.1)
    }
}

/// By the id of an object in the root part.
pub type Settings = HashMap<u32, ObjectSettings>;

#[derive(Clone, Copy)]
enum Scope {
    Top,
    Object(u32),
    Part(u32),
    Range(u32),
}

/// After a fault, `settings` has what came before it.
pub fn read(package: &Package, tree: &mut NodeTreeBuilder, settings: &mut Settings) -> Result<()> {
    let outcome = FILES.iter().try_for_each(|path| {
        let Some(part) = package.find(path)? else { return Ok(()) };
        package.read(part)?.walk(Scope::Top, &mut |scope, element| visit(settings, tree, scope, element))
    });
    settings.values_mut().for_each(|object| object.ranges.sort_unstable_by_key(|(range, _)| range.start));
    outcome
}

fn visit(
    settings: &mut Settings,
    tree: &mut NodeTreeBuilder,
    scope: Scope,
    element: &Element,
) -> Result<Option<Scope>> {
    let [id, first, last, kind, key, value] =
        element.attributes(["id", "firstid", "lastid", "subtype", "key", "value"])?;
    let is_helper = |kind: &str| HELPERS.split(' ').any(|helper| helper == kind);
    let (Scope::Object(object_id) | Scope::Part(object_id) | Scope::Range(object_id)) = scope else {
        let (name, id) = (element.name().1, id.index_if_any());
        return Ok(if name == "config" { Some(scope) } else { id.filter(|_| name == "object").map(Scope::Object) });
    };
    settings.try_reserve(1).map_err(|_| memory::out_of_memory())?;
    let object = settings.entry(object_id).or_default();
    match (scope, element.name().1) {
        (Scope::Object(_), "part" | "volume") => {
            let volume = Volume { is_helper: is_helper(&kind.text()?), ..Volume::default() };
            if let Some((first, last)) = first.index_if_any().zip(last.index_if_any()) {
                object.ranges.try_push((first as usize..last.saturating_add(1) as usize, volume))?;
                return Ok(Some(Scope::Range(object_id)));
            } else if let Some(id) = id.index_if_any() {
                object.first_part_with_id.try_reserve(1).map_err(|_| memory::out_of_memory())?;
                object.first_part_with_id.entry(id).or_insert(object.parts.len());
                return object.parts.try_push((id, volume)).map(|()| Some(Scope::Part(object_id)));
            }
        }
        (_, "metadata") => {
            let volume = match (scope, object.parts.last_mut(), object.ranges.last_mut()) {
                (Scope::Part(_), Some((_, volume)), _) | (Scope::Range(_), _, Some((_, volume))) => volume,
                _ => &mut object.own,
            };
            match &*key.text()? {
                "name" => {
                    volume.name = value.name()?;
                    volume.name_span = tree.add_text(&volume.name)?;
                }
                "extruder" => volume.filament = value.index_if_any().map_or(0, |number| number.min(255) as u8),
                "volume_type" | "part_type" => volume.is_helper = is_helper(&value.text()?),
                // Slic3r's only kind.
                "modifier" => volume.is_helper |= value.index_if_any() == Some(1),
                _ => {}
            }
        }
        _ => {}
    }
    Ok(None)
}
