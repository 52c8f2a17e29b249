//! The mesh shaders and their uniforms.

use std::cell::Cell;
use std::ops::RangeInclusive;

use glam::{DMat4, DVec4};
use web_sys::{WebGlTexture, WebGlUniformLocation};

use super::anchor::Anchor;
use super::gl::{self, Gl, Program};
use super::materials::{DISCARD, LABELS, MATERIAL, OWN_PLANES, TEXTURED, texels_of};
use super::textures::{Textures, maps_of};
use crate::error::Result;
use crate::material::Material;
use crate::mesh::{Mesh, Semantic};
use crate::picture::Picture;

/// By texture unit.
const SAMPLERS: [&str; 8] =
    ["records", "materials", "colorMap", "alphaMap", "emissiveMap", "nearer", "farther", "labels"];
pub const MATERIALS_UNIT: u32 = 1;
const FIRST_MAP_UNIT: u32 = 2;
const FIRST_SLAB_UNIT: u32 = 5;
pub const LABELS_UNIT: u32 = 7;

/// What is being drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Solids,
    Translucent,
    Paint,
    Lines,
}

/// The stages, the least alpha that counts as solid, and two values of `materials.rs`.
const MATERIAL_DEFINES: &str = "#define MATERIAL\n#define SOLIDS 0.0\n#define TRANSLUCENT 1.0\n#define LINES 3.0\n#define SOLID 0.995\n\
     #define UNLIT -1.0\n#define NO_MATERIAL -2.0\n";

/// A face that lies in a clip plane is kept, as it is in a query, in spite of the shader's f32.
const CLIP_SLACK: f64 = 2e-6;
pub const KEEPS_ALL: DVec4 = DVec4::W;

/// A `discard` turns off early depth testing, so clipping and alpha tests are variants of their own.
pub struct MeshProgram {
    pub program: Program,
    pub clipped: bool,
    /// As `MaterialTable::needs`.
    pub needs: u8,
    pub paint: Option<WebGlUniformLocation>,
    shading: Option<WebGlUniformLocation>,
    clip_planes: Option<WebGlUniformLocation>,
    stage: Option<WebGlUniformLocation>,
    given: Option<WebGlUniformLocation>,
    maps: Option<WebGlUniformLocation>,
    slab: Option<WebGlUniformLocation>,
    are_copies: Option<WebGlUniformLocation>,
    has_material: Cell<bool>,
}

impl MeshProgram {
    pub fn new(gl: &Gl, clipped: bool, needs: u8) -> Result<Self> {
        let (vertex, fragment) = (include_str!("../../shaders/mesh.vert"), include_str!("../../shaders/mesh.frag"));
        let mut defines = String::from(if clipped { "#define CLIPPED\n" } else { "" });
        defines.push_str(if needs & MATERIAL != 0 { MATERIAL_DEFINES } else { "" });
        defines.push_str(if needs & DISCARD != 0 { "#define DISCARD\n" } else { "" });
        defines.push_str(if needs & OWN_PLANES != 0 { "#define OWN_PLANES\n" } else { "" });
        defines.push_str(if needs & LABELS != 0 { "#define LABELS\n" } else { "" });
        defines.push_str(if needs & TEXTURED != 0 { "#define TEXTURED" } else { "" });
        let program = Program::new(gl, &defines, vertex, fragment)?;
        if needs != 0 {
            program.activate();
            (0..).zip(SAMPLERS).for_each(|(unit, name)| gl.uniform1i(program.uniform(name).as_ref(), unit));
        }
        Ok(Self {
            paint: program.uniform("paint"),
            shading: program.uniform("shading"),
            clip_planes: program.uniform("clipPlanes"),
            stage: program.uniform("stage"),
            given: program.uniform("given"),
            maps: program.uniform("maps"),
            slab: program.uniform("slab"),
            are_copies: program.uniform("areCopies"),
            has_material: Cell::new(false),
            program,
            clipped,
            needs,
        })
    }

    pub fn begin(&self, gl: &Gl, stage: Stage) {
        // Paint is shaded less than the model, so that its colour stays recognisable.
        let shading = [1.0, 1.0, 0.5, 0.0][stage as usize];
        self.program.activate();
        gl.uniform1f(self.shading.as_ref(), shading);
        gl.uniform1f(self.stage.as_ref(), (stage as u8).into());
    }

    /// The nearer and the farther depths between which translucent surfaces are drawn.
    pub fn set_slab(&self, gl: &Gl, depths: [Option<&WebGlTexture>; 2]) {
        (FIRST_SLAB_UNIT..).zip(depths).for_each(|(unit, depth)| gl::bind_texture_at(gl, unit, depth));
        gl.uniform2f(self.slab.as_ref(), depths[0].is_some().into(), depths[1].is_some().into());
    }

