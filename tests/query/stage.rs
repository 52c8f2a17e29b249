//! Triangles in several objects before a camera, and what brute force says of them.

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::Ray;
use raypick::scene::{Change, Scene};
use raypick::view::{Camera, View};

use crate::meshes::{Triangle, point, scattered, shape_of};
use crate::reference::crossings;

pub const SIZE: f64 = 48.0;

pub struct Stage {
    pub scene: Scene,
    pub view: View,
    /// All triangles, and the object and the number of each.
    pub world: Vec<Triangle>,
    pub names: Vec<(u32, u32)>,
}

pub fn view_from(position: DVec3, orthographic: bool) -> View {
    let camera = Camera { position, orthographic, ..Camera::default() };
    camera.view(DVec2::splat(SIZE), [position.length() - 4.0, position.length() + 4.0]).unwrap()
}

impl Stage {
    pub fn new(objects: &[(Vec<Triangle>, DAffine3)], view: View) -> Self {
        let (mut scene, mut world, mut names) = (Scene::default(), Vec::new(), Vec::new());
        for (triangles, transform) in objects {
            let id =
                scene.add(shape_of(triangles), Change { transform: Some(*transform), ..Change::default() }).unwrap();
            world.extend(triangles.iter().map(|triangle| triangle.map(|corner| transform.transform_point3(corner))));
            names.extend((0..triangles.len() as u32).map(|triangle| (id, triangle)));
        }
        scene.prepare(usize::MAX);
        Self { scene, view, world, names }
    }

    /// Large and small triangles that hide each other, in turned and mirrored objects.
    pub fn random(rng: &mut Rng) -> Self {
        let objects: Vec<_> = [(8, 0.9), (60, 0.3), (200, 0.05), (30, 0.3)]
            .map(|(count, size)| {
                let mirror = DAffine3::from_scale(DVec3::new(if rng.bool() { 1.0 } else { -1.0 }, 1.0, 0.9));
                (
                    scattered(rng, count, size),
                    DAffine3::from_axis_angle(point(rng).normalize(), rng.f64() * 6.0) * mirror,
                )
            })
            .into();
        Self::new(&objects, view_from(point(rng).normalize() * 6.0, rng.bool()))
    }

    pub fn on_screen(&self, point: DVec3) -> DVec2 {
        self.view.project(point).truncate()
    }

    /// The index of the triangle that is seen at a point, and its distance.
    pub fn seen_at(&self, point: DVec2) -> Option<(usize, f64)> {
        let near = self.view.unproject(point.extend(0.0));
        let ray = Ray::new(near, self.view.unproject(point.extend(1.0)) - near).unwrap();
        crossings(&self.world, &ray)
            .expect("no sample lies on an edge")
            .first()
            .map(|&(index, distance)| (index as usize, distance))
    }

    /// Whether no triangle but one's own lies before a point of it.
    pub fn is_uncovered(&self, point: DVec3, own: usize) -> bool {
        let near = self.view.unproject(self.on_screen(point).extend(0.0));
        let others = [&self.world[..own], &self.world[own + 1..]].concat();
        let found = crossings(&others, &Ray::new(near, point - near).unwrap()).expect("no sample lies on an edge");
        found.first().is_none_or(|&(_, distance)| distance > near.distance(point))
    }
}
