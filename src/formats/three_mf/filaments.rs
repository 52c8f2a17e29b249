//! A slicer's filaments: their colours, and which of them a triangle is painted with.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::package::Package;
use crate::error::Result;
use crate::formats::color::{self, Rgb};
use crate::formats::text;
use crate::memory;

/// Their numbers are bytes, from 1.
const MOST: usize = 255;

#[derive(Default)]
pub struct Filaments(Vec<Option<Rgb>>);

impl Filaments {
    pub fn read(package: &Package) -> Result<Self> {
        if let Some(part) = package.find("Metadata/project_settings.config")? {
            let part = package.read(part)?;
            let json = text::decode(&part.bytes)?;
            memory::check_room_for(json.len().saturating_mul(16))?;
            let settings: BTreeMap<&str, &RawValue> = serde_json::from_slice(&json).unwrap_or_default();
            let list = settings.get("filament_colour").map(|list| list.get());
            return Ok(Self(list.map_or(Vec::new(), colors)));
        }
        let Some(part) = package.find("Metadata/Slic3r_PE.config")? else { return Ok(Self::default()) };
        let part = package.read(part)?;
        let decoded = text::decode(&part.bytes)?;
        let lines = text::string(&decoded)?;
        let [mut extruders, filaments] = ["extruder_colour", "filament_colour"].map(|key| {
            let mut settings = lines.split(['\n', '\r']).filter_map(|line| line.split_once('='));
            let setting = settings.find(|(name, _)| name.trim_matches([';', ' ', '\t']) == key);
            setting.map_or(Vec::new(), |(_, list)| colors(list))
        });
        extruders.resize(extruders.len().max(filaments.len()), None);
        extruders.iter_mut().zip(filaments).for_each(|(own, filament)| *own = own.or(filament));
        Ok(Self(extruders))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// As in the slicers, the first stands in for none, and for one that the printer does not have.
    pub fn color(&self, filament: u8) -> Option<Rgb> {
        *self.0.get(usize::from(filament).wrapping_sub(1)).or(self.0.first())?
    }
}

/// Of `["#rrggbb", ""]` or `#rrggbb;""`.
fn colors(list: &str) -> Vec<Option<Rgb>> {
    let entries = list.split([';', ',']).take(MOST);
    let entries = entries.map(|entry| entry.trim_matches(|letter| letter <= ' ' || matches!(letter, '"' | '[' | ']')));
    entries.map(|entry| color::from_hex(entry).map(|[rgb @ .., _]| rgb)).collect()
}

/// The filament that covers most of a triangle, where zero is the unpainted.
///
/// The code is a tree in hexadecimal digits, read from the end. A digit's two low bits count the sides that are split,
/// and the pieces follow it. In a leaf the high bits are the filament, or both set if further digits add to that.
pub fn painted(code: &[u8]) -> u8 {
    let mut digits = code.iter().rev().map_while(|&digit| char::from(digit).to_digit(16));
    let mut shares = Vec::new();
    add_shares(&mut digits, 1.0, &mut shares);
    (0..shares.len()).fold(0, |most, next| if shares[next] > shares[most] { next } else { most }) as u8
}

fn add_shares(digits: &mut dyn Iterator<Item = u32>, share: f32, shares: &mut Vec<f32>) -> Option<()> {
    // This bounds the depth.
    let digit = digits.next().filter(|_| share > 1e-30)?;
    let pieces: &[f32] = [&[][..], &[0.5; 2], &[0.5, 0.25, 0.25], &[0.25; 4]][digit as usize & 3];
    if !pieces.is_empty() {
        return pieces.iter().try_for_each(|piece| add_shares(digits, share * piece, shares));
    }
    let (mut filament, mut goes_on) = (digit as usize >> 2, digit == 12);
    while goes_on {
        let more = digits.next()?;
        (filament, goes_on) = (MOST.min(filament + more as usize), more == 15);
    }
    shares.resize(shares.len().max(filament + 1), 0.0);
    shares[filament] += share;
    Some(())
}
