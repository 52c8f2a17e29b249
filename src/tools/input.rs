//! What the tools are told of the keyboard and the canvas.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub alt: bool,
    /// Control, or Command on a Mac.
    pub command: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Arrow(DVec2),
    ZoomIn,
    ZoomOut,
    Home,
    Enter,
    Escape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CanvasSize {
    /// Of the content box.
    pub css: DVec2,
    pub buffer: DVec2,
    /// False while the canvas is hidden, detached or empty. The sizes are then the last known ones.
    pub laid_out: bool,
}
