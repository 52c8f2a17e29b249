//! Fits a surface to points by least squares (Gauss and Newton), and knows how far the result can be trusted.

use glam::DVec3;

use super::surface::{Gradient, PARAMETERS, Surface};

const MAX_STEPS: usize = 12;
/// Keeps a parameter that the points do not pin down from running away.
const DAMPING: f64 = 1e-11;
/// How many times the points that lie worst may be left out.
const MAX_TRIMS: usize = 3;

#[derive(Clone)]
pub struct Fit {
    pub surface: Surface,
    /// The root mean square of the points' distances.
    pub scatter: f64,
    axes: [DVec3; 2],
    /// The Cholesky factor of the normal equations.
    factor: [Gradient; PARAMETERS],
}

impl Fit {
    /// Leaves out of `points` those that keep it from holding the others within `tolerance`. None if that fails.
    pub fn new(mut surface: Surface, points: &mut Vec<DVec3>, tolerance: f64) -> Option<Self> {
        for _ in 0..=MAX_TRIMS {
            let fit = Self::converge(surface, points, tolerance)?;
            surface = fit.surface;
            let miss = |point: &DVec3| surface.foot(*point).distance.abs();
            let worst = points.iter().map(miss).fold(0.0, f64::max);
            if worst <= tolerance {
                return Some(fit);
            }
            points.retain(|point| miss(point) <= tolerance.max(worst * 0.7));
        }
        None
    }

    /// To all of the points, however badly.
    pub fn converge(surface: Surface, points: &[DVec3], tolerance: f64) -> Option<Self> {
        let (mut fit, mut step) = Self::linearised(surface, points);
        for _ in 0..MAX_STEPS {
            let (next, next_step) = Self::linearised(fit.surface.stepped(&step), points);
            let has_settled = (fit.scatter - next.scatter).abs() <= fit.scatter * 0.02 + tolerance * 1e-4;
            if next.scatter < fit.scatter {
                (fit, step) = (next, next_step);
            } else {
                step = step.map(|part| part / 4.0);
            }
            if has_settled {
                break;
            }
        }
        (points.len() >= surface.freedoms() && fit.scatter.is_finite()).then_some(fit)
    }

    /// With the step toward the least squares.
    #[inline(never)]
    fn linearised(surface: Surface, points: &[DVec3]) -> (Self, Gradient) {
        let (axes, mut factor) = (surface.cross_axes(), [[0.0; PARAMETERS]; PARAMETERS]);
        let (mut pull, mut squares) = ([0.0; PARAMETERS], 0.0);
        for &point in points {
            let foot = surface.foot(point);
            let gradient = surface.gradient(&axes, point, foot.normal);
            for row in 0..PARAMETERS {
                pull[row] += gradient[row] * foot.distance;
                for column in 0..row + 1 {
                    factor[row][column] += gradient[row] * gradient[column];
                }
            }
            squares += foot.distance * foot.distance;
        }
        for row in 0..PARAMETERS {
            factor[row][row] = factor[row][row] * (1.0 + DAMPING) + f64::MIN_POSITIVE;
            for column in 0..row + 1 {
                let rest = factor[row][column] - dot(&factor[row][..column], &factor[column]);
                factor[row][column] = if column == row { rest.sqrt() } else { rest / factor[column][column] };
            }
        }
        let fit = Self { surface, scatter: (squares / points.len() as f64).sqrt(), axes, factor };
        let mut step = fit.forward(pull);
        for row in (0..PARAMETERS).rev() {
            step[row] /= factor[row][row];
            for earlier in 0..row {
                step[earlier] -= factor[row][earlier] * step[row];
            }
        }
        (fit, step)
    }

    fn forward(&self, mut values: Gradient) -> Gradient {
        for row in 0..PARAMETERS {
            values[row] = (values[row] - dot(&values[..row], &self.factor[row])) / self.factor[row][row];
        }
        values
    }

    /// How many times the noise of the points the surface may be off by at another point.
    pub fn leverage(&self, point: DVec3, normal: DVec3) -> f64 {
        let solved = self.forward(self.surface.gradient(&self.axes, point, normal));
        dot(&solved, &solved).sqrt()
    }
}

fn dot(short: &[f64], long: &Gradient) -> f64 {
    short.iter().zip(long).map(|(a, b)| a * b).sum()
}
