use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec3};
use raypick::geom::Plane;
use raypick::query::{Filter, Side, closest};
use raypick::scene::{Change, Scene};

use crate::meshes::{Triangle, awkward, blob, cube, point, scattered, scene_of, shape_of};
use crate::reference::crossings;

/// To a convex outline in a plane: straight down if that lands inside, and else to an edge.
fn distance_to(outline: &[DVec3], normal: DVec3, point: DVec3) -> f64 {
    let edges = || (0..outline.len()).map(|at| (outline[at], outline[(at + 1) % outline.len()]));
    let turns: Vec<f64> = edges().map(|(from, to)| (to - from).cross(point - from).dot(normal)).collect();
    if turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0) {
        return outline.first().map_or(f64::INFINITY, |corner| (point - *corner).dot(normal.normalize()).abs());
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)).distance(point)
    };
    edges().map(to_edge).fold(f64::INFINITY, f64::min)
}

fn brute_force(triangles: &[Triangle], transform: &DAffine3, filter: &Filter, point: DVec3) -> f64 {
    let distance = |triangle: &Triangle| {
        let corners @ [a, b, c] = triangle.map(|corner| transform.transform_point3(corner));
        let normal = (b - a).cross(c - a) * transform.matrix3.determinant().signum();
        if !normal.is_finite() || normal == DVec3::ZERO || !filter.side.admits(normal.dot(point - a) >= 0.0) {
            return f64::INFINITY;
        }
        let mut outline = corners.to_vec();
        for plane in &filter.clip {
            let whole = std::mem::take(&mut outline);
            for (at, &from) in whole.iter().enumerate() {
                let to = whole[(at + 1) % whole.len()];
                let (start, end) = (plane.height(from), plane.height(to));
                outline.extend((start >= 0.0).then_some(from));
                outline.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
            }
        }
        distance_to(&outline, normal, point)
    };
    triangles.iter().map(distance).fold(f64::INFINITY, f64::min)
}

#[test]
fn closest_agrees_with_brute_force_under_any_transform_and_filter() {
    let (mut rng, mut found, mut missed) = (Rng::with_seed(80), 0, 0);
    for round in 0..24 {
        let (mut scene, mut objects) = (Scene::default(), Vec::new());
        let (unit, home) = [(1.0, DVec3::ZERO), (1e-9, DVec3::ZERO), (30.0, DVec3::new(4e5, -5e6, 70.0))][round % 3];
        for kind in 0..6 {
            let turn = DMat3::from_axis_angle(point(&mut rng).normalize(), rng.f64() * 6.0);
            let matrix = match kind {
                0 => DMat3::IDENTITY,
                1 => turn * -0.5,
                2 => turn * DMat3::from_diagonal(DVec3::new(3.0, 0.01, 1.0)),
                3 => DMat3::from_diagonal(DVec3::new(1.0, 1.1, 0.9)) * turn,
                4 => DMat3::from_diagonal(DVec3::new(2.0, 1e-4, 1.0)) * turn,
                _ => DMat3::from_cols(point(&mut rng), point(&mut rng), point(&mut rng)),
            };
            let transform = DAffine3::from_mat3_translation(matrix * unit, home + point(&mut rng) * 3.0 * unit);
            let triangles =
                if rng.bool() { scattered(&mut rng, 150, 0.3) } else { blob(&mut rng, 9, 0.3, &|point| point) };
            scene.add(shape_of(&triangles), Change { transform: Some(transform), ..Change::default() }).unwrap();
            objects.push((triangles, transform));
        }
        scene.prepare(round % 2 * 100);
        for _ in 0..60 {
            let at = home + point(&mut rng) * unit * [3.0, 3.0, 1e3][rng.usize(..3)];
            let plane = |normal: DVec3| Plane { normal, offset: unit * 0.5 - normal.dot(home) };
            let filter = Filter {
                side: [Side::Both, Side::Both, Side::Front, Side::Back][rng.usize(..4)],
                clip: (0..rng.usize(..3)).map(|_| plane(point(&mut rng))).collect(),
                objects: rng.bool().then(|| vec![rng.u32(..6)]),
                ..Filter::default()
            };
            let far = if rng.bool() { f64::INFINITY } else { unit * 2.0 };
            let of_object = |id: u32| brute_force(&objects[id as usize].0, &objects[id as usize].1, &filter, at);
            let ids = filter.objects.clone().unwrap_or((0..6).collect());
            let least = ids.into_iter().map(of_object).fold(f64::INFINITY, f64::min);
            let hit = closest(&scene, at, far, &filter);
            assert_eq!(hit.is_some(), least <= far && least.is_finite(), "round {round}");
            let Some(hit) = hit else {
                missed += 1;
                continue;
            };
            let (triangles, transform) = &objects[hit.object as usize];
            let [a, b, c] = triangles[hit.triangle as usize];
            let tolerance = unit * 1e-9 + home.length() * 1e-14;
            assert!((hit.distance - least).abs() < tolerance, "round {round}: {} {least}", hit.distance);
            assert!((hit.point.distance(at) - least).abs() < tolerance);
            assert!(
                transform.transform_point3(DMat3::from_cols(a, b, c) * hit.barycentric).distance(hit.point) < tolerance
            );
            assert!(
                hit.barycentric.min_element() >= 0.0 && hit.front_facing == (hit.normal.dot(at - hit.point) >= 0.0)
            );
            assert!(filter.clip.iter().all(|plane| plane.height(hit.point) > -tolerance));
            found += 1;
        }
    }
    assert!(found > 700 && missed > 100, "{found} {missed}");
}

