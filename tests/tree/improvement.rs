//! Rays pay for a better tree, which changes no answer.

use fastrand::Rng;
use glam::DAffine3;
use raypick::geom::{Ray, Span};
use raypick::query::{Filter, Hit, raycast};
use raypick::scene::{Change, Scene, Shape};

use crate::meshes::{awkward, blob, coordinates, point, raycast_all, scattered, scene_of};
use crate::rays::ray_at_the_middle;
use crate::sound_tree::validate;

fn rays(rng: &mut Rng, count: usize) -> Vec<Ray> {
    (0..count).map(|round| ray_at_the_middle(rng, [0.0, 3.0, 1e4][round % 3])).collect()
}

/// Asks as the bindings do, so that each ray pays its share.
fn answers(scene: &mut Scene, rays: &[Ray]) -> Vec<(Option<Hit>, Vec<Hit>)> {
    let answer = |ray| {
        scene.prepare_rays(1);
        (raycast(scene, ray, Span::AHEAD, Filter::NONE), raycast_all(scene, ray, Span::AHEAD, Filter::NONE).unwrap())
    };
    rays.iter().map(answer).collect()
}

fn shape(scene: &Scene) -> &Shape {
    scene.get(0).unwrap().1
}

fn improve(scene: &mut Scene) {
    (0..20_000).for_each(|_| shape(scene).note_ray());
    (0..1000).for_each(|_| scene.prepare_rays(400));
}

#[test]
fn an_improved_tree_is_sound_and_gives_the_same_answers() {
    let mut rng = Rng::with_seed(60);
    let mut inputs = awkward(&mut rng);
    inputs.extend((2..40).map(|count| ("scattered", scattered(&mut rng, count, 0.3))));
    for (name, triangles) in inputs {
        let (mut scene, rays) = (scene_of(&triangles), rays(&mut rng, 100));
        let before = answers(&mut scene, &rays);
        improve(&mut scene);
        assert_eq!(validate(shape(&scene).tree(), shape(&scene).mesh()), Ok(()), "{name}");
        assert!(answers(&mut scene, &rays) == before, "{name}");

        let moved: Vec<_> = triangles.iter().map(|triangle| triangle.map(|corner| corner * 0.5)).collect();
        scene.update(0, Change::default(), Some(coordinates(&moved))).unwrap();
        assert_eq!(validate(shape(&scene).tree(), shape(&scene).mesh()), Ok(()), "{name}");
        assert!(answers(&mut scene, &rays) == answers(&mut scene_of(&moved), &rays), "{name}");
    }
}

#[test]
fn an_improved_tree_takes_at_most_24_bytes_a_triangle() {
    let mut rng = Rng::with_seed(61);
    for triangles in [blob(&mut rng, 200, 0.0, &|point| point), scattered(&mut rng, 50_000, 0.01)] {
        let mut scene = scene_of(&triangles);
        let quick = shape(&scene).tree().order().to_vec();
        improve(&mut scene);
        assert!(shape(&scene).tree().order() != quick);
        let bytes = shape(&scene).tree().bytes() + size_of_val(shape(&scene).packed());
        assert!(bytes <= 24 * triangles.len(), "{bytes} bytes for {} triangles", triangles.len());
    }
}

#[test]
fn vertices_that_move_in_the_midst_of_an_improvement_leave_a_sound_tree() {
    let mut rng = Rng::with_seed(62);
    let mut scene = scene_of(&scattered(&mut rng, 30_000, 0.01));
    let quick = shape(&scene).tree().order().to_vec();
    (0..20_000).for_each(|_| shape(&scene).note_ray());
    scene.prepare_rays(400);
    assert!(shape(&scene).tree().order() == quick, "one step does only a part");
    scene.update(0, Change::default(), Some(coordinates(&scattered(&mut rng, 30_000, 0.01)))).unwrap();
    improve(&mut scene);
    assert_eq!(validate(shape(&scene).tree(), shape(&scene).mesh()), Ok(()));
}

#[test]
fn the_tree_over_objects_improves_and_follows_changes() {
    let mut rng = Rng::with_seed(63);
    let (triangles, rays) = (scattered(&mut rng, 10, 0.5), rays(&mut rng, 300));
    let placed = |rng: &mut Rng| {
        let transform = DAffine3::from_translation(point(rng)) * DAffine3::from_scale(glam::DVec3::splat(0.1));
        Change { transform: Some(transform), ..Change::default() }
    };
    let [mut used, mut fresh] = [0; 2].map(|_| {
        let (mut scene, mut rng) = (scene_of(&triangles), Rng::with_seed(64));
        (0..2000).for_each(|_| _ = scene.instance(0, placed(&mut rng)).unwrap());
        scene
    });
    used.prepare(usize::MAX);
    let (quick, before) = (used.index().tree.order().to_vec(), answers(&mut used, &rays));
    (0..8).for_each(|_| assert!(answers(&mut used, &rays) == before));
    assert!(used.index().tree.order() != quick);
    for scene in [&mut used, &mut fresh] {
        scene.update(7, placed(&mut Rng::with_seed(65)), None).unwrap();
        (100..200).for_each(|id| scene.remove(id).unwrap());
    }
    assert!(answers(&mut used, &rays) == answers(&mut fresh, &rays));
}
