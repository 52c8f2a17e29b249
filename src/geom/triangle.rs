//! The ray-triangle test: two-sided and watertight (Woop, Benthin and Wald 2013), in f64.
//!
//! A ray that passes a vertex or an edge within the rounding of the shear is taken to pass through it. The distance
//! then comes from that vertex or edge alone, so every triangle that shares it reports the very same number.

use glam::{DMat3, DVec3};

use super::{ShearedRay, exp2};

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub distance: f64,
    /// Exactly zero for the corners that an edge or vertex crossing does not involve.
    pub weights: DVec3,
    pub front_facing: bool,
}

/// Along the front normal, and twice as long as the triangle's area.
#[inline]
pub fn area_vector([a, b, c]: &[DVec3; 3]) -> DVec3 {
    (*b - *a).cross(*c - *a)
}

/// Takes an area vector where a matrix takes its triangle, also where that has no inverse.
pub fn cofactors(&DMat3 { x_axis, y_axis, z_axis }: &DMat3) -> DMat3 {
    DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis))
}

/// None for a miss, and for a triangle that is edge-on, of zero area or not finite.
#[inline]
pub fn cross_triangle(ray: &ShearedRay, corners: &[DVec3; 3]) -> Option<Crossing> {
    let sheared = [ray.shear_point(corners[0]), ray.shear_point(corners[1]), ray.shear_point(corners[2])];
    let [a, b, c] = sheared;
    let edges = DVec3::new(edge_side(b, c), edge_side(c, a), edge_side(a, b));

    // V8 makes a jump of each choice between two floats. So most crossings are settled by sums, which bound the maxima.
    let (spread, side) = (a.abs() + b.abs() + c.abs(), 1.0f64.copysign(edges.x));
    let clearance = edge_error(ray, spread.x + spread.y, spread.z);
    let (weights, depth) = if edges.x.abs() > clearance && edges.y * side > clearance && edges.z * side > clearance {
        interpolate(&sheared, edges)
    } else {
        in_doubt(ray, corners, &sheared, edges)?
    };

    let distance = depth / ray.direction.z;
    let front_facing = (edges.element_sum() > 0.0) == (ray.direction.z < 0.0);
    distance.is_finite().then_some(Crossing { distance, weights, front_facing })
}

/// Which side of the edge the ray passes. Swapping the ends gives exactly the negative, so no ray slips between.
fn edge_side(from: DVec3, to: DVec3) -> f64 {
    from.x * to.y - from.y * to.x
}

/// Bounds the error of a sheared coordinate of a point at this offset from the origin, the ray's own rounding included.
fn shear_error(ray: &ShearedRay, offset: f64) -> f64 {
    (ray.magnitude + offset) * exp2(-50)
}

/// Bounds the error of `edge_side` for corners within this width of the ray and this depth of its origin.
#[inline(always)]
fn edge_error(ray: &ShearedRay, width: f64, depth: f64) -> f64 {
    4.0 * shear_error(ray, depth + width) * width
}

/// The weights and the depth of a crossing of the interior.
#[inline(always)]
fn interpolate([a, b, c]: &[DVec3; 3], edges: DVec3) -> (DVec3, f64) {
    let weights = edges / edges.element_sum();
    // Written as offsets so that a face square to the main axis gives its depth exactly.
    (weights, a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z))
}

#[cold]
#[inline(never)]
fn in_doubt(ray: &ShearedRay, corners: &[DVec3; 3], sheared: &[DVec3; 3], edges: DVec3) -> Option<(DVec3, f64)> {
    let spread = sheared[0].abs().max(sheared[1].abs()).max(sheared[2].abs());
    let width = if spread.x > spread.y { spread.x } else { spread.y };
    let is_clear = edges.abs().min_element() > edge_error(ray, width, spread.z);
    if is_clear { through_interior(sheared, edges) } else { near_border(ray, corners, sheared, edges) }
}

fn through_interior(sheared: &[DVec3; 3], edges: DVec3) -> Option<(DVec3, f64)> {
    let signs_agree = edges.min_element() >= 0.0 || edges.max_element() <= 0.0;
    (signs_agree && edges.element_sum() != 0.0).then(|| interpolate(sheared, edges))
}

fn near_border(ray: &ShearedRay, corners: &[DVec3; 3], sheared: &[DVec3; 3], edges: DVec3) -> Option<(DVec3, f64)> {
    let [a, b, c] = *sheared;
    let error_at = |point: DVec3| shear_error(ray, point.abs().max_element());
    let error = error_at(a).max(error_at(b)).max(error_at(c));
    let size = (b - a).abs().max((c - a).abs()).truncate().max_element();
    // An edge-on triangle is left to its neighbours, unless it is so small from here that they all look edge-on.
    let edge_on = edges.element_sum().abs() <= error * size && size > 16.0 * error;
    if edge_on || !edges.is_finite() || area_vector(corners) == DVec3::ZERO {
        return None;
    }

    for (corner, &point) in sheared.iter().enumerate() {
        if point.truncate().abs().max_element() <= error_at(point) {
            return Some((DVec3::AXES[corner], point.z));
        }
    }
    for (mut first, mut second) in [(0, 1), (1, 2), (2, 0)] {
        // Both triangles of an edge must walk it the same way to round alike.
        if (sheared[first].x, sheared[first].y) > (sheared[second].x, sheared[second].y) {
            (first, second) = (second, first);
        }
        let (from, to) = (sheared[first], sheared[second]);
        let run = (to - from).truncate();
        let along = -from.truncate().dot(run) / run.length_squared();
        let touches = edge_side(from, to).abs() <= error_at(from).max(error_at(to)) * run.abs().max_element();
        if touches && (0.0..=1.0).contains(&along) {
            let weights = DVec3::AXES[first] * (1.0 - along) + DVec3::AXES[second] * along;
            return Some((weights, from.z + along * (to.z - from.z)));
        }
    }
    through_interior(sheared, edges)
}
