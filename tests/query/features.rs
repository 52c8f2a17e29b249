//! Snapping to features, against the corners and edges that a solid is known to have, however it is meshed.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::Plane;
use raypick::query::{Filter, PickRadii, Snap, SnapKind, SnapTo, pick};
use raypick::work::Budget;

use crate::meshes::{Triangle, blob, cube, point, sheet};
use crate::stage::{Stage, view_from};

const RADIUS: f64 = 1.5;

fn snap_at(stage: &Stage, at: DVec2, clip: &[Plane]) -> Option<Snap> {
    let (radii, filter) = (
        PickRadii { radius: 0.0, snap: RADIUS, snap_to: SnapTo::Features },
        Filter { clip: clip.into(), ..Filter::default() },
    );
    pick(&stage.scene, &stage.view, at, radii, &filter).unwrap()?.snap
}

fn from_above(triangles: Vec<Triangle>) -> Stage {
    Stage::new(&[(triangles, DAffine3::IDENTITY)], view_from(DVec3::Z * 5.0, true))
}

/// The cube from -1 to 1, each half of a face in a grid of its own, so that there are T-junctions on the edges and in
/// the faces. A crack may part the halves.
fn patchwork(rng: &mut Rng, crack: f64) -> Vec<Triangle> {
    let half = |half: usize| {
        let [out, across, up] = [0, 1, 2].map(|step| DVec3::AXES[(half / 4 + step) % 3]);
        let (columns, rows, sign) = (rng.usize(1..6), rng.usize(1..9), [1.0, -1.0][half / 2 % 2]);
        let (left, right) = [(-1.0, 0.25), (0.25 + crack, 1.0)][half % 2];
        sheet(columns, rows, &|x, y| {
            (out + across * (left + (right - left) * x / columns as f64)) * sign + up * (2.0 * y / rows as f64 - 1.0)
        })
    };
    (0..12).flat_map(half).collect()
}

/// What the planes leave of the cube's faces, edge by edge.
fn edges_of_cube(transform: &DAffine3, clip: &[Plane]) -> Vec<[DVec3; 2]> {
    let mut edges = Vec::new();
    for pair in cube().chunks(2) {
        let mut outline: Vec<_> =
            [pair[0][0], pair[0][1], pair[0][2], pair[1][2]].map(|corner| transform.transform_point3(corner)).into();
        for plane in clip {
            let whole = std::mem::take(&mut outline);
            for (at, &from) in whole.iter().enumerate() {
                let to = whole[(at + 1) % whole.len()];
                let (start, end) = (plane.height(from), plane.height(to));
                outline.extend((start >= 0.0).then_some(from));
                outline.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
            }
        }
        edges.extend((0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]]));
    }
    edges
}

