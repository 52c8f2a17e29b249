//! Facet colours, which have five bits a channel in each record's two spare bytes. Many writers leave junk there.
//!
//! Magics has `COLOR=` and a default in the title, red in the low bits, and the top bit set for the default.
//! VisCAM and SolidView have blue in the low bits, and the top bit set for a colour.

use crate::asset::Asset;
use crate::error::Result;
use crate::formats::color::UNCOLORED;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values};

const TOP_BIT: u16 = 0x8000;
const BLACK: u16 = TOP_BIT;
const WHITE: u16 = 0xffff;
/// What memory that was never set tends to hold.
const FILLERS: [u16; 5] = [0, BLACK, 0xcccc, 0xcdcd, WHITE];

/// The spare bytes of each record. While they are all the same, they take no memory.
#[derive(Default)]
pub struct Spares {
    first: u16,
    count: usize,
    all: Vec<u16>,
}

impl Spares {
    #[inline(never)]
    pub fn add<const N: usize>(&mut self, records: &[[u8; N]]) -> Result<()> {
        let mut words = records.iter().map(|record| u16::from_le_bytes([record[N - 2], record[N - 1]]));
        if self.count == 0 {
            self.first = words.clone().next().unwrap_or_default();
        }
        if !self.all.is_empty() || words.clone().any(|word| word != self.first) {
            self.all.make_room(self.count - self.all.len() + records.len())?;
            self.all.resize(self.count, self.first);
            self.all.extend(&mut words);
        }
        self.count += records.len();
        Ok(())
    }

    /// One colour throughout becomes the object's.
    pub fn color(self, title: &[u8], asset: &mut Asset) -> Result<()> {
        let words = if self.all.is_empty() { &[self.first][..] } else { &self.all };
        let Some(convention) = Convention::of(title, words) else { return Ok(()) };
        if let [word] = words {
            asset.placements[0].color = convention.color(*word);
        } else if words.iter().any(|&word| convention.color(word).is_some()) {
            let colors = words.iter().map(|&word| convention.color(word).unwrap_or([UNCOLORED; 3]));
            let values = Values::U8(memory::collected(colors)?.into_flattened());
            asset.meshes[0].attributes.push(Attribute { semantic: Semantic::Color, domain: Domain::Triangle, values });
        }
        Ok(())
    }
}

struct Convention {
    is_red_low: bool,
    /// The top bit of the facets that have their own colour. None where none has.
    flag: Option<u16>,
    default: Option<[u8; 3]>,
}

impl Convention {
    /// None for junk.
    fn of(title: &[u8], words: &[u16]) -> Option<Self> {
        let after = |text: &[u8]| Some(&title[title.windows(text.len()).position(|it| it == text)? + text.len()..]);
        if let Some(rest) = after(b"COLOR=") {
            let default = rest.first_chunk::<4>().filter(|rgba| !matches!(*rgba, [0, 0, 0, 0] | b"    "));
            let flag = match words {
                [0 | 0x2020 | BLACK | WHITE] => None,
                // MeshLab writes this title, but sets the top bit as VisCAM does.
                _ if words.iter().all(|word| word & TOP_BIT != 0) => Some(TOP_BIT),
                _ => Some(0),
            };
            return Some(Self {
                is_red_low: true,
                flag,
                default: default.map(|&[red, green, blue, _]| [red, green, blue]),
            });
        }
        let is_meant = match words {
            [BLACK | WHITE] => false,
            // Memory that was never set gives one value throughout too, but hardly a pure colour.
            [word] => {
                [&b"MeshLab"[..], b"VCG", b"VisCAM", b"SolidView"].into_iter().any(|writer| after(writer).is_some())
                    || [0, 5, 10].iter().all(|shift| matches!(word >> shift & 31, 0 | 31))
            }
            _ => {
                words.iter().all(|&word| word == 0 || word & TOP_BIT != 0)
                    && (!words.iter().all(|word| FILLERS.contains(word))
                        || [BLACK, WHITE].iter().all(|it| words.contains(it)))
            }
        };
        is_meant.then_some(Self { is_red_low: false, flag: Some(TOP_BIT), default: None })
    }

    fn color(&self, word: u16) -> Option<[u8; 3]> {
        let shifts = if self.is_red_low { [0, 5, 10] } else { [10, 5, 0] };
        let own = shifts.map(|shift| (((word >> shift & 31) * 255 + 15) / 31) as u8);
        if self.flag == Some(word & TOP_BIT) { Some(own) } else { self.default }
    }
}
