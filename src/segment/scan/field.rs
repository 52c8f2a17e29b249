//! A field that is 1 at the `INCLUDE` seeds and 0 at the `EXCLUDE` ones, fades with distance, and drops across valleys.

use super::graph::{Graph, INCLUDE, SEED, filled};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

/// How fast the field leaks away, for each unit of area.
const SCREENING: f32 = 15.0;
/// A border conducts by the fourth power of its cost for its length. This is added first, so that a deep fissure holds
/// the field back little more than a shallow valley does.
const LEAK: f32 = 0.35;
const RELAXATION: f64 = 1.7;
/// Of the squared residual, against the first.
const TOLERANCE: f64 = 1e-6;
const MOST_ITERATIONS: usize = 400;

/// Solves the screened Laplace equation on a connected graph, by conjugate gradients with Eisenstat's form of SSOR.
pub async fn field(pace: &Pace, graph: &Graph, marks: &[u8]) -> Result<Vec<f64>> {
    let count = graph.count();
    let mut vectors = filled(pace, 0.0f64, count * 6)?;
    let (scales, rest) = vectors.split_at_mut(count);
    let (residual, rest) = rest.split_at_mut(count);
    let (direction, rest) = rest.split_at_mut(count);
    let (back, rest) = rest.split_at_mut(count);
    let (forth, solution) = rest.split_at_mut(count);
    // Below the diagonal of the matrix, scaled so that the diagonal is 1: row, column and negated value.
    let mut entries: Vec<(u32, u32, f32)> = Vec::new();
    for row in 0..count {
        let (area, start) = (graph.areas[row], entries.len());
        let mut diagonal = f64::from(area * SCREENING);
        if marks[row] & SEED != 0 {
            continue;
        }
        for link in graph.links_of(row) {
            let other = link.to as usize;
            let conductance =
                link.length * (link.cost / link.length + LEAK).powi(4) / (area + graph.areas[other]).sqrt();
            // A triangle without area would otherwise swamp the system.
            let conductance = conductance.min(100.0);
            diagonal += f64::from(conductance);
            if marks[other] & INCLUDE != 0 {
                residual[row] += f64::from(conductance);
            } else if other < row && marks[other] & SEED == 0 {
                entries.try_push((row as u32, other as u32, conductance))?;
            }
        }
        scales[row] = 1.0 / diagonal.sqrt();
        residual[row] *= scales[row];
        for (_, column, value) in &mut entries[start..] {
            *value *= (scales[row] * scales[*column as usize] * RELAXATION) as f32;
        }
    }
    pace.spend(count * 30);
    sweep_forth(&entries, residual);
    direction.copy_from_slice(residual);
    let mut error = dot(residual, residual);
    let enough = error * TOLERANCE;
    pace.repeat(&mut |iteration| {
        if iteration == MOST_ITERATIONS || error <= enough {
            return Ok(None);
        }
        back.copy_from_slice(direction);
        for &(row, column, value) in entries.iter().rev() {
            back[column as usize] += back[row as usize] * f64::from(value);
        }
        for at in 0..count {
            forth[at] = direction[at] - (2.0 - RELAXATION) * back[at];
        }
        sweep_forth(&entries, forth);
        let step = error / (dot(direction, forth) + dot(direction, back));
        for at in 0..count {
            solution[at] += step * back[at];
            residual[at] -= step * (forth[at] + back[at]);
        }
        let before = std::mem::replace(&mut error, dot(residual, residual));
        let kept = error / before;
        for at in 0..count {
            direction[at] = residual[at] + kept * direction[at];
        }
        Ok(Some(count * 4 + entries.len() * 2))
    })
    .await?;
    // Strictly between the seeds' values, so that they come first and last.
    let value = |at: usize| (solution[at] * scales[at] * RELAXATION).clamp(1e-30, 0.999_999);
    memory::collected((0..count).map(|at| match marks[at] & SEED {
        0 => value(at),
        seed => f64::from(seed & INCLUDE),
    }))
}

fn sweep_forth(entries: &[(u32, u32, f32)], values: &mut [f64]) {
    for &(row, column, value) in entries {
        values[row as usize] += values[column as usize] * f64::from(value);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
