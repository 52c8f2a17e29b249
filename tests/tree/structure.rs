use fastrand::Rng;
use glam::DVec3;
use raypick::bvh::{Flow, Items, Tree};
use raypick::geom::Overlap;
use raypick::scene::Shape;

use crate::meshes::{awkward, blob, coordinates, point, scattered, shape_of};
use crate::sound_tree::validate;

fn assert_valid(shape: &Shape, name: &str) {
    assert_eq!(validate(shape.tree(), shape.mesh()), Ok(()), "{name}");
}

/// How many triangles lie in the leaves whose boxes hold a point.
fn triangles_at(tree: &Tree, point: DVec3) -> usize {
    let mut count = 0;
    let holds = |min: DVec3, max: DVec3| min.cmple(point).all() && max.cmpge(point).all();
    let mut classify = |bounds: &raypick::geom::Bounds| {
        if holds(bounds.min, bounds.max) { Overlap::Partial } else { Overlap::Outside }
    };
    _ = tree
        .walk(&mut classify, &mut |leaf, _| {
            count += leaf.len();
            Ok(Flow::Continue(()))
        })
        .unwrap();
    count
}

#[test]
fn trees_are_sound_when_built_and_when_refitted() {
    let mut rng = Rng::with_seed(1);
    let mut inputs = awkward(&mut rng);
    inputs.extend((2..70).chain([140_000]).map(|count| ("scattered", scattered(&mut rng, count, 0.01))));
    for (name, triangles) in inputs {
        let mut shape = shape_of(&triangles);
        assert_valid(&shape, name);
        shape.move_vertices(coordinates(&scattered(&mut rng, triangles.len(), 0.1))).unwrap();
        assert_valid(&shape, name);
        shape.move_vertices(coordinates(&triangles)).unwrap();
        assert_valid(&shape, name);
    }
}

#[test]
fn the_check_notices_a_tree_that_does_not_fit() {
    let mut rng = Rng::with_seed(2);
    let [first, second] = [0; 2].map(|_| shape_of(&scattered(&mut rng, 100, 0.1)));
    assert!(validate(first.tree(), second.mesh()).is_err());
    let mut order = first.tree().order().to_vec();
    order[0] = order[1];
    assert!(
        validate(&Tree::from_parts(first.tree().nodes().to_vec(), order, first.tree().bounds()), first.mesh()).is_err()
    );
}

#[test]
fn a_tree_takes_at_most_20_bytes_a_triangle() {
    let mut rng = Rng::with_seed(3);
    for triangles in [blob(&mut rng, 200, 0.0, &|point| point), scattered(&mut rng, 50_000, 0.01)] {
        let shape = shape_of(&triangles);
        let bytes = size_of_val(shape.tree().nodes()) + size_of_val(shape.tree().order());
        assert!(bytes <= 20 * triangles.len(), "{bytes} bytes for {} triangles", triangles.len());
    }
}

#[test]
fn a_stray_triangle_leaves_the_rest_of_the_tree_as_good() {
    let mut rng = Rng::with_seed(4);
    let mut triangles = blob(&mut rng, 100, 0.0, &|point| point);
    let probes: Vec<DVec3> = (0..500).map(|_| triangles[rng.usize(..triangles.len())][0]).collect();
    let cost = |shape: &Shape| probes.iter().map(|&probe| triangles_at(shape.tree(), probe)).sum::<usize>();
    let without = cost(&shape_of(&triangles));
    triangles.push([DVec3::X, DVec3::Y, DVec3::Z].map(|corner| corner + 2e6));
    assert!(cost(&shape_of(&triangles)) < without * 5 / 4);
}

#[test]
fn a_refit_keeps_a_bent_tree_and_gives_up_a_shuffled_one() {
    let mut rng = Rng::with_seed(5);
    for stray in [None, Some([DVec3::X, DVec3::Y, DVec3::Z].map(|corner| corner + 2e6))] {
        let mut triangles = blob(&mut rng, 100, 0.0, &|point| point);
        let dense = triangles.len();
        triangles.extend(stray);
        let refits = |moved: &[[DVec3; 3]]| {
            Tree::build(shape_of(&triangles).mesh()).unwrap().refit(shape_of(moved).mesh() as &dyn Items)
        };

        let bend = |corner: DVec3| corner * 3.0 + DVec3::Z * (corner.x * 2.0).sin();
        assert!(refits(&triangles.iter().map(|triangle| triangle.map(bend)).collect::<Vec<_>>()));
        let mut shuffled = triangles.clone();
        rng.shuffle(&mut shuffled[..dense]);
        assert!(!refits(&shuffled));
        let exploded = triangles
            .iter()
            .map(|triangle| triangle.map(|corner| corner + point(&mut Rng::with_seed(triangle[0].x.to_bits()))));
        assert!(!refits(&exploded.collect::<Vec<_>>()));
    }
}
