//! The only exports. They are private to the package: `js/` checks the arguments' types and gives them their public face.

mod build_id;
mod failure;
mod transfer;
#[cfg_attr(feature = "scans", allow(unused_macros, unused_imports, reason = "that module has no records"))]
mod typed;

#[cfg(any(feature = "widget", feature = "readers"))]
mod upload;

#[cfg(feature = "formats")]
mod reader;

#[cfg(feature = "scans")]
mod scans;

#[cfg(feature = "widget")]
mod asset;
#[cfg(feature = "widget")]
mod block;
#[cfg(feature = "widget")]
mod brep;
#[cfg(feature = "widget")]
mod host_materials;
#[cfg(feature = "widget")]
mod image;
#[cfg(feature = "widget")]
mod jobs;
#[cfg(feature = "widget")]
mod labels;
#[cfg(feature = "widget")]
mod nodes;
#[cfg(feature = "widget")]
mod objects;
#[cfg(feature = "widget")]
mod options;
#[cfg(feature = "widget")]
mod queries;
#[cfg(feature = "widget")]
mod records;
#[cfg(feature = "widget")]
mod scan_client;
#[cfg(feature = "widget")]
mod scene;
#[cfg(feature = "widget")]
mod screen;
#[cfg(feature = "widget")]
mod sets;
#[cfg(feature = "widget")]
mod widget;
