//! The context, and GL objects that delete themselves.
//!
//! A lost context creates nothing and ignores every call, so a missing object is passed on as null and needs no error.

use std::ops::Range;

use glam::DMat4;
use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, WebGlBuffer, WebGlProgram, WebGlTexture, WebGlUniformLocation};

use crate::error::{Code, Error, Result};

pub type Gl = web_sys::WebGl2RenderingContext;

#[wasm_bindgen]
extern "C" {
    /// `WEBGL_multi_draw`.
    pub type MultiDraw;

    #[wasm_bindgen(method, js_name = multiDrawElementsWEBGL)]
    fn draw(
        this: &MultiDraw,
        mode: u32,
        counts: &[i32],
        first_count: u32,
        kind: u32,
        offsets: &[i32],
        first_offset: u32,
        draws: usize,
    );

    /// The context, for a call that web-sys has no form of that takes floats or words.
    type Texels;

    #[wasm_bindgen(method, js_name = texSubImage2D)]
    fn write_words(
        this: &Texels,
        target: u32,
        level: u32,
        x: usize,
        y: usize,
        width: usize,
        height: usize,
        format: u32,
        kind: u32,
        texels: &[u32],
    );

    #[wasm_bindgen(method, js_name = texSubImage2D)]
    fn write(
        this: &Texels,
        target: u32,
        level: u32,
        x: usize,
        y: usize,
        width: usize,
        height: usize,
        format: u32,
        kind: u32,
        texels: &[f32],
    );
}

impl MultiDraw {
    pub fn of(gl: &Gl) -> Option<Self> {
        gl.get_extension("WEBGL_multi_draw").ok().flatten().map(JsCast::unchecked_into)
    }

    /// The offsets are in bytes.
    pub fn draw_elements(&self, mode: u32, counts: &[i32], offsets: &[i32]) {
        self.draw(mode, counts, 0, Gl::UNSIGNED_INT, offsets, 0, counts.len());
    }
}

/// Into the bound texture.
pub fn write_texels(gl: &Gl, [x, y]: [usize; 2], [width, height]: [usize; 2], texels: &[f32]) {
    gl.unchecked_ref::<Texels>().write(Gl::TEXTURE_2D, 0, x, y, width, height, Gl::RGBA, Gl::FLOAT, texels);
}

/// As `write_texels`, for a texture of whole numbers.
pub fn write_words(gl: &Gl, [x, y]: [usize; 2], [width, height]: [usize; 2], words: &[u32]) {
    let (format, kind) = (Gl::RGBA_INTEGER, Gl::UNSIGNED_INT);
    gl.unchecked_ref::<Texels>().write_words(Gl::TEXTURE_2D, 0, x, y, width, height, format, kind, words);
}

/// Returns the canvas's context if it already has one.
pub fn create_context(canvas: &HtmlCanvasElement) -> Result<Gl> {
    let attributes = Object::new();
    // The layers bring their own depth and samples. A kept buffer lets a page read the picture at any time.
    for (name, value) in [("antialias", false), ("depth", false), ("preserveDrawingBuffer", true)] {
        Reflect::set(&attributes, &name.into(), &value.into()).ok();
    }
    let context = canvas.get_context_with_context_options("webgl2", &attributes).ok().flatten();
    context.map(JsCast::unchecked_into).ok_or_else(|| {
        Error::new(
            Code::NoWebgl2,
            "the canvas gave no WebGL2 context: use a canvas that has no 2D or other context yet, in a browser with \
             WebGL2 turned on. A Scene answers queries without one",
        )
    })
}

/// Whether a renderer has left its marks on the canvas or the context. three.js and Babylon.js name themselves.
pub fn is_in_use(canvas: &HtmlCanvasElement, gl: &Gl) -> bool {
    let is_bound = |binding| gl.get_parameter(binding).is_ok_and(|bound| bound.is_object());
    canvas.has_attribute("data-engine")
        || [Gl::CURRENT_PROGRAM, Gl::ARRAY_BUFFER_BINDING, Gl::TEXTURE_BINDING_2D].into_iter().any(is_bound)
}

