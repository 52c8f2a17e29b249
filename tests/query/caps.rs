//! Solid sections. The reference tells inside from outside by solid angles, and counts no crossings for it.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::{Plane, Ray, Rect, Region, Span};
use raypick::query::{Filter, Hit, PickRadii, SelectOptions, Side, for_each_cap, is_in_sight, pick, raycast, select};
use raypick::scene::{Change, Placed, Scene};

use crate::meshes::{
    Triangle, blob, brick_cube, coordinates, cube, members, moved, point, raycast_all, reversed, scattered, scene_of,
    sheet,
};
use crate::reference::crossings;
use crate::solids::tube;
use crate::stage::{SIZE, Stage, view_from};

/// Van Oosterom and Strackee 1983.
fn is_inside(triangles: &[Triangle], point: DVec3) -> bool {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    (triangles.iter().map(half_angle).sum::<f64>() / TAU).abs() > 0.5
}

fn capped(clip: &[Plane]) -> Filter {
    Filter { clip: clip.to_vec(), cap: true, ..Filter::default() }
}

/// The first four objects are closed.
struct Section {
    stage: Stage,
    filter: Filter,
}

/// What a ray meets: a triangle's index, and where the ray met a cap if it did.
type Met = Option<(usize, Option<DVec3>)>;

impl Section {
    fn random(rng: &mut Rng) -> Self {
        let mut ball = |scale: f64, shift: f64| {
            let mut ball = blob(rng, 7, 0.2, &|point| point * scale + shift);
            ball.retain(|[a, b, c]| a != b && b != c && c != a);
            ball
        };
        let hollow = [ball(0.9, 0.0), reversed(ball(0.4, 0.0))].concat();
        let overlapping = [ball(0.6, -0.2), ball(0.6, 0.2)].concat();
        let (inside_out, open) = (reversed(ball(0.7, 0.0)), ball(1.0, 0.0)[21..].to_vec());
        let objects = [hollow, overlapping, inside_out, cube(), open, scattered(rng, 150, 0.08)].map(|triangles| {
            let scale = DAffine3::from_scale(DVec3::new(if rng.bool() { 0.8 } else { -0.8 }, 1.0, 0.6));
            let turn = DAffine3::from_axis_angle(point(rng).normalize(), rng.f64() * 6.0);
            (triangles, DAffine3::from_translation(point(rng) * 0.7) * turn * scale)
        });
        let eye = point(rng).normalize() * 6.0;
        let plane = |_| Plane { normal: point(rng) * 2.0 - eye / 3.0, offset: rng.f64() };
        let clip: Vec<_> = (0..3).map(plane).collect();
        Self { filter: capped(&clip[..rng.usize(1..=3)]), stage: Stage::new(&objects, view_from(eye, rng.bool())) }
    }

    fn keeps(&self, point: DVec3) -> bool {
        self.filter.clip.iter().all(|plane| plane.height(point) > -1e-9)
    }

    fn met_by(&self, ray: &Ray) -> Met {
        let Stage { world, names, .. } = &self.stage;
        let all = crossings(world, ray).expect("no sample lies on an edge");
        for plane in self.filter.clip.iter().filter(|plane| plane.height(ray.origin) < 0.0) {
            let entry = -plane.height(ray.origin) / plane.normal.dot(ray.direction);
            for object in (0..4).filter(|_| entry > 0.0 && self.keeps(ray.at(entry))) {
                let own = &world[names.partition_point(|it| it.0 < object)..names.partition_point(|it| it.0 <= object)];
                if is_inside(own, ray.at(entry)) {
                    let leaves = |&&(index, distance): &&(u32, f64)| {
                        names[index as usize].0 == object
                            && distance > entry
                            && !is_inside(own, ray.at(distance + 1e-7))
                    };
                    return Some((all.iter().find(leaves).unwrap().0 as usize, Some(ray.at(entry))));
                }
            }
        }
        all.iter().find(|&&(_, distance)| self.keeps(ray.at(distance))).map(|&(index, _)| (index as usize, None))
    }

    fn met_at(&self, point: DVec2) -> Met {
        let [near, far] = [0.0, 1.0].map(|depth| self.stage.view.unproject(point.extend(depth)));
        self.met_by(&Ray::new(near, far - near).unwrap())
    }

