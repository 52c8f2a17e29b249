//! An element's computed style.

use glam::DVec2;
use web_sys::{CssStyleDeclaration, Element, Window};

/// The window that the element is in, which for an iframe's canvas is not the module's own.
pub fn window_of(element: &Element) -> Option<Window> {
    element.owner_document()?.default_view()
}

pub struct Style(CssStyleDeclaration);

impl Style {
    pub fn of(element: &Element) -> Option<Self> {
        window_of(element)?.get_computed_style(element).ok()?.map(Self)
    }

    /// Empty for a property that the browser does not know, and for a detached element.
    pub fn text(&self, property: &str) -> String {
        self.0.get_property_value(property).unwrap_or_default()
    }

    /// The room that border and padding take at the left and top, and at the right and bottom.
    pub fn insets(&self) -> [DVec2; 2] {
        let inset = |side: &str| self.pixels(&format!("border-{side}-width")) + self.pixels(&format!("padding-{side}"));
        [DVec2::new(inset("left"), inset("top")), DVec2::new(inset("right"), inset("bottom"))]
    }

    /// In the element's own CSS pixels, with fractions and before any transform or zoom.
    pub fn content_size(&self) -> DVec2 {
        let size = DVec2::new(self.pixels("width"), self.pixels("height"));
        if self.text("box-sizing") == "border-box" { size - self.insets().iter().sum::<DVec2>() } else { size }
    }

    fn pixels(&self, property: &str) -> f64 {
        js_sys::parse_float(&self.text(property))
    }
}
