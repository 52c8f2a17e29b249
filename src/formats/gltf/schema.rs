//! The members of a glTF that are read. All others are passed over.

use super::json::{List, Members, Optional, Value, objects};

objects! {
    Root<'a> {
        "asset" => asset: AssetInfo<'a>,
        "extensionsRequired" => extensions_required: List<Value<'a>>,
        "extensions" => extensions: Members<'a>,
        "scene" => scene: Value<'a>,
        "scenes" => scenes: List<Scene<'a>>,
        "nodes" => nodes: List<Node<'a>>,
        "meshes" => meshes: List<Mesh<'a>>,
        "skins" => skins: List<Skin<'a>>,
        "materials" => materials: List<Material<'a>>,
        "textures" => textures: List<Texture<'a>>,
        "images" => images: List<Image<'a>>,
        "samplers" => samplers: List<Sampler<'a>>,
        "accessors" => accessors: List<Accessor<'a>>,
        "bufferViews" => buffer_views: List<BufferView<'a>>,
        "buffers" => buffers: List<Buffer<'a>>,
    }

    AssetInfo<'a> {
        "version" => version: Value<'a>,
    }

    Scene<'a> {
        "nodes" => nodes: List<Value<'a>>,
    }

    Node<'a> {
        "name" => name: Value<'a>,
        "extras" => extras: Value<'a>,
        "children" => children: List<Value<'a>>,
        "mesh" => mesh: Value<'a>,
        "skin" => skin: Value<'a>,
        "weights" => weights: List<Value<'a>>,
        "matrix" => matrix: List<Value<'a>>,
        "translation" => translation: List<Value<'a>>,
        "rotation" => rotation: List<Value<'a>>,
        "scale" => scale: List<Value<'a>>,
        "extensions" => extensions: NodeExtensions<'a>,
    }

    NodeExtensions<'a> {
        "EXT_mesh_gpu_instancing" => instancing: Optional<Instancing<'a>>,
        "KHR_node_visibility" => visibility: Members<'a>,
    }

    Instancing<'a> {
        "attributes" => attributes: Members<'a>,
    }

    Mesh<'a> {
        "name" => name: Value<'a>,
        "primitives" => primitives: List<Primitive<'a>>,
        "weights" => weights: List<Value<'a>>,
    }

    Skin<'a> {
        "joints" => joints: List<Value<'a>>,
        "inverseBindMatrices" => inverse_bind_matrices: Value<'a>,
    }

    Primitive<'a> {
        "attributes" => attributes: Members<'a>,
        "indices" => indices: Value<'a>,
        "mode" => mode: Value<'a>,
        "material" => material: Value<'a>,
        "targets" => targets: List<Members<'a>>,
        "extensions" => extensions: PrimitiveExtensions<'a>,
    }

    PrimitiveExtensions<'a> {
        "KHR_draco_mesh_compression" => draco: Optional<Draco<'a>>,
    }

    Draco<'a> {
        "bufferView" => buffer_view: Value<'a>,
        "attributes" => attributes: Members<'a>,
    }

    Material<'a> {
        "name" => name: Value<'a>,
        "extras" => extras: Value<'a>,
        "pbrMetallicRoughness" => pbr_metallic_roughness: MetallicRoughness<'a>,
        "emissiveFactor" => emissive_factor: List<Value<'a>>,
        "emissiveTexture" => emissive_texture: Optional<TextureInfo<'a>>,
        "alphaMode" => alpha_mode: Value<'a>,
        "alphaCutoff" => alpha_cutoff: Value<'a>,
        "doubleSided" => double_sided: Value<'a>,
        "extensions" => extensions: MaterialExtensions<'a>,
    }

    MetallicRoughness<'a> {
        "baseColorFactor" => base_color_factor: List<Value<'a>>,
        "baseColorTexture" => base_color_texture: Optional<TextureInfo<'a>>,
        "metallicFactor" => metallic_factor: Value<'a>,
        "roughnessFactor" => roughness_factor: Value<'a>,
        "metallicRoughnessTexture" => metallic_roughness_texture: Value<'a>,
    }

    MaterialExtensions<'a> {
        "KHR_materials_pbrSpecularGlossiness" => specular_glossiness: Optional<SpecularGlossiness<'a>>,
        "KHR_materials_unlit" => unlit: Value<'a>,
        "KHR_materials_emissive_strength" => emissive_strength: Members<'a>,
        "KHR_materials_transmission" => transmission: Members<'a>,
    }

    SpecularGlossiness<'a> {
        "diffuseFactor" => diffuse_factor: List<Value<'a>>,
        "diffuseTexture" => diffuse_texture: Optional<TextureInfo<'a>>,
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
        "offset" => offset: List<Value<'a>>,
        "rotation" => rotation: Value<'a>,
        "scale" => scale: List<Value<'a>>,
        "texCoord" => tex_coord: Value<'a>,
    }

    Texture<'a> {
        "source" => source: Value<'a>,
        "sampler" => sampler: Value<'a>,
        "extensions" => extensions: Members<'a>,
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
        "sparse" => sparse: Optional<Sparse<'a>>,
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
        "KHR_meshopt_compression" => meshopt: Optional<Meshopt<'a>>,
        "EXT_meshopt_compression" => older_meshopt: Optional<Meshopt<'a>>,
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
