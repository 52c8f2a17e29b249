//! The members of a glTF that are read. All others are passed over.

use serde::Deserialize;

use super::json::{Members, Value};

/// Declares objects as structs, with each field's key.
macro_rules! objects {
    ($($name:ident<$a:lifetime> { $($key:literal => $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Deserialize)]
        pub struct $name<$a> {
            $(#[serde(rename = $key, borrow)] pub $field: $kind,)*
        }
    )*};
}

objects! {
    Root<'a> {
        "asset" => asset: AssetInfo<'a>,
        "extensionsRequired" => extensions_required: Vec<Value<'a>>,
        "extensions" => extensions: Members<'a>,
        "scene" => scene: Value<'a>,
        "scenes" => scenes: Vec<Scene<'a>>,
        "nodes" => nodes: Vec<Node<'a>>,
        "meshes" => meshes: Vec<Mesh<'a>>,
        "skins" => skins: Vec<Skin<'a>>,
        "materials" => materials: Vec<Material<'a>>,
        "textures" => textures: Vec<Texture<'a>>,
        "images" => images: Vec<Image<'a>>,
        "samplers" => samplers: Vec<Sampler<'a>>,
        "accessors" => accessors: Vec<Accessor<'a>>,
        "bufferViews" => buffer_views: Vec<BufferView<'a>>,
        "buffers" => buffers: Vec<Buffer<'a>>,
    }

    Outline<'a> {
        "meshes" => meshes: Value<'a>,
        "buffers" => buffers: Vec<Buffer<'a>>,
    }

    AssetInfo<'a> {
        "version" => version: Value<'a>,
    }

    Scene<'a> {
        "nodes" => nodes: Vec<Value<'a>>,
    }

    Node<'a> {
        "name" => name: Value<'a>,
        "extras" => extras: Value<'a>,
        "children" => children: Vec<Value<'a>>,
        "mesh" => mesh: Value<'a>,
        "skin" => skin: Value<'a>,
        "weights" => weights: Vec<Value<'a>>,
        "matrix" => matrix: Option<Vec<Value<'a>>>,
        "translation" => translation: Option<Vec<Value<'a>>>,
        "rotation" => rotation: Option<Vec<Value<'a>>>,
        "scale" => scale: Option<Vec<Value<'a>>>,
        "extensions" => extensions: NodeExtensions<'a>,
    }

    NodeExtensions<'a> {
        "EXT_mesh_gpu_instancing" => instancing: Option<Box<Instancing<'a>>>,
        "KHR_node_visibility" => visibility: Members<'a>,
    }

    Instancing<'a> {
        "attributes" => attributes: Members<'a>,
    }

    Mesh<'a> {
        "name" => name: Value<'a>,
        "primitives" => primitives: Vec<Primitive<'a>>,
        "weights" => weights: Vec<Value<'a>>,
    }

    Skin<'a> {
        "joints" => joints: Vec<Value<'a>>,
        "inverseBindMatrices" => inverse_bind_matrices: Value<'a>,
    }

    Primitive<'a> {
        "attributes" => attributes: Members<'a>,
        "indices" => indices: Value<'a>,
        "mode" => mode: Value<'a>,
        "material" => material: Value<'a>,
        "targets" => targets: Vec<Members<'a>>,
        "extensions" => extensions: PrimitiveExtensions<'a>,
    }

    PrimitiveExtensions<'a> {
        "KHR_draco_mesh_compression" => draco: Option<Box<Draco<'a>>>,
    }

    Draco<'a> {
        "bufferView" => buffer_view: Value<'a>,
        "attributes" => attributes: Members<'a>,
    }

    Material<'a> {
        "name" => name: Value<'a>,
        "extras" => extras: Value<'a>,
        "pbrMetallicRoughness" => pbr_metallic_roughness: MetallicRoughness<'a>,
        "emissiveFactor" => emissive_factor: Vec<Value<'a>>,
        "emissiveTexture" => emissive_texture: Option<Box<TextureInfo<'a>>>,
        "alphaMode" => alpha_mode: Value<'a>,
        "alphaCutoff" => alpha_cutoff: Value<'a>,
        "doubleSided" => double_sided: Value<'a>,
        "extensions" => extensions: MaterialExtensions<'a>,
    }

    MetallicRoughness<'a> {
        "baseColorFactor" => base_color_factor: Option<Vec<Value<'a>>>,
        "baseColorTexture" => base_color_texture: Option<Box<TextureInfo<'a>>>,
        "metallicFactor" => metallic_factor: Value<'a>,
        "roughnessFactor" => roughness_factor: Value<'a>,
        "metallicRoughnessTexture" => metallic_roughness_texture: Option<Box<TextureInfo<'a>>>,
    }

    MaterialExtensions<'a> {
        "KHR_materials_pbrSpecularGlossiness" => specular_glossiness: Option<Box<SpecularGlossiness<'a>>>,
        "KHR_materials_unlit" => unlit: Value<'a>,
        "KHR_materials_emissive_strength" => emissive_strength: Members<'a>,
        "KHR_materials_transmission" => transmission: Transmission<'a>,
    }

    Transmission<'a> {
        "transmissionFactor" => factor: Value<'a>,
        "transmissionTexture" => texture: Option<Box<TextureInfo<'a>>>,
    }

    SpecularGlossiness<'a> {
        "diffuseFactor" => diffuse_factor: Option<Vec<Value<'a>>>,
        "diffuseTexture" => diffuse_texture: Option<Box<TextureInfo<'a>>>,
    }

    TextureInfo<'a> {
        "index" => index: Value<'a>,
        "texCoord" => tex_coord: Value<'a>,
        "extensions" => extensions: TextureInfoExtensions<'a>,
    }

    TextureInfoExtensions<'a> {
        "KHR_texture_transform" => transform: TextureTransform<'a>,
    }

    TextureTransform<'a> {
        "offset" => offset: Vec<Value<'a>>,
        "rotation" => rotation: Value<'a>,
        "scale" => scale: Vec<Value<'a>>,
        "texCoord" => tex_coord: Value<'a>,
    }

    Texture<'a> {
        "source" => source: Value<'a>,
        "sampler" => sampler: Value<'a>,
        "extensions" => extensions: TextureExtensions<'a>,
    }

    TextureExtensions<'a> {
        "EXT_texture_avif" => avif: Members<'a>,
        "EXT_texture_webp" => webp: Members<'a>,
        "KHR_texture_basisu" => basisu: Members<'a>,
    }

    Image<'a> {
        "name" => name: Value<'a>,
        "uri" => uri: Value<'a>,
        "bufferView" => buffer_view: Value<'a>,
    }

    Sampler<'a> {
        "magFilter" => mag_filter: Value<'a>,
        "wrapS" => wrap_s: Value<'a>,
        "wrapT" => wrap_t: Value<'a>,
    }

    Accessor<'a> {
        "bufferView" => buffer_view: Value<'a>,
        "byteOffset" => byte_offset: Value<'a>,
        "componentType" => component_type: Value<'a>,
        "normalized" => normalized: Value<'a>,
        "count" => count: Value<'a>,
        "type" => kind: Value<'a>,
        "sparse" => sparse: Option<Box<Sparse<'a>>>,
    }

    Sparse<'a> {
        "count" => count: Value<'a>,
        "indices" => indices: SparseArray<'a>,
        "values" => values: SparseArray<'a>,
    }

    SparseArray<'a> {
        "bufferView" => buffer_view: Value<'a>,
        "byteOffset" => byte_offset: Value<'a>,
        "componentType" => component_type: Value<'a>,
    }

    BufferView<'a> {
        "buffer" => buffer: Value<'a>,
        "byteOffset" => byte_offset: Value<'a>,
        "byteLength" => byte_length: Value<'a>,
        "byteStride" => byte_stride: Value<'a>,
        "extensions" => extensions: BufferViewExtensions<'a>,
    }

    BufferViewExtensions<'a> {
        "KHR_meshopt_compression" => meshopt: Option<Box<Meshopt<'a>>>,
        "EXT_meshopt_compression" => older_meshopt: Option<Box<Meshopt<'a>>>,
    }

    Meshopt<'a> {
        "buffer" => buffer: Value<'a>,
        "byteOffset" => byte_offset: Value<'a>,
        "byteLength" => byte_length: Value<'a>,
        "byteStride" => byte_stride: Value<'a>,
        "count" => count: Value<'a>,
        "mode" => mode: Value<'a>,
        "filter" => filter: Value<'a>,
    }

    Buffer<'a> {
        "uri" => uri: Value<'a>,
    }
}
