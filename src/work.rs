//! Long work is done in steps, each within a budget. A caller that cannot wait gives an unlimited one.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use crate::error::Result;

/// Loops take a call for each this many items, since V8 switches to optimised code only between calls.
pub const BATCH: usize = 128;

/// A budget with a deadline looks at its clock after this many units.
const UNITS_PER_LOOK: usize = 1 << 15;
/// But first after a quarter of its units, or this many, so that a small job ends in the same step on any machine.
const FIRST_LOOK: usize = 1 << 18;

/// Milliseconds since any fixed time.
pub type Clock = fn() -> f64;

/// What a step may still do, counted in items looked at once. Each is meant to take 5 to 10 ns. Prices are guesses and
/// machines differ, so a deadline can end the step sooner.
pub struct Budget {
    left: usize,
    spent: usize,
    /// Its clock, its time, and how much is spent by the next look.
    deadline: Option<(Clock, f64, usize)>,
}

impl Budget {
    pub fn of(units: usize) -> Self {
        Self { left: units, spent: 0, deadline: None }
    }

    pub fn unlimited() -> Self {
        Self::of(usize::MAX)
    }

    fn timed(units: usize, clock: Clock, milliseconds: f64) -> Self {
        Self { deadline: Some((clock, clock() + milliseconds, FIRST_LOOK.min(units / 4))), ..Self::of(units) }
    }

    /// For the answer to a gesture, within the task of its input.
    pub fn input(clock: Clock) -> Self {
        Self::timed(1 << 21, clock, 16.0)
    }

    /// For all the work of one frame.
    pub fn frame(clock: Clock) -> Self {
        Self::timed(1 << 20, clock, 8.0)
    }

    /// For a step between frames: short enough that the scripts can end their turn on time.
    pub fn step(clock: Clock) -> Self {
        Self::timed(1 << 18, clock, 4.0)
    }

    pub fn left(&self) -> usize {
        self.left
    }

    /// For work that counts its own units: as many as may pass without a look at the clock.
    pub fn next_slice(&self) -> usize {
        if self.deadline.is_some() { self.left.min(UNITS_PER_LOOK) } else { self.left }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// As much of `wanted` as is left.
    pub fn take(&mut self, wanted: usize) -> usize {
        let taken = wanted.min(self.left);
        if self.left != usize::MAX {
            (self.left, self.spent) = (self.left - taken, self.spent + taken);
        }
        if let Some((clock, time, next_look)) = &mut self.deadline
            && self.spent >= *next_look
        {
            *next_look = self.spent + UNITS_PER_LOOK;
            self.left = if clock() >= *time { 0 } else { self.left };
        }
        taken
    }

    /// The next stretch of `0..count` after `done`, where each costs `price`.
    pub fn next_batch(&mut self, done: usize, count: usize, price: usize) -> Option<Range<usize>> {
        let batch = done..count.min(done + BATCH);
        (!batch.is_empty() && self.take(batch.len() * price) > 0).then_some(batch)
    }
}

/// The outcome of a step with an unlimited budget.
pub fn finished<T>(outcome: Result<Option<T>>) -> Result<T> {
    outcome.map(|value| value.expect("an unlimited budget finishes any job"))
}

/// A value that a job works out on first use. After an error the job begins anew.
pub struct Lazy<Job, T> {
    job: Cell<Option<Box<Job>>>,
    value: OnceCell<Box<T>>,
}

impl<Job, T> Default for Lazy<Job, T> {
    fn default() -> Self {
        Self { job: Cell::new(None), value: OnceCell::new() }
    }
}

impl<Job: Default, T> Lazy<Job, T> {
    pub fn get(&self) -> Option<&T> {
        self.value.get().map(|value| &**value)
    }

    /// Unless the value is there, gives its job one step.
    pub fn step(&self, step: impl FnOnce(&mut Job) -> Result<Option<T>>) -> Result<Option<&T>> {
        if self.value.get().is_none() {
            let mut job = self.job.take().unwrap_or_default();
            match step(&mut job)? {
                Some(value) => _ = self.value.set(Box::new(value)),
                None => self.job.set(Some(job)),
            }
        }
        Ok(self.get())
    }
}

/// Tells long work to begin anew when what it depends on has changed, so that it never gives a stale answer.
pub struct Restarts<Version> {
    version: Option<Version>,
    count: u8,
}

impl<Version> Default for Restarts<Version> {
    fn default() -> Self {
        Self { version: None, count: 0 }
    }
}

impl<Version: PartialEq> Restarts<Version> {
    /// A scene that changes in every frame would otherwise never get its answer.
    const MOST: u8 = 8;

    pub fn is_due(&mut self, version: Version) -> bool {
        let has_changed = self.version.as_ref().is_some_and(|old| *old != version);
        (self.version, self.count) = (Some(version), self.count.saturating_add(has_changed.into()));
        has_changed
    }

    /// The work is then to be done in one go.
    pub fn are_used_up(&self) -> bool {
        self.count > Self::MOST
    }

    /// Calls `step` with the budget, or once they are used up with an unlimited one.
    pub fn within<T>(&self, budget: &mut Budget, step: impl FnOnce(&mut Budget) -> T) -> T {
        let mut unlimited = Budget::unlimited();
        step(if self.are_used_up() { &mut unlimited } else { budget })
    }
}
