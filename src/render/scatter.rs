//! Changes many places of a buffer with few uploads, since on Metal each may copy the whole buffer.

use std::ops::Range;

use super::draw_list::merge_runs;
use super::gl::{Buffer, Gl};
use crate::error::Result;
use crate::memory;
use crate::order;

const MOST_UPLOADS: usize = 3;
/// Runs that take no more than this with their gaps go up with them.
const FEW_WORDS: usize = 1 << 18;
/// Others go up side by side, and the GPU copies each to its place, unless there are more than this.
const MOST_COPIES: usize = 1 << 14;

/// `runs` are of items of `size` words, in no order, and do not overlap. `encode` fills zeroed words with the items
/// from one on, whether those have changed or not.
pub fn write(
    gl: &Gl,
    buffer: &Buffer,
    runs: &[Range<u32>],
    size: usize,
    encode: &dyn Fn(usize, &mut [u32]),
) -> Result<()> {
    let words_in = |runs: &[Range<u32>]| runs.iter().map(|run| run.len() * size).sum::<usize>();
    let mut joined =
        memory::collected(order::ranked(runs.len(), &|at| runs[at].start.into())?.map(|at| runs[at].clone()))?;
    let count = merge_runs(&mut joined, MOST_UPLOADS);
    let joined = &joined[..count];
    if words_in(joined) <= FEW_WORDS.max(words_in(runs) * 2) || runs.len() > MOST_COPIES {
        for run in joined {
            let mut words = memory::zeroed(run.len() * size)?;
            encode(run.start as usize, &mut words);
            buffer.write(run.start as usize * size * 4, bytemuck::cast_slice(&words));
        }
        return Ok(());
    }
    let (mut words, staging, mut at) = (memory::zeroed(words_in(runs))?, buffer.another(gl), 0);
    for run in runs {
        encode(run.start as usize, &mut words[at..][..run.len() * size]);
        at += run.len() * size;
    }
    staging.replace(bytemuck::cast_slice(&words));
    buffer.copy_from(&staging, &mut runs.iter().map(|run| run.start as usize * size * 4..run.end as usize * size * 4));
    Ok(())
}
