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

/// `stale` has runs of items of `size` words, in no order. As many as `words_left` allows go up and are taken from it.
/// `encode` fills zeroed words with the items from one on, whether those have changed or not.
pub fn write(
    gl: &Gl,
    buffer: &Buffer,
    stale: &mut Vec<Range<u32>>,
    size: usize,
    words_left: &mut usize,
    encode: &dyn Fn(usize, &mut [u32]),
) -> Result<()> {
    *stale = memory::collected(order::ranked(stale.len(), &|at| stale[at].start.into())?.map(|at| stale[at].clone()))?;
    stale.dedup_by(|next, last| {
        let meets = next.start <= last.end;
        last.end = if meets { last.end.max(next.end) } else { last.end };
        meets
    });
    let words_in = |runs: &[Range<u32>]| runs.iter().map(|run| run.len() * size).sum::<usize>();
    let mut runs = memory::collected(stale.iter().cloned())?;
    let count = merge_runs(&mut runs, MOST_UPLOADS);
    let is_joined = words_in(&runs[..count]) <= FEW_WORDS.max(words_in(stale) * 2) || stale.len() > MOST_COPIES;
    if is_joined {
        runs.truncate(count)
    } else {
        runs.clone_from_slice(stale)
    }
    runs.retain_mut(|run| {
        let items = run.len().min(*words_left / size);
        (run.end, *words_left) = (run.start + items as u32, *words_left - items * size);
        items > 0
    });
    let Some(end) = runs.last().map(|run| run.end) else { return Ok(()) };
    stale.retain(|run| run.end > end);
    stale.iter_mut().take(1).for_each(|run| run.start = run.start.max(end));

    let (mut words, mut at) = (memory::zeroed(words_in(&runs))?, 0);
    for run in &runs {
        let own = &mut words[at..][..run.len() * size];
        encode(run.start as usize, own);
        at += own.len();
        if is_joined {
            buffer.write(run.start as usize * size * 4, bytemuck::cast_slice(own));
        }
    }
    if !is_joined {
        let staging = buffer.another(gl);
        staging.replace(bytemuck::cast_slice(&words));
        buffer.copy_from(
            &staging,
            &mut runs.iter().map(|run| run.start as usize * size * 4..run.end as usize * size * 4),
        );
    }
    Ok(())
}
