//! Disjoint sets of numbers. Each set goes by its lowest member.

use crate::error::Result;
use crate::memory;

/// Each number's parent, which is never above it.
#[derive(Default)]
pub struct UnionFind(pub Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Result<Self> {
        memory::collected(0..count as u32).map(Self)
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.0[..];
        while parents[member as usize] != member {
            parents[member as usize] = parents[parents[member as usize] as usize];
            member = parents[member as usize];
        }
        member
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Makes each number's parent its set's lowest member.
    pub fn flatten(&mut self) {
        (0..self.0.len()).for_each(|member| self.0[member] = self.0[self.0[member] as usize]);
    }
}