    fn assert_is(&self, hit: Option<Hit>, expected: Met) {
        let name = |(index, cap): (usize, Option<DVec3>)| (self.stage.names[index], cap.is_some());
        assert_eq!(hit.map(|hit| ((hit.object, hit.triangle), hit.cap.is_some())), expected.map(name));
        if let Some((cap, point)) = hit.and_then(|hit| hit.cap).zip(expected.and_then(|met| met.1)) {
            assert!(cap.point.distance(point) < 1e-9 && cap.normal.is_normalized());
            let plane = self.filter.clip.iter().find(|plane| plane.height(point).abs() < 1e-9).unwrap();
            assert!(cap.normal.abs_diff_eq(-plane.normal.normalize(), 1e-12));
        }
    }
}

#[test]
fn a_ray_meets_the_cap_of_the_lowest_object_that_it_enters_the_section_in() {
    let (mut rng, mut caps) = (Rng::with_seed(80), [0; 4]);
    for _ in 0..20 {
        let section = Section::random(&mut rng);
        for _ in 0..200 {
            let origin = point(&mut rng) * 3.0;
            let ray = Ray::new(origin, point(&mut rng) - origin).unwrap();
            let hit = raycast(&section.stage.scene, &ray, Span::AHEAD, &section.filter);
            section.assert_is(hit, section.met_by(&ray));
            let all = raycast_all(&section.stage.scene, &ray, Span::AHEAD, &section.filter).unwrap();
            assert_eq!(all.first(), hit.as_ref());
            assert_eq!(all.iter().map(|hit| (hit.object, hit.triangle)).collect::<BTreeSet<_>>().len(), all.len());
            hit.filter(|hit| hit.cap.is_some()).into_iter().for_each(|hit| caps[hit.object as usize] += 1);
        }
    }
    assert!(caps.iter().all(|&count| count > 30), "{caps:?}");
}

#[test]
fn picks_snaps_and_selections_see_nothing_behind_a_cap() {
    let (mut rng, mut hidden, mut snaps) = (Rng::with_seed(81), 0, 0);
    for _ in 0..10 {
        let section = Section::random(&mut rng);
        let Section { stage: stage @ Stage { scene, view, .. }, filter } = &section;
        let mut expected = BTreeSet::new();
        for pixel in 0..(SIZE * SIZE) as usize {
            let centre = DVec2::new(pixel as f64 % SIZE, (pixel as f64 / SIZE).floor()) + 0.5;
            let (met, radii) = (section.met_at(centre), PickRadii { snap: 2.0, ..PickRadii::default() });
            section.assert_is(pick(scene, view, centre, PickRadii::default(), filter).unwrap(), met);
            expected.extend(met.filter(|met| met.1.is_none()).map(|met| stage.names[met.0]));
            if pixel % 7 == 0
                && let Some(snap) = pick(scene, view, centre, radii, filter).unwrap().and_then(|hit| hit.snap)
            {
                // What is in sight has a point beside it that shows no cap.
                let around = (0..16).map(|step| DVec2::from_angle(f64::from(step) * 0.4) * 1e-3);
                let mut shown = around.map(|step| section.met_at(stage.on_screen(snap.point) + step));
                assert!(shown.any(|met| met.is_none_or(|met| met.1.is_none_or(|cap| cap.distance(snap.point) < 1e-2))));
                snaps += 1;
            }
        }
        for (index, triangle) in stage.world.iter().enumerate() {
            let centroid = triangle.iter().sum::<DVec3>() / 3.0;
            let is_seen = view.sees(centroid).is_some()
                && section.keeps(centroid)
                && section.met_at(stage.on_screen(centroid)) == Some((index, None));
            assert_eq!(is_in_sight(scene, view, centroid, 1e-4, filter), is_seen);
            expected.extend(is_seen.then_some(stage.names[index]));
        }
        let region = Region::rectangle(Rect::spanning(DVec2::ZERO, DVec2::splat(SIZE)));
        let seen = |filter: &Filter| members(&select(scene, view, &region, SelectOptions::default(), filter).unwrap());
        assert_eq!(seen(filter), Vec::from_iter(expected));
        hidden += seen(&Filter { cap: false, ..filter.clone() }).len() - seen(filter).len();
    }
    assert!(hidden > 200 && snaps > 200, "{hidden} hidden, {snaps} snaps");
}

fn below(z: f64) -> Filter {
    capped(&[Plane { normal: DVec3::NEG_Z, offset: z }])
}

fn down(scene: &Scene, x: f64, y: f64, filter: &Filter) -> Option<Hit> {
    raycast(scene, &Ray::new(DVec3::new(x, y, 5.0), DVec3::NEG_Z).unwrap(), Span::AHEAD, filter)
}

fn has_cap(triangles: &[Triangle]) -> bool {
    down(&scene_of(triangles), 0.3, 0.1, &below(0.25)).is_some_and(|hit| hit.cap.is_some())
}

