//! Long work that is written as an `async fn` and done in steps. Nothing waits on events: a pause is the end of a step.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::error::Result;
use crate::work::Budget;

/// What is left of the current step's budget.
#[derive(Clone, Default)]
pub struct Pace(Rc<Cell<usize>>);

impl Pace {
    /// Calls `work` with 0, 1, 2 and so on, until it returns None in place of what the call cost.
    pub fn repeat(&self, work: &mut dyn FnMut(usize) -> Result<Option<usize>>) -> impl Future<Output = Result<()>> {
        let mut next = 0;
        poll_fn(move |_| {
            while self.0.get() > 0 {
                let Some(cost) = work(next)? else { return Poll::Ready(Ok(())) };
                self.spend(cost);
                next += 1;
            }
            Poll::Pending
        })
    }

    /// Pauses if the budget is spent, and then pays for what follows.
    pub fn pause_for(&self, cost: usize) -> impl Future<Output = ()> {
        poll_fn(move |_| {
            if self.0.get() == 0 {
                return Poll::Pending;
            }
            self.spend(cost);
            Poll::Ready(())
        })
    }

    /// Gives `step` what is left of each budget, until it has a result.
    pub fn finish<T>(&self, mut step: impl FnMut(&mut Budget) -> Result<Option<T>>) -> impl Future<Output = Result<T>> {
        poll_fn(move |_| {
            let mut budget = Budget::of(self.0.get());
            let outcome = step(&mut budget).transpose();
            self.0.set(budget.left());
            outcome.map_or(Poll::Pending, Poll::Ready)
        })
    }

    /// The next `repeat` pauses if this was the last of the budget.
    pub fn spend(&self, cost: usize) {
        if self.0.get() != usize::MAX {
            self.0.set(self.0.get().saturating_sub(cost));
        }
    }
}

pub struct Task<T> {
    pace: Pace,
    future: Pin<Box<dyn Future<Output = Result<T>>>>,
}

impl<T> Task<T> {
    pub fn new<F: Future<Output = Result<T>> + 'static>(work: impl FnOnce(Pace) -> F) -> Self {
        let pace = Pace::default();
        Self { future: Box::pin(work(pace.clone())), pace }
    }

    /// Not to be called again once it has given a result or an error.
    pub fn step(&mut self, budget: &mut Budget) -> Result<Option<T>> {
        loop {
            let slice = budget.next_slice();
            self.pace.0.set(slice);
            let state = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            budget.take(slice - self.pace.0.get());
            match state {
                Poll::Ready(result) => return result.map(Some),
                Poll::Pending if budget.is_spent() || self.pace.0.get() > 0 => return Ok(None),
                Poll::Pending => {}
            }
        }
    }
}