pub fn failure(cause: &str) -> Error {
    Error::new(Code::GpuFailed, format!("the GPU cannot draw this: {cause}. Picking goes on working"))
}

/// Fails where a call since the last check has. It waits for the GPU, so it follows only allocations.
pub fn check_allocations(gl: &Gl, what: &str) -> Result<()> {
    // There is a flag for each kind of error.
    let errors = (0..8).take_while(|_| gl.get_error() != Gl::NO_ERROR).count();
    if errors == 0 { Ok(()) } else { Err(failure(&format!("it has no memory for {what}"))) }
}

/// None while the context is lost.
pub fn limit(gl: &Gl, name: u32) -> Option<f64> {
    gl.get_parameter(name).ok()?.as_f64()
}

/// The most pixels that a layer can be wide or high. The viewport's limit is never below the renderbuffer's.
pub fn largest_side(gl: &Gl) -> Option<f64> {
    Some(limit(gl, Gl::MAX_TEXTURE_SIZE)?.min(limit(gl, Gl::MAX_RENDERBUFFER_SIZE)?))
}

pub struct Owned<T> {
    gl: Gl,
    raw: Option<T>,
    delete: fn(&Gl, Option<&T>),
}

impl<T> Owned<T> {
    #[inline(never)]
    pub fn new(gl: &Gl, create: fn(&Gl) -> Option<T>, delete: fn(&Gl, Option<&T>)) -> Self {
        Self { gl: gl.clone(), raw: create(gl), delete }
    }

    pub fn raw(&self) -> Option<&T> {
        self.raw.as_ref()
    }
}

impl<T> Drop for Owned<T> {
    #[inline(never)]
    fn drop(&mut self) {
        (self.delete)(&self.gl, self.raw());
    }
}

pub struct Buffer {
    buffer: Owned<WebGlBuffer>,
    target: u32,
}

impl Buffer {
    pub fn new(gl: &Gl, target: u32) -> Self {
        Self { buffer: Owned::new(gl, Gl::create_buffer, Gl::delete_buffer), target }
    }

    pub fn bind(&self) -> &Gl {
        self.buffer.gl.bind_buffer(self.target, self.buffer.raw());
        &self.buffer.gl
    }

    pub fn allocate(&self, bytes: usize) {
        self.bind().buffer_data_with_f64(self.target, bytes as f64, Gl::STATIC_DRAW);
    }

    pub fn write(&self, offset: usize, bytes: &[u8]) {
        self.bind().buffer_sub_data_with_f64_and_u8_array(self.target, offset as f64, bytes);
    }

    /// An empty one of its kind. WebGL copies indices only from a buffer of indices.
    pub fn another(&self, gl: &Gl) -> Self {
        Self::new(gl, self.target)
    }

    /// Deals out the bytes of `source`, from its start, to these places.
    pub fn copy_from(&self, source: &Self, places: &mut dyn Iterator<Item = Range<usize>>) {
        let (gl, mut from) = (self.bind(), 0.0);
        gl.bind_buffer(Gl::COPY_READ_BUFFER, source.buffer.raw());
        for place in places {
            let (to, bytes) = (place.start as f64, place.len() as f64);
            gl.copy_buffer_sub_data_with_f64_and_f64_and_f64(Gl::COPY_READ_BUFFER, self.target, from, to, bytes);
            from += bytes;
        }
    }

    pub fn replace(&self, floats: &[f32]) {
        self.bind().buffer_data_with_u8_array(self.target, bytemuck::cast_slice(floats), Gl::DYNAMIC_DRAW);
    }
}

/// Three attributes from here on advance once an instance, unless a pass says otherwise.
pub const FIRST_INSTANCE_ATTRIBUTE: u32 = 2;
const ATTRIBUTE_COUNT: u32 = 10;

