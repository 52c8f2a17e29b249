//! What a widget follows a scene by: its journal and its bounds.

use glam::{DAffine3, DVec3};
use raypick::geom::Bounds;
use raypick::scene::{Change, Scene, StagingScene};

use crate::meshes::{cube, scene_of, shape_of, sheet};

fn at(x: f64) -> Change {
    Change { transform: Some(DAffine3::from_translation(DVec3::X * x)), ..Change::default() }
}

#[test]
fn the_journal_names_what_changed_until_it_is_too_much() {
    let mut scene = scene_of(&cube());
    scene.instance(0, at(3.0)).unwrap();
    let start = scene.journal().count();
    scene.update(1, at(4.0), None).unwrap();
    // It is there already.
    scene.update(1, at(4.0), None).unwrap();
    scene.update(0, Change { name: Some("lid".into()), ..Change::default() }, None).unwrap();
    scene.update(0, Change { color: Some([1, 2, 3].into()), ..Change::default() }, None).unwrap();
    let since = |scene: &Scene, count| scene.journal().since(count).map(Vec::from_iter);
    assert_eq!([since(&scene, start), since(&scene, start + 1)], [Some(vec![1, 0]), Some(vec![0])]);
    (0..5000).for_each(|step| scene.update(step % 2, at(step.into()), None).unwrap());
    assert_eq!([since(&scene, start), since(&scene, scene.journal().count() - 2)], [None, Some(vec![0, 1])]);
}

#[test]
fn bounds_and_shapes_stay_right_through_loads_moves_and_removals() {
    let (mut scene, mut random, mut objects) = (Scene::default(), fastrand::Rng::with_seed(1), Vec::new());
    for step in 0..3000 {
        if step % 300 == 0 {
            let count = random.usize(100..300);
            let mut staging = StagingScene::new(count, count).unwrap();
            let columns = |shape: usize| shape % 7 + 1;
            (0..count).for_each(|shape| {
                staging.add_shape(shape_of(&sheet(columns(shape) as _, 1, &|x, y| DVec3::new(x, y, 0.0))))
            });
            (0..count).for_each(|shape| staging.add_object(shape, at(random.f64() * f64::from(step))));
            objects.extend(staging.join(&mut scene).unwrap().zip(0..).map(|(id, shape)| (id, columns(shape) * 2)));
            assert!(
                objects.iter().all(|&(id, triangles)| scene.get(id).unwrap().1.mesh().triangle_count() == triangles)
            );
        } else if !objects.is_empty() {
            let chosen = random.usize(..objects.len());
            match random.u8(..4) {
                0 => scene.update(objects[chosen].0, at((random.f64() - 0.5) * f64::from(step)), None).unwrap(),
                1 => scene
                    .update(objects[chosen].0, Change { visible: Some(random.bool()), ..Change::default() }, None)
                    .unwrap(),
                _ => scene.remove(objects.swap_remove(chosen).0).unwrap(),
            }
        }
        let mut bounds = Bounds::EMPTY;
        scene.drawn().for_each(|placed| bounds.merge(&placed.object.bounds));
        assert_eq!(scene.bounds(), bounds, "at step {step}");
    }
}
