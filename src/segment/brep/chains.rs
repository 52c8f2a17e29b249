//! Follows a face's outline for as long as the same face lies beyond it.

use crate::error::Result;
use crate::memory::TryGrow;
use crate::segment::cad::Source;
use crate::topology::HalfEdge;

pub const NONE: u32 = u32::MAX;
/// It is in a chain that has no number yet.
const FOLLOWED: u32 = NONE - 1;

/// What lies across a half-edge on a face's outline.
#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    Border,
    Face(u32),
    /// As at a T-junction that is a corner, or a fin.
    Several,
}

/// A half-edge, and whether the chain runs from its start to its end.
pub type Step = (HalfEdge, bool);

pub struct Chain {
    pub steps: Vec<Step>,
    pub is_closed: bool,
    pub face: u32,
    pub beyond: Option<u32>,
}

pub struct Chains<'a> {
    pub source: &'a Source<'a>,
    pub face_of: &'a [u32],
}

impl Chains<'_> {
    #[inline]
    fn face(&self, half_edge: HalfEdge) -> u32 {
        self.face_of[half_edge.triangle() as usize]
    }

    /// None inside a face.
    #[inline]
    fn beyond(&self, own: HalfEdge) -> Option<Beyond> {
        let mut beyond = Beyond::Border;
        for other in self.source.topology.surface_across(own) {
            let face = self.face(other);
            if face == self.face(own) {
                return None;
            }
            beyond = if [Beyond::Border, Beyond::Face(face)].contains(&beyond) {
                Beyond::Face(face)
            } else {
                Beyond::Several
            };
        }
        Some(beyond)
    }

    /// A half-edge that meets several faces waits for the second pass, as theirs show where the corners are.
    #[inline]
    pub fn starts_at(&self, own: HalfEdge, is_second_pass: bool) -> bool {
        !self.source.topology.is_degenerate(own.triangle())
            && self.beyond(own).is_some_and(|beyond| is_second_pass || beyond != Beyond::Several)
    }

    /// Turns about the end of a step, within its face, to the next half-edge of the outline.
    fn onward(&self, mut step: Step) -> Option<(Step, Beyond)> {
        let (Source { mesh, topology, .. }, mut landmark) = (self.source, step);
        for turns in 1u32.. {
            let (own, is_forward) = (if step.1 { step.0.next() } else { step.0.previous() }, step.1);
            if let Some(beyond) = self.beyond(own) {
                return Some(((own, is_forward), beyond));
            }
            step = match topology.twin(own).filter(|&twin| self.face(twin) == self.face(own)) {
                Some(twin) => (twin, is_forward == topology.are_opposed(own, twin)),
                None => {
                    let pivot = own.ends(mesh)[usize::from(!is_forward)];
                    let others = topology.surface_across(own).filter(|&other| self.face(other) == self.face(own));
                    let gap = |&(other, at_end): &Step| other.ends(mesh)[usize::from(at_end)].distance(pivot).to_bits();
                    others.flat_map(|other| [(other, false), (other, true)]).min_by_key(gap)?
                }
            };
            // Among copies and fins it may go round without end (Brent's test).
            if step == landmark {
                break;
            }
            landmark = if turns.is_power_of_two() { step } else { landmark };
        }
        None
    }

    /// It takes only half-edges that have no edge yet, and marks them.
    pub fn follow(&self, start: HalfEdge, edge_of: &mut [u32]) -> Result<Chain> {
        let (kind, mut steps, mut is_closed) = (self.beyond(start), vec![(start, true)], false);
        edge_of[start.0 as usize] = FOLLOWED;
        for _ in 0..2 {
            while let Some((step, _)) = self.onward(steps[steps.len() - 1]).filter(|next| Some(next.1) == kind) {
                if edge_of[step.0.0 as usize] != NONE {
                    is_closed |= step == steps[0];
                    break;
                }
                edge_of[step.0.0 as usize] = FOLLOWED;
                steps.try_push(step)?;
            }
            steps.reverse();
            steps.iter_mut().for_each(|step| step.1 = !step.1);
        }
        let beyond = self.source.topology.surface_across(start).next().map(|other| self.face(other));
        Ok(Chain { steps, is_closed, face: self.face(start), beyond })
    }
}