/// Leaves the first unit active, as all else expects.
pub fn bind_texture_at(gl: &Gl, unit: u32, texture: Option<&WebGlTexture>) {
    gl.active_texture(Gl::TEXTURE0 + unit);
    gl.bind_texture(Gl::TEXTURE_2D, texture);
    gl.active_texture(Gl::TEXTURE0);
}

/// A new texture, bound. One of floats or depths that asks for filtering reads as zero.
pub fn unfiltered_texture(gl: &Gl, format: u32, [width, height]: [i32; 2]) -> Owned<WebGlTexture> {
    let texture = Owned::new(gl, Gl::create_texture, Gl::delete_texture);
    gl.bind_texture(Gl::TEXTURE_2D, texture.raw());
    gl.tex_storage_2d(Gl::TEXTURE_2D, 1, format, width, height);
    for filter in [Gl::TEXTURE_MIN_FILTER, Gl::TEXTURE_MAG_FILTER] {
        gl.tex_parameteri(Gl::TEXTURE_2D, filter, Gl::NEAREST as i32);
    }
    texture
}

/// Points the instance attributes, of these sizes, at a record of the bound buffer.
pub fn point_at_instance(gl: &Gl, sizes: &[i32], record: usize) {
    let stride = sizes.iter().sum::<i32>() * 4;
    let mut offset = record as f64 * f64::from(stride);
    for (location, &size) in (FIRST_INSTANCE_ATTRIBUTE..).zip(sizes) {
        gl.vertex_attrib_pointer_with_f64(location, size, Gl::FLOAT, false, stride, offset);
        offset += f64::from(size * 4);
    }
}

/// Turns on the position and this many instance attributes, and turns off the others.
pub fn use_attributes(gl: &Gl, instance_attributes: usize) {
    for location in 0..ATTRIBUTE_COUNT {
        let at = location.checked_sub(FIRST_INSTANCE_ATTRIBUTE).filter(|&at| at < 3);
        if location == 0 || at.is_some_and(|at| (at as usize) < instance_attributes) {
            gl.enable_vertex_attrib_array(location);
        } else {
            gl.disable_vertex_attrib_array(location);
        }
        gl.vertex_attrib_divisor(location, u32::from(at.is_some()));
    }
}

pub struct Program(Owned<WebGlProgram>);

impl Program {
    pub fn new(gl: &Gl, defines: &str, vertex: &str, fragment: &str) -> Result<Self> {
        let program = Owned::new(gl, Gl::create_program, Gl::delete_program);
        let raw = program.raw().ok_or_else(|| failure("it made no shader program"))?;
        for (kind, source) in [(Gl::VERTEX_SHADER, vertex), (Gl::FRAGMENT_SHADER, fragment)] {
            let Some(shader) = gl.create_shader(kind) else { continue };
            gl.shader_source(&shader, &format!("#version 300 es\n{defines}\nprecision highp float;\n{source}"));
            gl.compile_shader(&shader);
            gl.attach_shader(raw, &shader);
            gl.delete_shader(Some(&shader));
        }
        gl.link_program(raw);
        if gl.get_program_parameter(raw, Gl::LINK_STATUS).is_falsy() {
            let log = gl.get_program_info_log(raw).unwrap_or_default();
            return Err(failure(&format!("it refused a shader ({})", log.trim())));
        }
        Ok(Self(program))
    }

    pub fn activate(&self) {
        self.0.gl.use_program(self.0.raw());
    }

    /// It must be active.
    pub fn set_matrix(&self, name: &str, matrix: &DMat4) {
        let columns = matrix.as_mat4().to_cols_array();
        self.0.gl.uniform_matrix4fv_with_f32_array(self.uniform(name).as_ref(), false, &columns);
    }

    pub fn uniform(&self, name: &str) -> Option<WebGlUniformLocation> {
        self.0.gl.get_uniform_location(self.0.raw()?, name)
    }
}