    /// For the triangles whose materials have these numbers. Without those, only its images count, and the objects'
    /// records say the rest. None where its images are not on the GPU yet.
    pub fn set_material(
        &self,
        gl: &Gl,
        material: Option<&Material>,
        numbers: Option<RangeInclusive<u32>>,
        mesh: &Mesh,
        textures: &Textures,
    ) -> Option<()> {
        let mut maps = [[[0.0; 4]; 3]; 3];
        for (place, map) in material.map(maps_of).unwrap_or_default().into_iter().enumerate() {
            let Some(map @ (texture, _)) = map else { continue };
            let is_second = texture.second_uv && mesh.attribute(Semantic::SecondUv).is_some();
            if is_second || mesh.attribute(Semantic::Uv).is_some() {
                textures.bind(gl, FIRST_MAP_UNIT + place as u32, place, map)?;
                let row = |[u, v, _]: [f32; 3]| if is_second { [0.0, 0.0, u, v] } else { [u, v, 0.0, 0.0] };
                let [across, down] = texture.transform;
                maps[place] = [row(across), row(down), [across[2], down[2], 1.0, 0.0]];
            }
        }
        let [color, emissive, alpha_test] = texels_of(material);
        let range = numbers.map_or([0.0; 4], |numbers| [*numbers.start() as f32, *numbers.end() as f32, 1.0, 0.0]);
        self.give(gl, &[color, emissive, alpha_test, range], &maps);
        self.has_material.set(true);
        Some(())
    }

    /// For all of a mesh, whose materials have these records and no images.
    pub fn set_list(&self, gl: &Gl, records: RangeInclusive<usize>) {
        let range = [*records.start() as f32, *records.end() as f32, 0.0, 1.0];
        self.give(gl, &[[0.0; 4], [0.0; 4], [0.0; 4], range], &Default::default());
        self.has_material.set(true);
    }

    /// Whether the vertices have other numbers than in their mesh, so that their labels cannot be looked up.
    pub fn set_are_copies(&self, gl: &Gl, are_copies: bool) {
        self.are_copies.as_ref().inspect(|&place| gl.uniform1f(Some(place), are_copies.into()));
    }

    /// Back to the objects' own materials.
    pub fn unset_material(&self, gl: &Gl) {
        if self.has_material.take() {
            self.give(gl, &Default::default(), &Default::default());
        }
    }

    fn give(&self, gl: &Gl, given: &[[f32; 4]; 4], maps: &[[[f32; 4]; 3]; 3]) {
        gl.uniform4fv_with_f32_array(self.given.as_ref(), given.as_flattened());
        gl.uniform4fv_with_f32_array(self.maps.as_ref(), maps.as_flattened().as_flattened());
    }

    pub fn set_camera(&self, gl: &Gl, picture: &Picture, anchor: &Anchor) {
        self.program.activate();
        self.program.set_matrix("projection", &eye_projection(picture));
        self.program.set_matrix("eyeFromAnchor", &anchor.to_eye(picture).into());
        gl.uniform1f(self.program.uniform("onlyLabels").as_ref(), picture.host_viewport.is_some().into());
        self.clip_by(gl, eye_planes(picture));
    }

    pub fn set_is_cap(&self, gl: &Gl, is_cap: bool) {
        gl.uniform1f(self.program.uniform("isCap").as_ref(), is_cap.into());
    }

    /// With the pixels to a CSS pixel, or 0 for none.
    pub fn set_hatching(&self, gl: &Gl, density: f64) {
        gl.uniform1f(self.program.uniform("hatching").as_ref(), density as f32);
    }

    pub fn clip_by(&self, gl: &Gl, planes: [DVec4; 6]) {
        let planes = planes.map(|plane| plane.as_vec4());
        gl.uniform4fv_with_f32_array(self.clip_planes.as_ref(), bytemuck::cast_slice(&planes));
    }
}

/// From the shaders' eye space, which counts in camera distances.
pub fn eye_projection(picture: &Picture) -> DMat4 {
    let (projection, distance) = (picture.view.projection, picture.camera.distance());
    let scaled = DMat4 { w_axis: projection.w_axis / distance, ..projection };
    if picture.camera.orthographic { scaled * distance } else { scaled }
}

/// The clip planes as the shader takes them.
pub fn eye_planes(picture: &Picture) -> [DVec4; 6] {
    let (camera, distance, mut planes) = (picture.camera, picture.camera.distance(), [KEEPS_ALL; 6]);
    for (eye, world) in planes.iter_mut().zip(picture.clip) {
        let size = world.normal.length();
        let normal = Anchor::at(picture).linear() * world.normal * (distance / size);
        *eye = normal.extend(world.height(camera.position) / size / distance + CLIP_SLACK);
    }
    planes
}