#[test]
fn a_cube_has_the_same_corners_midpoints_and_edges_however_it_is_meshed_and_cut() {
    let (mut rng, mut counts) = (Rng::with_seed(100), [0; 5]);
    for round in 0..120 {
        let transform = DAffine3::from_axis_angle(point(&mut rng).normalize(), rng.f64() * 6.0)
            * DAffine3::from_scale(DVec3::new(if rng.bool() { 0.9 } else { -0.9 }, 1.0, 0.7));
        let eye = point(&mut rng).normalize() * 6.0;
        let mut object = (patchwork(&mut rng, [0.0, 1e-5][round % 2]), transform);
        if round % 4 == 0 {
            // As a text file of six digits has it.
            let written =
                |corner| transform.transform_point3(corner).map(|value| format!("{value:.5e}").parse().unwrap());
            object = (object.0.iter().map(|triangle| triangle.map(written)).collect(), DAffine3::IDENTITY);
        }
        let stage = Stage::new(&[object], view_from(eye, rng.bool()));
        let clip: Vec<_> = (0..round % 3).map(|_| Plane { normal: point(&mut rng).normalize(), offset: 0.5 }).collect();
        let edges = edges_of_cube(&transform, &clip);
        // A point is hidden if the ray to it enters the cube, before it, through a part that is kept.
        let is_seen = |point: DVec3| {
            let near = stage.view.unproject(stage.on_screen(point).extend(0.0));
            let [from, to] = [near, point].map(|point| transform.inverse().transform_point3(point));
            let entry = ((-(to - from).signum() - from) / (to - from)).max_element();
            entry > 1.0 - 1e-4 || clip.iter().any(|plane| plane.height(near.lerp(point, entry)) < 0.0)
        };
        for _ in 0..80 {
            let [from, to] = edges[rng.usize(..edges.len())];
            let target = [from, from.midpoint(to), from.lerp(to, rng.f64()), point(&mut rng) * 0.5][rng.usize(..4)];
            let at = stage.on_screen(target) + point(&mut rng).truncate() * RADIUS;
            let away = |point: DVec3| stage.on_screen(point).distance(at);
            let nearest = |points: &mut dyn Iterator<Item = DVec3>| {
                points
                    .filter(|&point| away(point) <= RADIUS && is_seen(point))
                    .min_by(|a, b| away(*a).total_cmp(&away(*b)))
            };
            let snap = snap_at(&stage, at, &clip);
            let label = format!("round {round} at {at}: {snap:?}");
            let corner = nearest(&mut edges.iter().map(|edge| edge[0])).map(|point| (SnapKind::Vertex, point));
            let middle = nearest(&mut edges.iter().map(|[from, to]| from.midpoint(*to)));
            if let Some((kind, point)) = corner.or(middle.map(|point| (SnapKind::Midpoint, point))) {
                let snap = snap.expect(&label);
                assert!(snap.kind == kind && snap.point.distance(point) < 1e-4, "{label}, not {kind:?} {point}");
                let is_cut = clip.iter().any(|plane| plane.height(point).abs() < 1e-9);
                assert!(kind != SnapKind::Vertex || snap.vertex.is_none() == is_cut, "{label}");
                counts[if is_cut { 3 } else { kind as usize }] += 1;
                continue;
            }
            let steps = |&[from, to]: &[DVec3; 2]| (0..400).map(move |step| from.lerp(to, f64::from(step) / 400.0));
            let on_edge = nearest(&mut edges.iter().flat_map(steps));
            match snap {
                Some(snap) => {
                    let is_on = |[from, to]: &[DVec3; 2]| (snap.point - *from).reject_from(*to - *from).length() < 1e-4;
                    assert!(snap.kind == SnapKind::Edge && edges.iter().any(is_on) && is_seen(snap.point), "{label}");
                    assert!(away(snap.point) < on_edge.map_or(RADIUS, away) + RADIUS / 4.0, "{label}");
                    counts[SnapKind::Edge as usize] += 1;
                }
                None => {
                    assert!(on_edge.is_none_or(|point| away(point) > RADIUS * 0.75), "{label}");
                    counts[4] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn a_side_that_is_partly_a_seam_is_a_border_for_the_rest() {
    let plate = |left: f64, top: f64| sheet(1, 1, &move |x, y| DVec3::new(left + x * 1.5, y * (top + 1.5) - 1.5, 0.0));
    let stage = from_above([plate(-1.5, 1.5), plate(0.0, -0.5)].concat());
    let found = |y: f64| {
        snap_at(&stage, stage.on_screen(DVec3::Y * y) + DVec2::X * 0.3, &[])
            .map(|snap| (snap.kind, (snap.point.y * 1e6).round() / 1e6))
    };
    assert_eq!(found(-1.0), None);
    assert_eq!(found(-0.55), Some((SnapKind::Vertex, -0.5)));
    assert_eq!(found(0.45), Some((SnapKind::Midpoint, 0.5)));
    assert_eq!(found(1.0), Some((SnapKind::Edge, 1.0)));
}

fn fan(rim: &[DVec3], hub: DVec3) -> Vec<Triangle> {
    (0..rim.len()).map(|at| [hub, rim[at], rim[(at + 1) % rim.len()]]).collect()
}

fn circle(segments: usize, radius: f64) -> Vec<DVec3> {
    (0..segments).map(|step| DVec2::from_angle(TAU * step as f64 / segments as f64).extend(0.0) * radius).collect()
}

#[test]
fn a_round_rim_has_no_midpoints_and_a_cone_has_a_tip() {
    let mut rng = Rng::with_seed(101);
    for (segments, kind) in [(48, SnapKind::Vertex), (4000, SnapKind::Edge)] {
        for (height, middle) in [(0.0, SnapKind::Centre), (2.0, SnapKind::Vertex)] {
            let stage = from_above(fan(&circle(segments, 1.5), DVec3::Z * height));
            let snap = snap_at(&stage, stage.on_screen(DVec3::ZERO) + 0.5, &[]).unwrap();
            assert!(snap.kind == middle && snap.point.distance(DVec3::Z * height) < 1e-6, "{snap:?}");
            for _ in 0..10 {
                let at = stage.on_screen(DVec2::from_angle(rng.f64() * TAU).extend(0.0) * 1.5);
                let snap = snap_at(&stage, at, &[]).unwrap();
                assert!(snap.kind == kind && (snap.point.length() - 1.5).abs() < 1e-6, "{snap:?}");
            }
        }
    }
}

#[test]
fn an_edge_between_fine_arcs_has_its_midpoint_and_a_corner_beats_a_nearer_bend() {
    for steps in [6, 200] {
        // A square whose two upper corners are rounded, one of them down to near the lower edge.
        let arc = |centre: DVec2, radius: f64, first: f64| {
            let turn = move |step: i32| (first + f64::from(step) / f64::from(steps)) * TAU / 4.0;
            (0..=steps).map(move |step| (centre + DVec2::from_angle(turn(step)) * radius).extend(0.0))
        };
        let mut rim = vec![DVec3::new(-1.5, 0.85, 0.0), DVec3::new(1.5, 0.85, 0.0)];
        rim.extend(arc(DVec2::new(1.4, 0.9), 0.1, 0.0).chain(arc(DVec2::new(-1.4, 0.9), 0.1, 1.0)));
        let stage = from_above(fan(&rim, DVec3::Y * 0.9));
        let snap = snap_at(&stage, stage.on_screen(DVec3::new(0.05, 1.0, 0.0)), &[]).unwrap();
        assert!(snap.kind == SnapKind::Midpoint && snap.point.distance(DVec3::Y) < 2e-3, "{snap:?}");
        let snap = snap_at(&stage, stage.on_screen(DVec3::new(1.49, 0.94, 0.0)), &[]).unwrap();
        assert!(snap.point.distance(rim[1]) < 1e-6, "{snap:?}");
    }
}

#[test]
fn a_plane_through_a_row_of_vertices_gives_one_straight_outline() {
    for offset in [0.5, 0.5 + 1e-9, 0.5 - 1e-9, 0.5 + 1e-15, 0.53] {
        let stage = from_above(sheet(24, 24, &|x, y| DVec3::new(x / 8.0 - 1.5, y / 8.0 - 1.5, 0.0)));
        let clip = [Plane { normal: DVec3::NEG_X, offset }];
        for (y, kind, expected) in
            [(1.45, SnapKind::Vertex, 1.5), (0.05, SnapKind::Midpoint, 0.0), (0.76, SnapKind::Edge, 0.76)]
        {
            let snap = snap_at(&stage, stage.on_screen(DVec3::new(0.47, y, 0.0)), &clip).unwrap();
            assert!(
                snap.kind == kind && snap.point.distance(DVec3::new(offset, expected, 0.0)) < 1e-6,
                "{offset} {snap:?}"
            );
        }
    }
}

#[test]
fn a_smooth_surface_has_nothing_and_a_snap_builds_nothing_for_a_hidden_mesh() {
    let mut rng = Rng::with_seed(102);
    let wall = sheet(1, 1, &|x, y| DVec3::new(x * 8.0 - 4.0, y * 8.0 - 4.0, 0.0));
    let hidden = blob(&mut rng, 100, 0.1, &|point| point * 0.05 - DVec3::Z);
    let ball = blob(&mut rng, 200, 0.0, &|point| point + DVec3::X * 1.5);
    let objects = [wall, hidden, ball].map(|triangles| (triangles, DAffine3::IDENTITY));
    let stage = Stage::new(&objects, view_from(DVec3::Z * 5.0, true));
    for x in [0.0, 1.0] {
        assert_eq!(snap_at(&stage, stage.on_screen(DVec3::X * x), &[]), None);
    }
    assert!(stage.scene.get(1).unwrap().1.step_toward_connectivity(&mut Budget::of(0)).unwrap().is_none());
}