#[test]
fn a_small_flaw_leaves_a_solid_and_a_bowl_is_hollow() {
    let with_top = |top: Vec<Triangle>| [&cube()[..8], &top, &cube()[10..]].concat();
    let top =
        |cells: usize, z: f64| sheet(cells, cells, &|u, v| (DVec2::new(u, v) * 2.0 / cells as f64 - 1.0).extend(z));
    let mut flipped = cube();
    flipped[10].reverse();
    let stray = [DVec3::X, DVec3::Y, DVec3::ONE].map(|corner| corner * 3.0 - 9.0);
    let long = |triangles: &[Triangle]| moved(triangles.to_vec(), &|at| at.with_z(at.z * 500.0));
    let bent =
        |along: f64| DVec3::new(0.3 + (along * 6.0 - 3.0).cos() * 40.0 - 40.0, (along * 6.0 - 3.0).sin() * 40.0, 0.0);
    // Two missing triangles are far wider than it is thick.
    let mut plate = moved(brick_cube(12), &|at| (at / 6.0 - 1.0) * DVec3::new(20.0, 20.0, 0.3));
    for corner in [DVec3::new(12.0, 12.0, 0.3), DVec3::new(-12.0, -12.0, 0.3)] {
        let away = |at: &usize| {
            (plate[*at].iter().sum::<DVec3>() / 3.0).distance(corner) as u32 * 2 + u32::from(plate[*at][0].z < 0.0)
        };
        plate.remove((0..plate.len()).min_by_key(away).unwrap());
    }
    let lid = [DVec3::new(-5.0, -5.0, -3.0), DVec3::new(5.0, -5.0, -3.0), DVec3::new(0.0, 5.0, -3.0)];
    for (name, triangles, expected) in [
        ("a cube", cube(), true),
        ("twice over", [cube(), cube()].concat(), true),
        ("one triangle wound the other way", flipped, true),
        ("T-junctions", with_top(top(3, 1.0)), true),
        ("a hairline crack", with_top(top(1, 1.00001)), true),
        ("beside a loose triangle", [cube(), vec![stray]].concat(), true),
        ("above a sheet", [cube(), vec![lid]].concat(), true),
        ("a crack", with_top(top(1, 1.01)), true),
        ("a gap", with_top(top(1, 1.1)), false),
        ("a tube", cube()[..8].to_vec(), false),
        ("a long tube", long(&cube()[..8]), false),
        ("a long hose that bends", tube(&bent, 1.0, 12, 101), false),
        ("a long rod without one end", long(&cube()[..10]), true),
        ("a long rod with a flaw in each end", long(&[&cube()[..9], &cube()[11..]].concat()), true),
        ("a thin plate with two holes", plate, true),
        ("no top", with_top(Vec::new()), false),
        ("a hole in a side", cube()[1..].to_vec(), false),
        ("two-sided, with no top", [with_top(Vec::new()), reversed(with_top(Vec::new()))].concat(), false),
    ] {
        assert_eq!(has_cap(&triangles), expected, "{name}");
    }
}

/// Whether a point is within the outline that is drawn, which must have no gap.
fn is_drawn_as_cap(scene: &Scene, plane: &Plane, point: DVec3) -> bool {
    let ((across, up), mut loose, mut is_within) = (plane.normal.any_orthonormal_pair(), BTreeSet::new(), false);
    let add = &mut |_: Placed, lines: &[[DVec3; 2]], _| {
        for line in lines {
            let [from, to] = line.map(|end| DVec2::new(across.dot(end - point), up.dot(end - point)));
            is_within ^= (from.y < 0.0) != (to.y < 0.0) && from.perp_dot(to) * (to.y - from.y) > 0.0;
            for end in line.map(|end| (end + 0.0).to_array().map(f64::to_bits)) {
                _ = loose.insert(end) || loose.remove(&end);
            }
        }
        Ok(())
    };
    for_each_cap(scene, plane, add).unwrap();
    assert!(loose.is_empty(), "an outline has a gap");
    is_within
}

