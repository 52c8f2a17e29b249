//! Rays aimed at the vertices and edges of closed meshes must neither slip through nor be counted twice.

use fastrand::Rng;
use glam::DVec3;
use raypick::geom::{Ray, Span};
use raypick::query::Filter;

use crate::meshes::{Triangle, blob, point, raycast_all, scene_of};

/// A vertex, the middle of an edge, or any point on an edge.
fn seam(rng: &mut Rng, triangles: &[Triangle]) -> DVec3 {
    let (triangle, corner) = (triangles[rng.usize(..triangles.len())], rng.usize(..3));
    triangle[corner].lerp(triangle[(corner + 1) % 3], [0.0, 0.5, rng.f64()][rng.usize(..3)])
}

#[test]
fn a_million_rays_cross_once_each() {
    let mut rng = Rng::with_seed(20);
    let settings = [(1e-30, 0.0), (1e-6, 0.0), (1.0, 0.0), (1e6, 0.0), (1e30, 0.0), (1.0, 1e3)];
    for (scale, offset) in settings {
        let centre = DVec3::splat(offset * scale);
        let triangles = blob(&mut rng, 40, 0.02, &|point| centre + point * scale);
        let scene = scene_of(&triangles);
        for distance in [0.0, 1e3, 1e9] {
            for _ in 0..56_000 {
                let (inside, target) = (centre + point(&mut rng) * 0.1 * scale, seam(&mut rng, &triangles));
                // From far away, the ray comes in through the seam and is followed as far as the inside.
                let outside = target + (target - inside) * distance;
                let (ray, far) = match distance {
                    0.0 => (Ray::new(inside, target - inside), f64::INFINITY),
                    _ => (Ray::new(outside, inside - outside), outside.distance(inside)),
                };
                let hits = raycast_all(&scene, &ray.unwrap(), Span { near: 0.0, far }, &Filter::default()).unwrap();
                assert_eq!(hits.len(), 1, "scale {scale}, offset {offset}, from {distance}: {ray:?} {hits:#?}");
            }
        }
    }
}

#[test]
fn a_ray_through_a_vertex_gives_its_lowest_triangle() {
    let mut rng = Rng::with_seed(21);
    let mut triangles = blob(&mut rng, 30, 0.3, &|point| point);
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    rng.shuffle(&mut triangles);
    let scene = scene_of(&triangles);
    for &vertex in triangles.iter().flatten() {
        let hits =
            raycast_all(&scene, &Ray::new(DVec3::ZERO, vertex).unwrap(), Span::AHEAD, &Filter::default()).unwrap();
        let lowest = triangles.iter().position(|triangle| triangle.contains(&vertex)).unwrap() as u32;
        assert_eq!(hits.iter().map(|hit| hit.triangle).collect::<Vec<_>>(), [lowest]);
    }
}
