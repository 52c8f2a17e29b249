//! Möller and Trumbore's test in f64, over every triangle.

use raypick::geom::Ray;

use crate::meshes::Triangle;

/// Each crossing's triangle and distance, nearest first. None if the ray comes too near an edge to call.
pub fn crossings(triangles: &[Triangle], ray: &Ray) -> Option<Vec<(u32, f64)>> {
    let mut found = Vec::new();
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let (ab, ac, offset) = (b - a, c - a, ray.origin - a);
        let (p, q) = (ray.direction.cross(ac), offset.cross(ab));
        let determinant = ab.dot(p);
        let (u, v, distance) =
            (offset.dot(p) / determinant, ray.direction.dot(q) / determinant, ac.dot(q) / determinant);
        if !(u.is_finite() && v.is_finite()) {
            continue;
        }
        let inside = u.min(v).min(1.0 - u - v);
        if inside.abs() < 1e-9 {
            return None;
        }
        if inside > 0.0 && distance >= 0.0 {
            found.push((index as u32, distance));
        }
    }
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    Some(found)
}
