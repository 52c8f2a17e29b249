//! Which required extensions a file can be read with.

use super::schema::Root;
use crate::error::{Code, Error, Result};
use crate::formats::text;

const READ: [&str; 6] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
];

/// How the names of extensions that leave the triangles alone go on after their vendor's prefix.
const HARMLESS_TOPICS: &str = "material texture image light technique shader blend packing_ environment sky \
    primitive_outline mesh_primitive_edge_visibility camera animation audio xmp mesh_features instance_features \
    feature_metadata structural_metadata physics collision interactivity node_hoverability node_selectability lod";

/// Moves the whole model to a place on the globe.
const RELATIVE_TO_CENTER: &str = "CESIUM_RTC";

pub fn check_required(root: &Root) -> Result<()> {
    for name in root.extensions_required.iter().map(|name| name.keyword()) {
        let topic = name.split_once('_').unwrap_or_default().1;
        let is_harmless = HARMLESS_TOPICS.split(' ').any(|harmless| topic.starts_with(harmless));
        if !is_harmless && !READ.contains(&name) && name != RELATIVE_TO_CENTER {
            let name = text::name(name.as_bytes())?;
            return Err(Error::new(
                Code::Unsupported,
                format!("the glTF requires the extension {name}, which is not read"),
            ));
        }
    }
    Ok(())
}

pub fn warning(root: &Root) -> Option<&'static str> {
    let has_center = !root.extensions.get(RELATIVE_TO_CENTER).is_absent();
    has_center.then_some("the centre that CESIUM_RTC gives is not applied: coordinates are relative to it")
}
