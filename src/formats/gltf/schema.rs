//! The members of a glTF that are read. All others are passed over.

use serde::Deserialize;

use super::json::{List, Members, Object, Optional, Value};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Root<'a> {
    pub asset: Object<AssetInfo<'a>>,
    pub extensions_required: List<Value<'a>>,
    pub extensions: Members<'a>,
    pub scene: Value<'a>,
    pub scenes: List<Object<Scene<'a>>>,
    pub nodes: List<Object<Node<'a>>>,
    pub meshes: List<Object<Mesh<'a>>>,
    pub skins: List<Object<Skin<'a>>>,
    pub materials: List<Object<Material<'a>>>,
    pub accessors: List<Object<Accessor<'a>>>,
    pub buffer_views: List<Object<BufferView<'a>>>,
    pub buffers: List<Object<Buffer<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct AssetInfo<'a> {
    pub version: Value<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Scene<'a> {
    pub nodes: List<Value<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Node<'a> {
    pub name: Value<'a>,
    pub children: List<Value<'a>>,
    pub mesh: Value<'a>,
    pub skin: Value<'a>,
    pub weights: List<Value<'a>>,
    pub matrix: List<Value<'a>>,
    pub translation: List<Value<'a>>,
    pub rotation: List<Value<'a>>,
    pub scale: List<Value<'a>>,
    pub extensions: Object<NodeExtensions<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct NodeExtensions<'a> {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Optional<Instancing<'a>>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Members<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Instancing<'a> {
    pub attributes: Members<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Mesh<'a> {
    pub name: Value<'a>,
    pub primitives: List<Object<Primitive<'a>>>,
    pub weights: List<Value<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Skin<'a> {
    pub joints: List<Value<'a>>,
    pub inverse_bind_matrices: Value<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Primitive<'a> {
    pub attributes: Members<'a>,
    pub indices: Value<'a>,
    pub mode: Value<'a>,
    pub material: Value<'a>,
    pub targets: List<Members<'a>>,
    pub extensions: Object<PrimitiveExtensions<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct PrimitiveExtensions<'a> {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Optional<Draco<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Draco<'a> {
    pub buffer_view: Value<'a>,
    pub attributes: Members<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Material<'a> {
    pub pbr_metallic_roughness: Object<MetallicRoughness<'a>>,
    pub extensions: Object<MaterialExtensions<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct MetallicRoughness<'a> {
    pub base_color_factor: List<Value<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct MaterialExtensions<'a> {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Object<SpecularGlossiness<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct SpecularGlossiness<'a> {
    pub diffuse_factor: List<Value<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Accessor<'a> {
    pub buffer_view: Value<'a>,
    pub byte_offset: Value<'a>,
    pub component_type: Value<'a>,
    pub normalized: Value<'a>,
    pub count: Value<'a>,
    #[serde(rename = "type")]
    pub kind: Value<'a>,
    pub sparse: Optional<Sparse<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Sparse<'a> {
    pub count: Value<'a>,
    pub indices: Object<SparseArray<'a>>,
    pub values: Object<SparseArray<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct SparseArray<'a> {
    pub buffer_view: Value<'a>,
    pub byte_offset: Value<'a>,
    pub component_type: Value<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct BufferView<'a> {
    pub buffer: Value<'a>,
    pub byte_offset: Value<'a>,
    pub byte_length: Value<'a>,
    pub byte_stride: Value<'a>,
    pub extensions: Object<BufferViewExtensions<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct BufferViewExtensions<'a> {
    #[serde(rename = "KHR_meshopt_compression")]
    pub meshopt: Optional<Meshopt<'a>>,
    #[serde(rename = "EXT_meshopt_compression")]
    pub older_meshopt: Optional<Meshopt<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Meshopt<'a> {
    pub buffer: Value<'a>,
    pub byte_offset: Value<'a>,
    pub byte_length: Value<'a>,
    pub byte_stride: Value<'a>,
    pub count: Value<'a>,
    pub mode: Value<'a>,
    pub filter: Value<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a, 'a: 'de"))]
pub struct Buffer<'a> {
    pub uri: Value<'a>,
}