#[test]
fn closest_is_right_on_awkward_meshes_before_and_after_the_tree_improves() {
    let mut rng = Rng::with_seed(81);
    for (name, triangles) in awkward(&mut rng) {
        let mut scene = scene_of(&triangles);
        for round in 0..40 {
            if round == 20 {
                (0..2000).for_each(|_| _ = closest(&scene, point(&mut rng), 0.5, Filter::NONE));
                scene.prepare_rays(1_000_000);
            }
            let at = point(&mut rng) * [1.0, 1e4][round % 2];
            let least = brute_force(&triangles, &DAffine3::IDENTITY, Filter::NONE, at);
            let distance = closest(&scene, at, f64::INFINITY, Filter::NONE).map_or(f64::INFINITY, |hit| hit.distance);
            assert!(distance == least || (distance - least).abs() < 1e-9 * (1.0 + least), "{name}: {distance} {least}");
        }
    }
}

#[test]
fn the_side_tells_inside_from_outside_also_at_sharp_edges_and_vertices() {
    let (mut rng, mut at_vertices) = (Rng::with_seed(82), 0);
    for _ in 0..10 {
        let spiky = blob(&mut rng, 8, 3.0, &|point| point);
        let scene = scene_of(&spiky);
        for _ in 0..600 {
            let at = point(&mut rng) * 3.5;
            let Some(found) = crossings(&spiky, &raypick::geom::Ray::new(at, at).unwrap()) else { continue };
            let hit = closest(&scene, at, f64::INFINITY, Filter::NONE).unwrap();
            assert_eq!(hit.front_facing, found.len() % 2 == 0, "{at}");
            at_vertices += usize::from(hit.barycentric.max_element() == 1.0);
        }
    }
    assert!(at_vertices > 300, "{at_vertices}");
}

#[test]
fn ties_go_to_the_lowest_and_far_is_inclusive() {
    let mut scene = scene_of(&cube());
    scene.instance(0, Change::default()).unwrap();
    let hit = closest(&scene, DVec3::Z * 3.0, 2.0, Filter::NONE).unwrap();
    assert_eq!((hit.object, hit.triangle, hit.distance, hit.point), (0, 8, 2.0, DVec3::Z));
    assert_eq!(closest(&scene, DVec3::Z * 3.0, 2.0 - 1e-12, Filter::NONE), None);
    assert_eq!(closest(&scene, DVec3::ONE, 0.0, Filter::NONE).map(|hit| hit.triangle), Some(0));
    assert_eq!(closest(&scene, DVec3::X * 1e200, f64::INFINITY, Filter::NONE).map(|hit| hit.distance), Some(1e200));
}
