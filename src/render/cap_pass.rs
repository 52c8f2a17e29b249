//! Fills the caps, and draws their outlines.

use glam::DVec4;

use super::caps::{COVER_VERTICES, Caps};
use super::gl::Gl;
use super::mesh_pass::MeshPass;
use super::mesh_program::{KEEPS_ALL, eye_planes};
use crate::picture::Picture;

/// The stencil's bits: a winding number, and whether a lower object's cap is there already.
const WINDING: u32 = 0x7f;
const TAKEN: u32 = 0x80;
/// In pixels. The caps of two planes overlap by this much, since a rasteriser moves each a little.
const OVERLAP: f64 = 0.125;

/// Fills the caps of these ascending ids, or of all, in the paint that is set.
///
/// A ray meets a cap where it enters what the planes keep. Nothing can be in front of that, so there is no depth test.
pub fn fill(pass: &MeshPass, caps: &Caps, only: Option<&[u32]>) {
    let (gl, picture, mut last_plane) = (pass.gl, pass.picture, None);
    let is_shown = |cover: usize| only.is_none_or(|ids| ids.binary_search(&caps.objects[cover]).is_ok());
    if !(0..caps.objects.len()).any(is_shown) {
        return;
    }
    let write = |is_on: bool| {
        gl.color_mask(is_on, is_on, is_on, is_on);
        gl.depth_mask(is_on && only.is_none());
    };
    gl.enable(Gl::STENCIL_TEST);
    gl.stencil_mask(WINDING | TAKEN);
    gl.clear(Gl::STENCIL_BUFFER_BIT);
    gl.depth_func(Gl::ALWAYS);
    pass.program.set_is_cap(gl, true);
    pass.program.set_hatching(gl, picture.density);
    let (eye, planes) = (picture.view.eye(), eye_planes(picture));
    for batch in &caps.batches {
        let plane = picture.clip[batch.plane];
        if plane.normal.extend(plane.offset).dot(eye) >= 0.0 {
            continue;
        }
        gl.stencil_mask(WINDING);
        if last_plane.replace(batch.plane).is_some_and(|last| last != batch.plane) {
            // Where other planes cut a cover off, its count has stayed.
            gl.clear(Gl::STENCIL_BUFFER_BIT);
        }
        write(false);
        gl.stencil_func(Gl::EQUAL, 0, TAKEN);
        for (face, step) in [(Gl::FRONT, Gl::INCR_WRAP), (Gl::BACK, Gl::DECR_WRAP)] {
            gl.stencil_op_separate(face, Gl::KEEP, Gl::KEEP, if batch.is_even_odd { Gl::INVERT } else { step });
        }
        pass.program.clip_by(gl, [KEEPS_ALL; 6]);
        pass.point_at_placed(&caps.fans, false);
        pass.draw_run(Gl::TRIANGLES, false, batch.fans.clone(), 1);

        gl.stencil_mask(WINDING | TAKEN);
        gl.stencil_func(Gl::NOTEQUAL, TAKEN as i32, WINDING);
        gl.stencil_op_separate(Gl::FRONT_AND_BACK, Gl::KEEP, Gl::KEEP, Gl::REPLACE);
        pass.program.clip_by(gl, borders_of(batch.plane, planes, picture));
        pass.point_at_placed(&caps.covers, false);
        // Caps that are not shown still take their samples.
        let mut first = batch.covers.start;
        for end in first + 1..=batch.covers.end {
            if end == batch.covers.end || is_shown(end) != is_shown(first) {
                write(is_shown(first));
                pass.draw_run(Gl::TRIANGLES, false, first * COVER_VERTICES..end * COVER_VERTICES, 1);
                first = end;
            }
        }
    }
    write(true);
    gl.disable(Gl::STENCIL_TEST);
    gl.depth_func(if only.is_none() { Gl::LESS } else { Gl::LEQUAL });
    pass.program.set_is_cap(gl, false);
    pass.program.set_hatching(gl, 0.0);
    pass.program.clip_by(gl, planes);
}

/// Where the other planes cut a plane that faces the eye, as planes through the eye, which can be moved by pixels.
fn borders_of(index: usize, mut planes: [DVec4; 6], picture: &Picture) -> [DVec4; 6] {
    let (camera, own) = (picture.camera, planes[index]);
    let (eye, depth) = if camera.orthographic { (DVec4::Z, DVec4::W) } else { (DVec4::W, DVec4::NEG_Z) };
    let zoom = picture.view.projection.y_axis.y * if camera.orthographic { camera.distance() } else { 1.0 };
    let pixel = 2.0 / zoom / picture.view.viewport.size().y;
    for other in planes.iter_mut().take(picture.clip.len()) {
        let border = own * other.dot(eye) - *other * own.dot(eye);
        *other = border + depth * (border.truncate().length() * pixel * OVERLAP);
    }
    planes[index] = KEEPS_ALL;
    planes
}

/// Keeps `draw` off the caps that were filled last. Depth alone would not: a triangle is clipped by the pixel, so some
/// of its samples reach through the cap.
pub fn behind(pass: &MeshPass, draw: &dyn Fn()) {
    let gl = pass.gl;
    if pass.model.caps.as_ref().is_some_and(|caps| !caps.objects.is_empty()) {
        gl.enable(Gl::STENCIL_TEST);
        gl.stencil_mask(0);
        gl.stencil_func(Gl::EQUAL, 0, TAKEN);
    }
    draw();
    gl.disable(Gl::STENCIL_TEST);
}

pub fn outline(pass: &MeshPass, caps: &Caps) {
    let (mut first, planes) = (0, eye_planes(pass.picture));
    pass.program.set_is_cap(pass.gl, true);
    for (plane, &end) in caps.line_ends.iter().enumerate() {
        let mut others = planes;
        others[plane] = KEEPS_ALL;
        pass.program.clip_by(pass.gl, others);
        pass.point_at_placed(&caps.lines, false);
        pass.draw_run(Gl::LINES, false, std::mem::replace(&mut first, end)..end, 1);
    }
    pass.program.set_is_cap(pass.gl, false);
    pass.program.clip_by(pass.gl, planes);
}
