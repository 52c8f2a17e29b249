//! The geometry that queries take short cuts through: walls, layers, slivers and dense parts.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::{Rect, Region};
use raypick::query::{Filter, PickRadii, SelectOptions, pick, select};

use crate::meshes::{Triangle, blob, members, point, scattered, sheet};
use crate::select::assert_visible_is_what_rays_see;
use crate::stage::{SIZE, Stage, view_from};

fn wall(half_width: f64, z: f64) -> Vec<Triangle> {
    sheet(1, 1, &|u, v| DVec3::new((2.0 * u - 1.0) * half_width, (2.0 * v - 1.0) * half_width * 0.875, z))
}

fn stage(rng: &mut Rng, objects: &[Vec<Triangle>]) -> Stage {
    let objects: Vec<_> = objects.iter().map(|triangles| (triangles.clone(), DAffine3::IDENTITY)).collect();
    Stage::new(&objects, view_from(DVec3::Z * 6.0 + point(rng), rng.bool()))
}

fn everywhere() -> Region {
    Region::rectangle(Rect::spanning(DVec2::ZERO, DVec2::splat(SIZE)))
}

fn visible(stage: &Stage, region: &Region, contained: bool) -> Vec<(u32, u32)> {
    let options = SelectOptions { through: false, contained, whole: None };
    members(&select(&stage.scene, &stage.view, region, options, Filter::NONE).unwrap())
}

#[test]
fn walls_layers_slivers_and_closed_parts_show_what_rays_see() {
    let mut rng = Rng::with_seed(70);
    for round in 0..8 {
        let mut ball = blob(&mut rng, 20, 0.1, &|point| point * 0.5 + DVec3::new(0.5, 0.0, -1.0 + 0.25 * round as f64));
        ball.retain(|[a, b, c]| a != b && b != c && c != a);
        let slivers = scattered(&mut rng, 150, 1.5).into_iter().map(|[a, b, _]| [a, b, b + 1.0 / 64.0]);
        let slivers = slivers.map(|triangle| triangle.map(|corner| corner.as_vec3().as_dvec3())).collect();
        let mut objects = vec![ball, slivers, scattered(&mut rng, 200, 0.05)];
        objects.extend((0..12).map(|layer| wall([1.0, 8.0][round % 2] + 0.125 * layer as f64, -0.0625 * layer as f64)));
        rng.shuffle(&mut objects);
        assert!(assert_visible_is_what_rays_see(&stage(&mut rng, &objects), &everywhere(), &|_| true) > 50);
    }
}

#[test]
fn coincident_layers_are_all_seen_and_hide_what_is_behind() {
    let mut rng = Rng::with_seed(71);
    for layers in [2, 20] {
        let mut objects = vec![wall(1.5, 0.0); layers];
        objects.push(blob(&mut rng, 20, 0.0, &|point| point * 0.3 - DVec3::Z * 0.5));
        let expected: Vec<_> = (0..layers as u32).flat_map(|layer| [(layer, 0), (layer, 1)]).collect();
        let stage = stage(&mut rng, &objects);
        assert_eq!(visible(&stage, &everywhere(), false), expected);
        // Away from the centroids only pixels count, and there the lowest object wins the tie.
        let corner = stage.on_screen(DVec3::new(1.2, 0.0, 0.0));
        let seen = visible(&stage, &Region::brush(&[corner], 1.5).unwrap(), false);
        assert!(!seen.is_empty() && seen.iter().all(|&(object, _)| object == 0), "{seen:?}");
    }
}

#[test]
fn a_snap_passes_over_what_a_wall_hides_and_takes_what_pokes_through() {
    let mut rng = Rng::with_seed(72);
    for (z, pokes) in [(-0.5, false), (-0.2501, false), (-0.24, true)] {
        let ball = blob(&mut rng, 40, 0.0, &|point| point * 0.25 + DVec3::Z * z);
        let stage = stage(&mut rng, &[wall(8.0, 0.0), ball]);
        let (at, radii) = (stage.on_screen(DVec3::ZERO) + 2.0, PickRadii { snap: 6.0, ..PickRadii::default() });
        let hit = pick(&stage.scene, &stage.view, at, radii, Filter::NONE).unwrap().unwrap();
        assert_eq!(hit.object, 0);
        assert_eq!(hit.snap.map(|snap| (snap.object, snap.point.z >= 0.0)), pokes.then_some((1, true)));
    }
}