#[test]
fn a_flawed_solid_has_the_cap_of_the_whole_one_in_picks_and_in_the_picture() {
    let (mut rng, mut caps) = (Rng::with_seed(82), 0);
    for round in 0..24 {
        let ball = blob(&mut rng, 24, 0.02, &|point| point);
        let (whole, mut flawed) = match round % 3 {
            0 => (cube(), moved(brick_cube(6), &|corner| corner / 3.0 - 1.0)),
            _ => (ball.clone(), ball),
        };
        if round % 3 == 1 {
            flawed.retain(|_| rng.f64() > 0.008);
        } else if round % 2 == 0 {
            flawed.iter_mut().flatten().for_each(|corner| *corner += point(&mut rng) * 5e-4);
        }
        let (scene, plane) =
            (scene_of(&flawed), Plane { normal: point(&mut rng).normalize(), offset: rng.f64() * 0.6 });
        for _ in 0..100 {
            let at = (point(&mut rng) * 1.3).reject_from(plane.normal) - plane.normal * plane.offset;
            let direction = plane.normal + point(&mut rng) * 0.5;
            let hit = raycast(&scene, &Ray::new(at - direction, direction).unwrap(), Span::AHEAD, &capped(&[plane]));
            let is_capped = hit.is_some_and(|hit| hit.cap.is_some());
            assert_eq!(is_capped, is_drawn_as_cap(&scene, &plane, at), "round {round}");
            if is_inside(&whole, at * 0.99) == is_inside(&whole, at * 1.01) {
                assert_eq!(is_capped, is_inside(&whole, at), "round {round}");
            }
            caps += usize::from(is_capped);
        }
    }
    assert!(caps > 800, "{caps}");
}

#[test]
fn moved_vertices_open_a_mesh() {
    let (mut scene, mut torn) = (scene_of(&cube()), cube());
    assert!(down(&scene, 0.3, 0.1, &below(0.0)).unwrap().cap.is_some());
    torn[0][0] *= 1.5;
    scene.update(0, Change::default(), Some(coordinates(&torn))).unwrap();
    assert!(down(&scene, 0.3, 0.1, &below(0.0)).unwrap().cap.is_none());
}

#[test]
fn rays_through_edges_and_planes_along_faces_are_told_right() {
    let apex = |z: f64| {
        (0..4).map(move |side| {
            let [a, b] = [side, side + 1].map(|at| [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y][at % 4]);
            if z > 0.0 { [a, b, DVec3::Z * z] } else { [b, a, DVec3::Z * z] }
        })
    };
    let (octahedron, block) = (scene_of(&Vec::from_iter(apex(1.0).chain(apex(-1.0)))), scene_of(&cube()));
    // Through a vertex, through an edge, and past a silhouette.
    for (x, exit) in [(0.0, Some(-1.0)), (0.25, Some(-0.75)), (0.75, None), (1.0, None)] {
        let hit = down(&octahedron, x, 0.0, &below(0.5)).unwrap();
        assert_eq!(hit.cap.map(|cap| (cap.point, hit.point.z)), exit.map(|z| (DVec3::new(x, 0.0, 0.5), z)));
    }
    assert!(down(&octahedron, 0.25, 0.0, &below(0.0)).unwrap().cap.is_some());
    for (z, has_cap) in [(1.0, false), (0.999, true), (-1.0, false)] {
        assert_eq!(down(&block, 0.0, 0.0, &below(z)).unwrap().cap.is_some(), has_cap, "at {z}");
    }
    let ray = Ray::new(DVec3::Z * 5.0, DVec3::NEG_Z).unwrap();
    assert_eq!(raycast_all(&block, &ray, Span::AHEAD, &below(0.0)).unwrap().len(), 1);
    let met = |near, far, side| {
        raycast(&block, &ray, Span { near, far }, &Filter { side, ..below(0.0) }).map(|hit| hit.cap.is_some())
    };
    assert_eq!(met(0.0, 5.5, Side::Front), Some(true));
    assert_eq!(met(0.0, 4.5, Side::Both), None);
    assert_eq!(met(5.5, 9.0, Side::Both), Some(false));
    assert_eq!(met(0.0, 9.0, Side::Back), Some(false));
}

#[test]
fn a_miss_with_a_radius_finds_a_cap_that_another_plane_cuts_off() {
    for orthographic in [false, true] {
        let stage = Stage::new(&[(cube(), DAffine3::IDENTITY)], view_from(DVec3::new(-0.5, 0.0, 6.0), orthographic));
        let clip = [Plane { normal: DVec3::NEG_Z, offset: 0.0 }, Plane { normal: DVec3::NEG_X, offset: 0.0 }];
        let (edge, filter) = (stage.on_screen(DVec3::ZERO), capped(&clip));
        let within = |radius| {
            pick(
                &stage.scene,
                &stage.view,
                edge + DVec2::X * 2.0,
                PickRadii { radius, ..PickRadii::default() },
                &filter,
            )
            .unwrap()
        };
        assert_eq!(within(1.9), None);
        assert!(within(2.1).unwrap().cap.unwrap().point.length() < 1e-2);
    }
}
