//! Turns a position in the input into occasional progress reports.

const STEP_BYTES: usize = 4 << 20;

pub struct Progress<'a> {
    report: &'a mut dyn FnMut(f64),
    total: usize,
    next: usize,
}

impl<'a> Progress<'a> {
    pub fn new(report: &'a mut dyn FnMut(f64), total: usize) -> Self {
        Self { report, total, next: STEP_BYTES }
    }

    pub fn advance_to(&mut self, position: usize) {
        if position >= self.next {
            self.send(position);
        }
    }

    #[cold]
    fn send(&mut self, position: usize) {
        self.next = position.saturating_add(STEP_BYTES);
        (self.report)(position.min(self.total) as f64 / self.total as f64);
    }
}
