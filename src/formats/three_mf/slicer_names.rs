//! Bambu Studio, OrcaSlicer and PrusaSlicer keep the names of objects in their settings, and not in the model.

use std::collections::HashMap;

use super::package::Package;
use crate::error::Result;
use crate::memory;

const SETTINGS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];

/// The id of a build item's object, and that of one of its components.
pub type Key = (u32, Option<u32>);

pub fn read(package: &Package) -> Result<HashMap<Key, String>> {
    let mut names = HashMap::new();
    for path in SETTINGS {
        let Some(part) = package.find(path)? else { continue };
        package.read(part)?.walk(None::<Key>, &mut |scope, element| {
            let [id, key, value] = element.attributes(["id", "key", "value"])?;
            Ok(match (scope, element.name().1) {
                (None, "config") => Some(None),
                (None, "object") => id.index_if_any().map(|id| Some((id, None))),
                (Some((object, None)), "part") => id.index_if_any().map(|id| Some((object, Some(id)))),
                (Some(named), "metadata") if key.text()? == "name" => {
                    names.try_reserve(1).map_err(|_| memory::out_of_memory())?;
                    names.insert(named, value.name()?);
                    None
                }
                _ => None,
            })
        })?;
    }
    Ok(names)
}
