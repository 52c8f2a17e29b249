use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::Segment;
use raypick::query::{Filter, Hit, PickRadii, pick};

use crate::meshes::cube;
use crate::stage::{SIZE, Stage, view_from};

fn pick_at(stage: &Stage, point: DVec2, radius: f64, snap: f64) -> Option<Hit> {
    pick(&stage.scene, &stage.view, point, PickRadii { radius, snap, ..PickRadii::default() }, Filter::NONE).unwrap()
}

#[test]
fn a_snap_takes_the_nearest_vertex_that_is_seen() {
    let (mut rng, mut found) = (Rng::with_seed(40), 0);
    for _ in 0..20 {
        let stage = Stage::random(&mut rng);
        for _ in 0..40 {
            let point = DVec2::new(rng.f64(), rng.f64()) * SIZE;
            let away = |corner: DVec3| stage.on_screen(corner).distance(point);
            let corners =
                stage.world.iter().enumerate().flat_map(|(own, triangle)| triangle.map(|corner| (corner, own)));
            let expected = corners
                .filter(|&(corner, own)| {
                    away(corner) <= 3.0 && stage.view.sees(corner).is_some() && stage.is_uncovered(corner, own)
                })
                .min_by(|a, b| away(a.0).total_cmp(&away(b.0)));
            let snap = pick_at(&stage, point, 0.0, 3.0).and_then(|hit| hit.snap).filter(|snap| snap.edge_end.is_none());
            assert_eq!(snap.map(|snap| snap.object), expected.map(|(_, own)| stage.names[own].0));
            if let Some((snap, (corner, _))) = snap.zip(expected) {
                assert!(snap.point.distance(corner) < 1e-9);
                found += 1;
            }
        }
    }
    assert!(found > 150, "{found}");
}

#[test]
fn an_edge_snaps_where_it_is_a_crease_and_not_across_a_flat_face() {
    let stage = Stage::new(&[(cube(), DAffine3::IDENTITY)], view_from(DVec3::new(2.0, 3.0, 5.0), false));
    let snap_near = |point: DVec3| pick_at(&stage, stage.on_screen(point) + 0.3, 0.0, 1.5).unwrap().snap;
    let crease = snap_near(DVec3::new(0.0, 1.0, 1.0)).unwrap();
    assert!(crease.edge_end.is_some() && crease.point.abs_diff_eq(DVec3::new(crease.point.x, 1.0, 1.0), 1e-12));
    assert_eq!(snap_near(DVec3::Z), None);
    // The far lower edge is behind the front face.
    assert_eq!(snap_near(DVec3::new(0.0, -1.0, -1.0)), None);
}

#[test]
fn a_miss_with_a_radius_takes_the_triangle_nearest_on_screen() {
    let (mut rng, mut found) = (Rng::with_seed(41), 0);
    for _ in 0..20 {
        let stage = Stage::random(&mut rng);
        for point in [0; 40].map(|_| DVec2::new(rng.f64(), rng.f64()) * (SIZE - 10.0) + 5.0) {
            if stage.seen_at(point).is_some() {
                continue;
            }
            let away = |index: usize| {
                let outline = stage.world[index].map(|corner| stage.on_screen(corner));
                Segment::around(&outline).map(|edge| edge.distance_squared(point).sqrt()).fold(f64::INFINITY, f64::min)
            };
            let least = (0..stage.world.len()).map(away).fold(f64::INFINITY, f64::min);
            let hit = pick_at(&stage, point, 4.0, 0.0);
            assert_eq!(hit.is_some(), least <= 4.0);
            if let Some(hit) = hit {
                let index = stage.names.iter().position(|&name| name == (hit.object, hit.triangle)).unwrap();
                assert!(away(index) < least + 0.01);
                found += 1;
            }
        }
    }
    assert!(found > 100, "{found}");
}
