//! How each label looks, and whether it may change.

use crate::error::Result;
use crate::memory::TryGrow;

/// Okabe and Ito's colours, which are told apart with any kind of colour blindness.
const PALETTE: [u32; 7] = [0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2, 0xcc79a7, 0xd55e00];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// sRGB and straight alpha.
    pub color: Option<[u8; 4]>,
    pub is_hidden: bool,
    pub is_locked: bool,
}

#[derive(Default)]
pub struct Styles {
    /// By label, up to the highest that was defined.
    list: Vec<Style>,
    hidden_count: usize,
}

impl Styles {
    #[inline]
    pub fn get(&self, label: u16) -> Style {
        self.list.get(usize::from(label)).copied().unwrap_or_default()
    }

    pub fn set(&mut self, label: u16, style: Style) -> Result<()> {
        let length = self.list.len().max(usize::from(label) + 1);
        self.list.make_room(length - self.list.len())?;
        self.list.resize(length, Style::default());
        let old = std::mem::replace(&mut self.list[usize::from(label)], style);
        self.hidden_count = self.hidden_count + usize::from(style.is_hidden) - usize::from(old.is_hidden);
        Ok(())
    }

    /// From this label up, all have the default style.
    pub fn end(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn hide_any(&self) -> bool {
        self.hidden_count > 0
    }

    /// Whether triangles keep this label when another is assigned.
    pub fn protect(&self, label: u16) -> bool {
        let style = self.get(label);
        style.is_hidden || style.is_locked
    }

    /// The palette comes round again darker, and then lighter. Label 0 is clear.
    pub fn color(&self, label: u16) -> [u8; 4] {
        let usual = label.checked_sub(1).map(usize::from).map(|place| {
            let [_, rgb @ ..] = PALETTE[place % PALETTE.len()].to_be_bytes();
            let [red, green, blue] = rgb.map(|byte| [byte, byte / 5 * 3, byte / 2 + 128][place / PALETTE.len() % 3]);
            [red, green, blue, u8::MAX]
        });
        self.get(label).color.or(usual).unwrap_or_default()
    }
}
