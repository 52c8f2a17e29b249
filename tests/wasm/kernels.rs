use fastrand::Rng;
use glam::{DVec3, Vec3};
use raypick::geom::{Ray, Span};
use raypick::query::{self, Filter};
use raypick::scene::{Change, Scene};
use wasm_bindgen_test::wasm_bindgen_test;

const _: () = assert!(cfg!(target_feature = "simd128"), "these tests are for the SIMD kernels");

fn vector(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

fn scene_of(triangles: &[[Vec3; 3]]) -> Scene {
    crate::scene_of(bytemuck::cast_slice(triangles).to_vec(), Change::default())
}

/// Möller and Trumbore's test in f64: the distance along the ray.
fn crossing(ray: &Ray, corners: [Vec3; 3]) -> Option<f64> {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let (first, second, offset) = (b - a, c - a, ray.origin - a);
    let (p, q) = (ray.direction.cross(second), offset.cross(first));
    let [u, v, distance] = [offset.dot(p), ray.direction.dot(q), second.dot(q)].map(|value| value / first.dot(p));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

#[wasm_bindgen_test]
fn rays_agree_with_brute_force() {
    let (mut hits, mut misses) = (0, 0);
    for (seed, count, scale) in [(1, 1, 1.0), (2, 5, 1.0), (3, 2000, 1.0), (4, 500, 1e-6), (5, 500, 1e6)] {
        let random = &mut Rng::with_seed(seed);
        let triangles: Vec<[Vec3; 3]> = (0..count)
            .map(|_| [vector(random); 3].map(|middle| ((middle + vector(random) * 0.2) * scale).as_vec3()))
            .collect();
        let scene = scene_of(&triangles);
        for round in 0..1000 {
            let origin = vector(random) * scale * if round % 2 == 0 { 1.0 } else { 30.0 };
            let toward = if round % 10 == 0 { DVec3::AXES[round % 3] } else { vector(random) * scale - origin };
            let ray = Ray::new(origin, toward).unwrap();
            let mut expected: Vec<(u32, f64)> =
                (0..).zip(&triangles).filter_map(|(index, &corners)| Some((index, crossing(&ray, corners)?))).collect();
            expected.sort_by(|a, b| a.1.total_cmp(&b.1));

            let mut all = Vec::new();
            query::raycast_all_into(&scene, &ray, Span::AHEAD, &Filter::default(), &mut all).unwrap();
            assert_eq!(all.len(), expected.len(), "seed {seed}, ray {round}");
            for (hit, (triangle, distance)) in all.iter().zip(expected) {
                assert_eq!(hit.triangle, triangle, "seed {seed}, ray {round}");
                assert!((hit.distance - distance).abs() < 1e-8 * scale, "seed {seed}, ray {round}");
            }
            let nearest = query::raycast(&scene, &ray, Span::AHEAD, &Filter::default());
            assert_eq!(nearest.map(|hit| hit.triangle), all.first().map(|hit| hit.triangle));
            *(if nearest.is_some() { &mut hits } else { &mut misses }) += 1;
        }
    }
    assert!(hits > 1000 && misses > 1000);
}

#[wasm_bindgen_test]
fn no_ray_leaks_through_a_vertex_or_an_edge() {
    let random = &mut Rng::with_seed(1);
    let octant = |signs: [f32; 3]| [0, 1, 2].map(|axis| Vec3::AXES[axis] * signs[axis]);
    let mut ball: Vec<[Vec3; 3]> =
        (0..8).map(|bits| octant([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }))).collect();
    for _ in 0..4 {
        let split = |&[a, b, c]: &[Vec3; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        ball = ball.iter().flat_map(split).collect();
    }
    let scene = scene_of(&ball);
    for [a, b, c] in ball.iter().map(|corners| corners.map(Vec3::as_dvec3)) {
        for target in [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
            let origin = vector(random) * 0.4;
            let ray = Ray::new(origin, target - origin).unwrap();
            let hit = query::raycast(&scene, &ray, Span::AHEAD, &Filter::default());
            assert!(hit.is_some_and(|hit| hit.point.distance(target) < 1e-6), "toward {target}");
        }
    }
}
