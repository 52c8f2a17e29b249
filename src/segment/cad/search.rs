//! Looks for the curved surfaces of a region, from seeds in a fixed order.
//!
//! Most faces are exact, and those are found first, so that a surface that only comes near cannot take from them.
//! A try costs as much as some fifty facets of a face that is found. So the seeds are spread thinly at first, and the
//! search ends once it has failed too often for the faces that it has to show.

use super::evidence::{Evidence, is_plane, weigh};
use super::facets::{Facets, MOST_CORNERS};
use super::guesses::Guesser;
use super::patch::{Grower, Patch};
use super::tolerances::Tolerances;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

/// Each pass takes a seed from so many facets' worth of area, so that large faces come first.
const STRIDES: [f64; 9] = [16381.0, 4093.0, 1021.0, 251.0, 61.0, 15.3, 3.7, 1.1, LEAST_WEIGHT];
/// The smallest facet counts for this share of the mean.
const LEAST_WEIGHT: f64 = 0.25;
/// How many tries may fail: in any region, for each of its facets, and for each face that is found.
const PATIENCE: (f64, f64, f64) = (16.0, 1.0 / 256.0, 16.0);
/// And at most this many: in any region, and for each of its triangles.
const MOST_PATIENCE: (f64, f64) = (10.0, 0.1);
/// A patch that comes to nothing counts as a failed try for each so many facets.
const FACETS_IN_A_TRY: f64 = 100.0;
/// A doubtful patch of so many facets would only be found again from any of them.
const LARGE: usize = 6;
const GUESSES_IN_A_TRY: usize = 4;
const COST_OF_A_TRY: usize = 2000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum State {
    Untried,
    Tried,
    /// It is in a face, though not exactly.
    Near,
    /// It is exactly in a band, which a larger exact face may still hold.
    Banded,
    Settled,
}

pub struct Found {
    pub patch: Patch,
    pub evidence: Evidence,
}

impl Found {
    /// Whether it is doubtful, and not even exact.
    pub fn is_loose(&self, mesh: &Facets) -> bool {
        self.evidence == Evidence::Doubtful && self.patch.scatter > mesh.tolerances.scatter
    }
}

struct Search<'a> {
    mesh: &'a Facets,
    pace: &'a Pace,
    guesser: Guesser<'a>,
    grower: Grower<'a>,
    states: Vec<State>,
    failures: f64,
}

/// The patches may overlap.
pub async fn search(mesh: &Facets, pace: &Pace) -> Result<Vec<Found>> {
    let (mut found, mut states, mut faces) = (Vec::new(), memory::with_capacity(mesh.count())?, 0.0);
    if mesh.count() < 3 {
        return Ok(found);
    }
    pace.repeat(&mut |facet| {
        let Some(corners) = (facet < mesh.count()).then(|| mesh.corners.of(facet as u32).len()) else {
            return Ok(None);
        };
        faces += f64::from(u8::from(corners > 4 && is_plane(mesh, facet as u32)));
        states.push(if corners > MOST_CORNERS { State::Settled } else { State::Untried });
        Ok(Some(corners))
    })
    .await?;

    let small = || (0..mesh.count()).filter(|&facet| states[facet] == State::Untried);
    let mean_area = small().map(|facet| mesh.facets[facet].area).sum::<f64>() / small().count() as f64;
    let mut search =
        Search { mesh, pace, guesser: Guesser::new(mesh), grower: Grower::new(mesh)?, states, failures: 0.0 };
    for (tolerances, taken) in [(mesh.tolerances.exact(), State::Settled), (mesh.tolerances, State::Banded)] {
        search.failures = 0.0;
        search.states.iter_mut().filter(|state| **state == State::Tried).for_each(|state| *state = State::Untried);
        // What was nearly exact is likely to be a face with strays.
        let leads = memory::collected(found.iter().map(|found: &Found| found.patch.members[0].facet))?;
        for seed in leads.into_iter().chain(STRIDES.into_iter().flat_map(|stride| seeds(mesh, mean_area, stride))) {
            let earned = PATIENCE.0 + mesh.count() as f64 * PATIENCE.1 + faces * PATIENCE.2;
            if search.failures > earned.min(MOST_PATIENCE.0 + mesh.region.triangles.len() as f64 * MOST_PATIENCE.1) {
                break;
            }
            if search.states[seed as usize] == State::Untried
                && let Some(best) = search.try_seed(seed, &tolerances, taken).await?
            {
                faces += f64::from(u8::from(best.evidence == Evidence::Certain || best.patch.is_exact));
                found.try_push(best)?;
            }
        }
    }
    Ok(found)
}

fn seeds(mesh: &Facets, mean_area: f64, stride: f64) -> impl Iterator<Item = u32> {
    let mut due = stride / 2.0;
    (0..if stride < mesh.count() as f64 { mesh.count() as u32 } else { 0 }).filter(move |&facet| {
        due -= LEAST_WEIGHT + mesh.facet(facet).area / mean_area;
        let is_due = due <= 0.0;
        due = if is_due { stride } else { due };
        is_due
    })
}

impl Search<'_> {
    /// It leaves alone the facets whose state is `taken` or beyond.
    async fn try_seed(&mut self, seed: u32, tolerances: &Tolerances, taken: State) -> Result<Option<Found>> {
        let Self { mesh, pace, guesser, grower, states, failures } = self;
        states[seed as usize] = State::Tried;
        pace.pause_for(COST_OF_A_TRY).await;
        let is_free = |facet: u32| states[facet as usize] < taken;
        // Strays are on a face's edge, so the exact search has found a sphere or torus unless the whole mesh is rough.
        guesser.look_round(seed, tolerances, tolerances.is_exact() || *failures < PATIENCE.0 / 4.0, &is_free);
        let mut best = None::<Found>;
        for _ in 0..GUESSES_IN_A_TRY {
            let Some(guess) = guesser.take_best() else { break };
            let may_enter = |facet| tolerances.is_exact() || is_free(facet);
            let Some(mut patch) = grower.grow(seed, guess, tolerances, &may_enter, pace).await? else { continue };
            let mut evidence = weigh(mesh, &patch, &grower.taken);
            if tolerances.is_exact() && patch.scatter > tolerances.scatter {
                evidence = evidence.min(Evidence::Doubtful);
            }
            let count = patch.members.len();
            if evidence >= Evidence::Band {
                let state = match evidence {
                    _ if !tolerances.is_exact() => State::Near,
                    Evidence::Band => State::Banded,
                    _ => State::Settled,
                };
                patch.is_exact = tolerances.is_exact();
                if patch.is_exact {
                    grower.take_strays(&mut patch, &is_free, pace).await?;
                }
                raise(states, &patch, 0..count, state);
                raise(states, &patch, count..patch.members.len(), State::Near);
                return Ok(Some(Found { patch, evidence }));
            }
            *failures += count as f64 / FACETS_IN_A_TRY;
            if evidence > Evidence::None && best.as_ref().is_none_or(|best| count > best.patch.members.len()) {
                best = Some(Found { patch, evidence });
                if count >= LARGE * 2 {
                    break;
                }
            }
        }
        *failures += 1.0;
        if let Some(Found { patch, .. }) = best.as_ref().filter(|best| best.patch.members.len() >= LARGE) {
            raise(states, patch, 0..patch.members.len(), State::Tried);
        }
        Ok(best)
    }
}

fn raise(states: &mut [State], patch: &Patch, members: std::ops::Range<usize>, state: State) {
    for member in &patch.members[members] {
        let known = &mut states[member.facet as usize];
        *known = if *known < state { state } else { *known };
    }
}
