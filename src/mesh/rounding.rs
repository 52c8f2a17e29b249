//! How exactly coordinates were written.

/// The coarsest way that coordinates may have been written, as their own digits show.
#[derive(Default)]
pub struct Rounding {
    /// Whether some do not fit six significant digits (C's `%g`), seven (`%e`), six decimals (`%f`), and an f32.
    misfits: [bool; 4],
    /// The fewest decimals that hold all of them, as an index into `STEPS` or past its end.
    decimals: usize,
    /// A bit for each value that needs the last of those decimals, by its last two digits.
    endings: u128,
    largest: f64,
    /// The most that was lost in storing one as an f32 offset.
    narrowing: f64,
}

impl Rounding {
    const STEPS: [f64; 4] = [0.01, 1e-3, 1e-4, 1e-5];
    const HALF_ULP: f64 = f32::EPSILON as f64 / 2.0;
    /// A drawing's round numbers end in fewer ways.
    const LEAST_ENDINGS: u32 = 12;

    pub fn include(&mut self, origin: f64, offset: f64) {
        let value = (origin + offset).abs();
        let slack = offset.abs() * Self::HALF_ULP + value * 1e-14;
        (self.largest, self.narrowing) = (self.largest.max(value), self.narrowing.max(slack));
        let is_off = |step: f64| (value - (value / step + 0.5).floor() * step).abs() > slack;
        for (misfits, step) in self.misfits.iter_mut().zip(Self::decimal_steps(value)) {
            *misfits |= is_off(step);
        }
        self.misfits[3] |= (value - f64::from(value as f32)).abs() > slack;
        while let Some(&step) = Self::STEPS.get(self.decimals) {
            if !is_off(step) {
                self.endings |= u128::from(is_off(step * 5.0)) << ((value / step + 0.5) as u64 % 100);
                break;
            }
            (self.decimals, self.endings) = (self.decimals + 1, 0);
        }
    }

    fn decimal_steps(value: f64) -> [f64; 3] {
        let mut decade = 1.0;
        while decade <= value / 10.0 {
            decade *= 10.0;
        }
        while decade > value && value > 0.0 {
            decade /= 10.0;
        }
        [decade * 1e-5, decade * 1e-6, 1e-6]
    }

    /// Allows for coordinates up to this size, where only a sample was included.
    pub fn reach(&mut self, largest: f64) {
        self.largest = self.largest.max(if largest.is_finite() { largest } else { 0.0 });
    }

    /// Of a coordinate that was written with two to five decimals. An error over `most` would mean round numbers instead.
    pub fn fixed_point_error(&self, most: f64) -> f64 {
        let error = Self::STEPS.get(self.decimals).map_or(0.0, |step| step / 2.0);
        if error <= most && self.endings.count_ones() >= Self::LEAST_ENDINGS { error } else { 0.0 }
    }

    /// Of any one coordinate.
    pub fn error(&self) -> f64 {
        let [six, seven, decimals] = Self::decimal_steps(self.largest);
        let errors = [six / 2.0, seven / 2.0, decimals / 2.0, self.largest * Self::HALF_ULP];
        let written = errors.into_iter().zip(self.misfits).filter(|&(_, misfits)| !misfits).map(|(error, _)| error);
        written.fold(0.0, f64::max) + self.narrowing
    }
}
