//! The only exports. They are private to the package: `js/` checks the arguments' types and gives them their public face.

mod draft;
mod failure;
mod transfer;

#[cfg(feature = "readers")]
mod reader;

#[cfg(feature = "widget")]
mod arguments;
#[cfg(feature = "widget")]
mod block;
#[cfg(feature = "widget")]
mod results;
#[cfg(feature = "widget")]
mod scene;
#[cfg(feature = "widget")]
mod screen;
#[cfg(feature = "widget")]
mod widget;
