//! Hidden triangles, and what an object's own planes cut away: each query must answer as if they were not there.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::{Plane, Ray, Rect, Region, Span};
use raypick::mesh::{Attribute, MeshSource};
use raypick::query::{
    Filter, Operand, PickRadii, SelectOptions, SnapTo, Whole, between, closest, expand, face, grow, measure, parts,
    pick, raycast, select, wholes,
};
use raypick::scene::{Change, Scene, Shape, TriangleSet};

use crate::meshes::{
    Triangle, blob, coordinates, cube, members, moved, point, raycast_all, scattered, scene_of, sheet,
};
use crate::reference::crossings;
use crate::stage::{SIZE, view_from};

const ALL: Span = Span { near: 0.0, far: f64::INFINITY };

fn random_ray(rng: &mut Rng) -> Ray {
    let origin = point(rng).normalize() * 5.0;
    Ray::new(origin, point(rng) - origin).unwrap()
}

fn random_pixel(rng: &mut Rng) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * SIZE
}

fn with_hidden(triangles: &[Triangle], flags: Vec<u8>) -> Scene {
    let (mut scene, attributes) = (Scene::default(), vec![Attribute::hidden(flags)]);
    let source = MeshSource { positions: coordinates(triangles), attributes, ..MeshSource::default() };
    scene.add(Shape::new(source).unwrap(), Change::default()).unwrap();
    scene
}

/// A scene with hidden triangles among the others, one without them, and each of the latter's numbers in the former.
/// Some of them enclose the rest, some lie on it and some go on from it. All coordinates are exact in f32.
fn twins(rng: &mut Rng) -> (Scene, Scene, Vec<u32>) {
    let snapped = |triangles| moved(triangles, &|at| (at * 4096.0).round() / 4096.0);
    let shown = snapped([moved(cube(), &|at| at * 0.5 + 0.75), blob(rng, 10, 0.05, &|at| at * 0.6 - 0.5)].concat());
    let beyond = moved(cube(), &|at| at * 0.5 + DVec3::new(1.75, 0.75, 0.75));
    let hidden =
        [moved(cube(), &|at| at * 3.0), shown[..40].to_vec(), beyond, snapped(scattered(rng, 200, 0.4))].concat();
    let mut flags = [vec![0; shown.len()], vec![1; hidden.len()]].concat();
    rng.shuffle(&mut flags);
    let mut lists = [shown.iter(), hidden.iter()];
    let mixed: Vec<_> = flags.iter().map(|&flag| *lists[usize::from(flag)].next().unwrap()).collect();
    let numbers = (0..flags.len() as u32).filter(|&at| flags[at as usize] == 0).collect();
    (with_hidden(&mixed, flags), scene_of(&shown), numbers)
}