#[test]
fn a_snap_among_overlapping_parts_takes_the_nearest_vertex_that_is_seen() {
    let (mut rng, mut found) = (Rng::with_seed(74), 0);
    let balls = (0..60).map(|_| {
        let shift = point(&mut rng) * 0.4;
        blob(&mut rng, 6, 0.1, &|point| point * 1.5 + shift)
    });
    let balls: Vec<_> = balls.collect();
    let stage = stage(&mut rng, &balls);
    for _ in 0..24 {
        let (at, radii) = (stage.on_screen(point(&mut rng) * 0.7), PickRadii { snap: 2.0, ..PickRadii::default() });
        let away = |point: DVec3| stage.on_screen(point).distance(at);
        // Just beside the vertex, since a ray through it would be on an edge.
        let is_seen = |&vertex: &DVec3| {
            let beside = stage.on_screen(vertex) + DVec2::new(3e-4, 1e-4);
            let distance = stage.view.unproject(beside.extend(0.0)).distance(vertex);
            stage.seen_at(beside).is_none_or(|(_, nearest)| nearest > distance - 1e-3)
        };
        let near = stage.world.iter().flatten().copied().filter(|&vertex| away(vertex) <= radii.snap);
        let Some(expected) = near.filter(is_seen).min_by(|&a, &b| away(a).total_cmp(&away(b))) else { continue };
        let snap = pick(&stage.scene, &stage.view, at, radii, Filter::NONE).unwrap().unwrap().snap.unwrap();
        assert!(snap.point.distance(expected) < 1e-6, "{snap:?} for {expected}");
        found += 1;
    }
    assert!(found > 5, "{found}");
}

#[test]
fn slivers_and_gaps_too_fine_for_f32_show_what_rays_see() {
    let mut rng = Rng::with_seed(75);
    let stored = |point: DVec3| point.as_vec3().as_dvec3();
    let rim = |step: u32| stored(DVec2::from_angle(f64::from(step % 20_000) * TAU / 20_000.0).extend(0.0) * 2.0);
    let fan = stage(&mut rng, &[(0..20_000).map(|step| [DVec3::ZERO, rim(step), rim(step + 1)]).collect()]);
    let hub = fan.on_screen(DVec3::ZERO);
    let dab = Region::brush(&[hub], 5.0).unwrap();
    assert!(assert_visible_is_what_rays_see(&fan, &dab, &|point| point.distance(hub) <= 5.0) > 50);

    // Two sheets that cross at a very small angle, by pixels alone: a centroid counts as seen from this near.
    let layer = |tilt: f64| sheet(3, 3, &|u, v| stored(DVec3::new(9.0 * u - 4.5, 9.0 * v - 4.5, tilt * (u - 0.5))));
    let sheets = stage(&mut rng, &[layer(4e-4), layer(-4e-4)]);
    for column in 8..40 {
        let centre = DVec2::new(column.into(), 20.0) + 0.5;
        let seen = visible(&sheets, &Region::brush(&[centre], 0.001).unwrap(), false);
        assert_eq!(seen, [sheets.names[sheets.seen_at(centre).unwrap().0]]);
    }
}

#[test]
fn rows_of_a_brush_that_just_touch_contain_what_they_cover() {
    let stage = stage(&mut Rng::with_seed(73), &[wall(1.0, 0.0)]);
    for (radius, expected) in [(3.0, 2), (2.9, 0)] {
        let ends = (0..18).map(|end| DVec2::new(if (end + 1) & 2 == 0 { 0.0 } else { SIZE }, f64::from(end / 2 * 6)));
        assert_eq!(visible(&stage, &Region::brush(&ends.collect::<Vec<_>>(), radius).unwrap(), true).len(), expected);
    }
}
