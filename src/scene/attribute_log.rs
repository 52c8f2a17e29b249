//! Which values of a shape's attributes have changed since when, so that painting a few labels uploads only those.

use std::ops::Range;

use crate::memory;
use crate::mesh::{Attribute, Descriptor};

/// Elements are compared in blocks of this many.
const BLOCK: usize = 1024;

#[derive(Default)]
pub struct AttributeLog {
    revision: u32,
    /// The last revision that `blocks` says nothing about.
    horizon: u32,
    /// The attribute that changed last.
    subject: Option<Descriptor>,
    /// The revision at which each block of it last changed.
    blocks: Vec<u32>,
}

impl AttributeLog {
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Returns whether an attribute has come, gone or changed its kind.
    pub(super) fn note(&mut self, old: Option<&Attribute>, new: Option<&Attribute>) -> bool {
        let next = self.revision.wrapping_add(1);
        let (old, new) = match (old, new) {
            (None, None) => return false,
            (Some(old), Some(new)) if old.descriptor() == new.descriptor() => (old, new),
            _ => {
                *self = Self { revision: next, horizon: next, ..Self::default() };
                return true;
            }
        };
        let size = BLOCK * new.element_bytes();
        for (block, (before, after)) in old.bytes().chunks(size).zip(new.bytes().chunks(size)).enumerate() {
            if is_same(before, after) {
                continue;
            }
            if self.subject.replace(new.descriptor()) != self.subject {
                // Without the memory, every block counts as changed.
                self.blocks = memory::zeroed(new.bytes().len().div_ceil(size)).unwrap_or_default();
                self.horizon = self.revision;
            }
            self.revision = next;
            self.blocks.get_mut(block).into_iter().for_each(|changed| *changed = next);
        }
        false
    }

    /// Whether any of some elements may differ from what they were at an earlier revision.
    pub fn has_changed(&self, since: u32, attribute: &Attribute, elements: Range<usize>) -> bool {
        let blocks = self.blocks.get(elements.start / BLOCK..elements.end.div_ceil(BLOCK));
        since < self.horizon
            || (self.subject == Some(attribute.descriptor())
                && blocks.is_none_or(|blocks| blocks.iter().any(|&changed| changed > since)))
    }
}

/// Eight bytes at a time, where wasm's `memcmp` takes one.
#[inline(never)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    a.iter().zip(b).all(|(&a, &b)| u64::from_ne_bytes(a) == u64::from_ne_bytes(b)) && a_rest == b_rest
}
