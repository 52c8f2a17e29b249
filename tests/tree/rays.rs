use fastrand::Rng;
use glam::{DAffine3, DQuat};
use raypick::geom::{Ray, Span};
use raypick::query::{Filter, raycast};
use raypick::scene::{Change, Scene};

use crate::meshes::{Triangle, awkward, point, raycast_all, scattered, scene_of, shape_of};
use crate::reference::crossings;

/// Compares both queries with the reference, and returns how many crossings there were.
fn assert_agrees(
    scene: &Scene,
    world: &[Triangle],
    ray: &Ray,
    number_of: &dyn Fn(u32, u32) -> u32,
    name: &str,
) -> usize {
    let Some(expected) = crossings(world, ray) else { return 0 };
    let all = raycast_all(scene, ray, Span::AHEAD, &Filter::default()).unwrap();
    assert_eq!(raycast(scene, ray, Span::AHEAD, &Filter::default()), all.first().copied(), "{name}");
    assert_eq!(all.len(), expected.len(), "{name}: {ray:?}");
    for (hit, (_, distance)) in all.iter().zip(&expected) {
        let own = expected.iter().find(|crossing| crossing.0 == number_of(hit.object, hit.triangle)).expect(name);
        let tolerance = 1e-9 * (distance + ray.origin.length());
        assert!(
            (hit.distance - distance).abs() <= tolerance && (own.1 - distance).abs() <= tolerance,
            "{name}: {hit:?}"
        );
        let [a, b, c] = world[own.0 as usize];
        let weighted = a * hit.barycentric.x + b * hit.barycentric.y + c * hit.barycentric.z;
        let tolerance = tolerance + 1e-9 * a.length();
        assert!(
            hit.point.distance(ray.at(hit.distance)) <= tolerance && hit.point.distance(weighted) <= tolerance,
            "{name}"
        );
        assert_eq!(hit.front_facing, hit.normal.dot(ray.direction) < 0.0, "{name}");
    }
    all.len()
}

pub fn ray_at_the_middle(rng: &mut Rng, distance: f64) -> Ray {
    let (target, mut direction) = (point(rng), point(rng));
    // A third of the rays are parallel to a plane of the axes or to an axis, with either zero.
    for _ in 0..rng.usize(..6).saturating_sub(3) {
        direction[rng.usize(..3)] = if rng.bool() { 0.0 } else { -0.0 };
    }
    Ray::new(target - direction * distance, direction).unwrap()
}

#[test]
fn rays_find_what_brute_force_finds() {
    let mut rng = Rng::with_seed(10);
    for (name, triangles) in awkward(&mut rng) {
        let scene = scene_of(&triangles);
        let mut found = 0;
        for round in 0..600 {
            let ray = ray_at_the_middle(&mut rng, [0.0, 3.0, 1e4][round % 3]);
            found += assert_agrees(&scene, &triangles, &ray, &|_, triangle| triangle, name);
        }
        assert_eq!(found > 0, !["empty", "all NaN"].contains(&name), "{name}");
    }
}

#[test]
fn instances_mirrors_and_changes_between_rays() {
    const TRIANGLES: u32 = 20;
    let mut rng = Rng::with_seed(11);
    let local = scattered(&mut rng, TRIANGLES as usize, 0.4);
    let mut scene = Scene::default();
    let source = scene.add(shape_of(&local), Change { visible: Some(false), ..Change::default() }).unwrap();
    let mut placed: Vec<(u32, DAffine3)> = Vec::new();
    let mut found = 0;
    for round in 0..3000 {
        let turn = DQuat::from_scaled_axis(point(&mut rng) * 3.0);
        let transform = DAffine3::from_scale_rotation_translation(point(&mut rng) * 0.3, turn, point(&mut rng));
        let change = Change { transform: Some(transform), ..Change::default() };
        // The scene grows, and then shrinks until it has closed its gaps a few times.
        match (rng.usize(..4), (!placed.is_empty()).then(|| rng.usize(..placed.len()))) {
            (0, Some(place)) => {
                scene.update(placed[place].0, change, None).unwrap();
                placed[place].1 = transform;
            }
            (choice, Some(place)) if (choice == 1) == (round < 1500) => scene.remove(placed.remove(place).0).unwrap(),
            _ => placed.push((scene.instance(source, change).unwrap(), transform)),
        }
        let to_world = |&(_, transform): &(u32, DAffine3)| {
            local.iter().map(move |it| it.map(|corner| transform.transform_point3(corner)))
        };
        let world: Vec<Triangle> = placed.iter().flat_map(to_world).collect();
        let number_of =
            |object, triangle| placed.iter().position(|it| it.0 == object).unwrap() as u32 * TRIANGLES + triangle;
        scene.prepare(1);
        found += assert_agrees(&scene, &world, &ray_at_the_middle(&mut rng, 3.0), &number_of, "instances");
    }
    assert!(found > 1000);
}

#[test]
fn queries_between_changes_do_not_look_at_every_object() {
    let mut rng = Rng::with_seed(12);
    let mut scene = scene_of(&scattered(&mut rng, 1, 1.0));
    let (mut looks, mut built) = (0, 0);
    for count in 1..10_000 {
        let transform = Some(DAffine3::from_translation(point(&mut rng) * 100.0));
        scene.instance(0, Change { transform, ..Change::default() }).unwrap();
        scene.prepare(1);
        looks += scene.index().unindexed.len();
        built += if scene.index().unindexed.is_empty() { count } else { 0 };
    }
    assert!(looks + built < 10_000 * 150, "{looks} looks and {built} objects built");
}
