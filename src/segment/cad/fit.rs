//! Fits a curved surface to points by least squares (Gauss and Newton).

use glam::{DVec2, DVec3, DVec4};

use super::surface::{FaceKind, Gradient, PARAMETERS, Surface};
use super::tolerances::Tolerances;

const MOST_STEPS: usize = 6;
/// Keeps a parameter that the points do not pin down from running away.
const DAMPING: f64 = 1e-11;
/// How many times the points that lie worst may be left out.
const MOST_TRIMS: usize = 2;

#[derive(Clone, Copy)]
pub struct Fit {
    pub surface: Surface,
    /// The root mean square of the points' distances.
    pub scatter: f64,
    worst: f64,
}

impl Fit {
    fn measure(surface: Surface, points: &[DVec3]) -> Self {
        let (mut squares, mut worst) = (0.0, 0.0);
        for &point in points {
            let squared = surface.distance(point).powi(2);
            (squares, worst) = (squares + squared, if squared > worst { squared } else { worst });
        }
        Self { surface, scatter: (squares / points.len() as f64).sqrt(), worst: worst.sqrt() }
    }

    /// Leaves out of `points` those that keep it from holding the others within the tolerance. None if that fails.
    pub fn new(mut surface: Surface, points: &mut Vec<DVec3>, tolerances: &Tolerances) -> Option<Self> {
        for _ in 0..=MOST_TRIMS {
            let fit = Self::converge(surface, points, tolerances)?;
            surface = fit.surface;
            let tolerance = tolerances.of(&surface);
            if fit.worst <= tolerance {
                return Some(fit);
            }
            points.retain(|&point| surface.distance(point).abs() <= tolerance.max(fit.worst * 0.7));
        }
        None
    }

    /// A cylinder for a cone, or a sphere for a torus, where that does about as well.
    pub fn simplified(self, points: &[DVec3], tolerances: &Tolerances) -> Self {
        let Surface { kind, profile, radius, .. } = self.surface;
        let simpler = match kind {
            FaceKind::Cone if profile.y.abs() < 0.05 => {
                Surface { kind: FaceKind::Cylinder, profile: DVec2::X, ..self.surface }
            }
            FaceKind::Torus if profile.x.abs() < radius * 0.05 => {
                Surface { kind: FaceKind::Sphere, profile: DVec2::ZERO, ..self.surface }
            }
            _ => return self,
        };
        let is_as_good = |fit: &Self| {
            fit.scatter <= self.scatter * 10.0 + tolerances.noise / 2.0 && fit.worst <= tolerances.of(&fit.surface)
        };
        Self::converge(simpler, points, tolerances).filter(is_as_good).unwrap_or(self)
    }

    /// To all of the points. It gives up where it would not come near them.
    pub fn converge(surface: Surface, points: &[DVec3], tolerances: &Tolerances) -> Option<Self> {
        let mut fit = Self::measure(surface, points);
        let mut trial = fit;
        for round in 0..MOST_STEPS {
            if fit.scatter <= tolerances.noise / 64.0 {
                break;
            }
            // Along a bent valley the scatter may rise before it falls, so the steps go on from the last one.
            let (step, gain) = Self::linearised(trial.surface, points, 0.0);
            let promised = (trial.scatter * trial.scatter - gain * gain).abs().sqrt();
            trial = Self::measure(trial.surface.stepped(&step), points);
            fit = if trial.scatter < fit.scatter { trial } else { fit };
            let is_hopeless = round > 0 && promised > tolerances.of(&fit.surface) * 4.0;
            if is_hopeless || !trial.scatter.is_finite() || trial.scatter <= promised * 1.1 {
                break;
            }
        }
        (points.len() >= surface.freedoms() && fit.scatter.is_finite()).then_some(fit)
    }

    /// The step toward the least squares, and the root mean square by which that moves the surface at the points.
    /// Points that are farther off than the scale count less (Cauchy's weights).
    #[inline(never)]
    pub fn linearised(surface: Surface, points: &[DVec3], inverse_scale: f64) -> (Gradient, f64) {
        // The normal equations in blocks of four, with the distance as an eighth parameter.
        let (axes, mut blocks) = (surface.cross_axes(), [[DVec4::ZERO; 3]; 4]);
        let mut add = |[a, b, c, d, e, f, g]: Gradient, distance: f64| {
            let (low, high) = (DVec4::new(a, b, c, d), DVec4::new(e, f, g, distance));
            let weight = 1.0 / (1.0 + (distance * inverse_scale).powi(2));
            let weighted = [(low * weight).to_array(), (high * weight).to_array()];
            for (row, [low_low, high_low, high_high]) in blocks.iter_mut().enumerate() {
                *low_low += low * weighted[0][row];
                *high_low += low * weighted[1][row];
                *high_high += high * weighted[1][row];
            }
        };
        for &point in points {
            let foot = surface.foot(point);
            add(surface.gradient(&axes, point, &foot), foot.distance);
            // Nothing else keeps the axis of a fan upright.
            if surface.kind == FaceKind::Cone && surface.is_pole(&foot) {
                let (offset, [u, v]) = (point - surface.centre, axes);
                let height = offset.dot(surface.axis);
                add([1.0, 0.0, 0.0, 0.0, height, 0.0, 0.0], offset.dot(u));
                add([0.0, 1.0, 0.0, -height, 0.0, 0.0, 0.0], offset.dot(v));
            }
        }
        let row_of = |row: usize| {
            let (low, high) =
                if row < 4 { (blocks[row][0], DVec4::ZERO) } else { (blocks[row - 4][1], blocks[row - 4][2]) };
            [low.x, low.y, low.z, low.w, high.x, high.y, high.z]
        };
        // They become their Cholesky factor.
        let (mut factor, mut step): ([Gradient; PARAMETERS], _) = (std::array::from_fn(row_of), row_of(PARAMETERS));
        for row in 0..PARAMETERS {
            factor[row][row] = factor[row][row] * (1.0 + DAMPING) + f64::MIN_POSITIVE;
            for column in 0..row + 1 {
                let rest = factor[row][column] - dot(&factor[row][..column], &factor[column]);
                factor[row][column] = if column == row { rest.sqrt() } else { rest / factor[column][column] };
            }
            step[row] = (step[row] - dot(&step[..row], &factor[row])) / factor[row][row];
        }
        let (gain, count) = (dot(&step, &step), points.len() as f64);
        for row in (0..PARAMETERS).rev() {
            step[row] /= factor[row][row];
            for earlier in 0..row {
                step[earlier] -= factor[row][earlier] * step[row];
            }
        }
        (step, (gain / count).sqrt())
    }
}

#[inline]
fn dot(short: &[f64], long: &Gradient) -> f64 {
    short.iter().zip(long).map(|(a, b)| a * b).sum()
}