#[test]
fn hidden_triangles_are_not_found_and_hide_nothing() {
    let (mut rng, mut hits) = (Rng::with_seed(190), 0);
    for round in 0..8 {
        let (mut mixed, plain, numbers) = twins(&mut rng);
        if round % 2 == 1 {
            // They pay for the better tree.
            (0..2000).for_each(|_| _ = raycast(&mixed, &random_ray(&mut rng), ALL, Filter::NONE));
            mixed.prepare_rays(100_000);
        }
        let own = |triangle: u32| numbers[triangle as usize];
        let (view, cut) = (view_from(point(&mut rng).normalize() * 6.0, rng.bool()), point(&mut rng));
        let capped = Filter { clip: vec![Plane { normal: cut, offset: 0.2 }], cap: true, ..Filter::default() };
        assert_eq!((mixed.bounds().min, mixed.bounds().max), (plain.bounds().min, plain.bounds().max));
        for filter in [Filter::NONE, &capped] {
            for _ in 0..60 {
                let (ray, at, pixel) = (random_ray(&mut rng), point(&mut rng) * 3.0, random_pixel(&mut rng));
                let snap_to = if rng.bool() { SnapTo::Features } else { SnapTo::Vertices };
                let [got, wanted] = [&mixed, &plain].map(|scene| {
                    let mut all = raycast_all(scene, &ray, ALL, filter).unwrap();
                    all.extend(raycast(scene, &ray, ALL, filter));
                    all.extend(closest(scene, at, f64::INFINITY, filter));
                    all.extend(
                        pick(scene, &view, pixel, PickRadii { radius: 6.0, snap: 4.0, snap_to }, filter).unwrap(),
                    );
                    all
                });
                assert_eq!(got.len(), wanted.len());
                for (got, wanted) in got.iter().zip(&wanted) {
                    assert_eq!((got.triangle, got.met().point), (own(wanted.triangle), wanted.met().point));
                    let [snap, other] = [got, wanted].map(|hit| hit.snap.map_or(DVec3::MAX, |snap| snap.point));
                    assert!(snap.abs_diff_eq(other, 1e-12), "{snap_to:?}: {snap} {other}");
                    hits += 1;
                }
            }
            for whole in [None, Some(Whole::Face), Some(Whole::Body), Some(Whole::Object), Some(Whole::Part)] {
                for kind in 0..4 {
                    let how = SelectOptions { through: kind % 2 == 1, contained: kind >= 2, whole };
                    let region =
                        Region::rectangle(Rect::spanning(random_pixel(&mut rng), random_pixel(&mut rng)).grown(8.0));
                    let [got, wanted] =
                        [&mixed, &plain].map(|it| members(&select(it, &view, &region, how, filter).unwrap()));
                    assert_eq!(
                        got,
                        wanted.iter().map(|&(_, triangle)| (0, own(triangle))).collect::<Vec<_>>(),
                        "{how:?}"
                    );
                }
            }
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn hidden_triangles_are_in_no_surface_and_no_figure() {
    let mut rng = Rng::with_seed(191);
    let (mixed, plain, numbers) = twins(&mut rng);
    let renumbered = |set: &TriangleSet| members(set).iter().map(|it| (0, numbers[it.1 as usize])).collect::<Vec<_>>();
    for (seed, &own) in (0..).zip(&numbers).step_by(5) {
        let [got, wanted] = [(&mixed, own), (&plain, seed)].map(|(scene, seed)| {
            let ring = expand(scene, &TriangleSet::single(0, seed), 2).unwrap();
            let inner = expand(scene, &ring, -1).unwrap();
            [grow(scene, 0, seed, 30.0, &[]).unwrap(), face(scene, 0, seed).unwrap().set, ring, inner]
        });
        got.iter().zip(&wanted).for_each(|(got, wanted)| assert_eq!(members(got), renumbered(wanted)));
    }
    let hidden = (0..).find(|triangle| !numbers.contains(triangle)).unwrap();
    assert!(grow(&mixed, 0, hidden, 180.0, &[]).unwrap().is_empty() && face(&mixed, 0, hidden).unwrap().set.is_empty());
    assert_eq!(measure(&mixed, Some(&TriangleSet::single(0, hidden))).unwrap().area, 18.0);

    let [got, wanted] = [(&mixed, numbers[0]), (&plain, 0)].map(|(scene, seed)| {
        let whole = wholes(scene, &TriangleSet::single(0, seed), Whole::Object).unwrap();
        let gap = between(scene, Operand::Point(DVec3::splat(2.9)), Operand::Objects(&whole)).unwrap().nearest;
        let figures = [None, Some(&whole)].map(|set| measure(scene, set).unwrap());
        let figures = figures.map(|it| (it.triangles, it.area as f32, it.volume as f32));
        let all = parts(scene, 0).unwrap();
        let bodies: Vec<_> = all.bodies.iter().map(|body| (body.triangles.len(), body.volume)).collect();
        let creases = scene.get(0).unwrap().1.creases().unwrap().len();
        (gap, figures, all.faces.len(), all.edges.len(), bodies, creases)
    });
    assert_eq!(got, wanted);
    assert_eq!((got.0[1], got.4[0]), (DVec3::splat(1.25), (12, Some(1.0))));
}

#[test]
fn a_mesh_that_is_all_hidden_is_like_an_empty_one() {
    let scene = with_hidden(&cube(), vec![1; 12]);
    let all = parts(&scene, 0).unwrap();
    assert!(scene.bounds().is_empty() && all.faces.is_empty() && all.edges.is_empty() && all.bodies.is_empty());
    assert!(closest(&scene, DVec3::ZERO, f64::INFINITY, Filter::NONE).is_none());
    assert_eq!(measure(&scene, None).unwrap().triangles, 0.0);
}

/// What one plane keeps of a triangle, as triangles.
fn kept_of(triangle: Triangle, plane: &Plane) -> Vec<Triangle> {
    let mut corners = Vec::new();
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (triangle[from], triangle[to])) {
        let (low, high) = (plane.height(from), plane.height(to));
        corners.extend((low >= 0.0).then_some(from));
        corners.extend(((low >= 0.0) != (high >= 0.0)).then(|| from.lerp(to, low / (low - high))));
    }
    (2..corners.len()).map(|at| [corners[0], corners[at - 1], corners[at]]).collect()
}

#[test]
fn an_object_with_planes_is_found_as_what_is_left_of_it() {
    let (mut rng, mut cut_away) = (Rng::with_seed(192), 0);
    for round in 0..16 {
        let triangles = [scattered(&mut rng, 8, 0.9), scattered(&mut rng, 80, 0.3)].concat();
        let plane = |rng: &mut Rng| Plane { normal: point(rng).normalize() * 3.0, offset: rng.f64() };
        let (planes, is_union) = ((0..round / 2 % 3 + 1).map(|_| plane(&mut rng)).collect::<Vec<_>>(), round % 2 == 1);
        let mut scene = scene_of(&triangles);
        let change = Change { clip: Some(planes.clone()), clip_is_union: Some(is_union), ..Change::default() };
        scene.update(0, change, None).unwrap();
        // The planes stay in the world while it moves.
        let transform =
            DAffine3::from_axis_angle(DVec3::Y, rng.f64() * 6.0) * DAffine3::from_scale(DVec3::new(-1.0, 0.8, 1.0));
        scene.set_transform(0, DAffine3::from_translation(DVec3::X * 0.1) * transform).unwrap();
        let world = moved(triangles, &|at| transform.transform_point3(at) + DVec3::X * 0.1);

        let (mut left, mut numbers) = (Vec::new(), Vec::new());
        for (number, &triangle) in (0..).zip(&world) {
            let narrow = |all: Vec<Triangle>, plane| all.into_iter().flat_map(|it| kept_of(it, plane)).collect();
            match is_union {
                true => left.extend(planes.iter().flat_map(|plane| kept_of(triangle, plane))),
                false => left.extend(planes.iter().fold(vec![triangle], narrow)),
            }
            numbers.resize(left.len(), number);
        }
        let reference = scene_of(&left);
        let keeps = |at: DVec3| {
            let kept = planes.iter().filter(|plane| plane.height(at) >= -1e-9).count();
            kept >= if is_union { 1 } else { planes.len() }
        };
        let first_on = |ray: &Ray| crossings(&world, ray).unwrap().into_iter().find(|it| keeps(ray.at(it.1)));
        let view = view_from(point(&mut rng).normalize() * 6.0, rng.bool());

        for _ in 0..60 {
            let (ray, at, pixel) = (random_ray(&mut rng), point(&mut rng), random_pixel(&mut rng));
            assert_eq!(raycast(&scene, &ray, ALL, Filter::NONE).map(|hit| hit.triangle), first_on(&ray).map(|it| it.0));
            cut_away += usize::from(first_on(&ray) != crossings(&world, &ray).unwrap().first().copied());
            let [got, wanted] =
                [&scene, &reference].map(|it| closest(it, at, f64::INFINITY, Filter::NONE).unwrap().distance);
            assert!((got - wanted).abs() < 1e-5, "{got} {wanted}");
            let radii = PickRadii { radius: 8.0, ..PickRadii::default() };
            let [got, wanted] = [&scene, &reference].map(|it| {
                let hit = pick(it, &view, pixel, radii, Filter::NONE).unwrap();
                hit.map_or(8.0, |hit| view.project(hit.point).truncate().distance(pixel))
            });
            assert!((got - wanted).abs() < 0.02, "{got} {wanted}");
            for snap_to in [SnapTo::Vertices, SnapTo::Features] {
                let hit =
                    pick(&scene, &view, pixel, PickRadii { radius: 0.0, snap: 6.0, snap_to }, Filter::NONE).unwrap();
                assert!(hit.and_then(|hit| hit.snap).is_none_or(|snap| keeps(snap.point)));
            }
        }

        let rect = Rect::spanning(random_pixel(&mut rng), random_pixel(&mut rng)).grown(4.0);
        let taken = |scene: &Scene, through, contained| -> BTreeSet<u32> {
            let how = SelectOptions { through, contained, whole: None };
            members(&select(scene, &view, &Region::rectangle(rect), how, Filter::NONE).unwrap())
                .iter()
                .map(|it| it.1)
                .collect()
        };
        let overlapping: BTreeSet<u32> =
            taken(&reference, true, false).iter().map(|&piece| numbers[piece as usize]).collect();
        assert_eq!(taken(&scene, true, false), overlapping);
        let is_within = |&number: &u32| {
            let pieces = left.iter().zip(&numbers).filter(|it| *it.1 == number);
            pieces.flat_map(|it| it.0).all(|&corner| rect.contains(view.project(corner).truncate()))
        };
        assert_eq!(taken(&scene, true, true), overlapping.into_iter().filter(is_within).collect());

        let seen_at = |at: DVec2| {
            (rect.contains(at) && view.viewport.contains(at)).then(|| first_on(&view.ray_at(at).unwrap().0))?
        };
        let centres =
            (0..(SIZE * SIZE) as usize).map(|at| DVec2::new(at as f64 % SIZE, (at as f64 / SIZE).floor()) + 0.5);
        let mut seen: BTreeSet<u32> = centres.filter_map(|centre| Some(seen_at(centre)?.0)).collect();
        let centroid = |number: u32| view.project(world[number as usize].iter().sum::<DVec3>() / 3.0).truncate();
        seen.extend((0..world.len() as u32).filter(|&own| seen_at(centroid(own)).is_some_and(|it| it.0 == own)));
        assert_eq!(taken(&scene, false, false), seen);
    }
    assert!(cut_away > 50, "{cut_away}");
}

#[test]
fn planes_stop_a_flood_belong_to_one_instance_and_can_be_taken_away() {
    let mut scene = scene_of(&sheet(10, 1, &|x, y| DVec3::new(x, y, 0.0)));
    let clipped = |planes: &[Plane]| Change { clip: Some(planes.to_vec()), ..Change::default() };
    let planes = [Plane { normal: DVec3::NEG_X, offset: 3.5 }, Plane { normal: DVec3::X, offset: -6.5 }];
    scene.update(0, Change { clip_is_union: Some(true), ..clipped(&planes) }, None).unwrap();
    scene.instance(0, Change::default()).unwrap();
    let flooded = |scene: &Scene, object| grow(scene, object, 0, 1.0, &[]).unwrap().triangle_count();
    assert_eq!([flooded(&scene, 0), flooded(&scene, 1)], [8, 20]);
    // A face that lies in a plane is kept.
    scene.update(0, clipped(&[Plane { normal: DVec3::Z, offset: 0.0 }]), None).unwrap();
    assert_eq!(flooded(&scene, 0), 20);
    scene.update(0, clipped(&[Plane { normal: DVec3::Z, offset: -1.0 }]), None).unwrap();
    assert_eq!(flooded(&scene, 0), 0);
    scene.update(0, clipped(&[]), None).unwrap();
    assert_eq!(flooded(&scene, 0), 20);
    assert!(Change::own_planes(vec![planes[0]; 13]).unwrap_err().message.contains("the limit is 12"));
}
