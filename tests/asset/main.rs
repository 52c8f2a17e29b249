//! An asset's way from the worker into a scene.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/meshes.rs"]
mod meshes;
#[path = "../common/sound_tree.rs"]
mod sound_tree;

use fastrand::Rng;
use glam::{DMat4, DVec3};
use raypick::asset::{self, Appearance, Asset, AssetImport, Placement, Receiver};
use raypick::material::{AlphaMode, Material, Sampler, Side, Texture, Wrap};
use raypick::mesh::{
    Attribute, Coordinates, Domain, Group, Mesh, MeshSource, NumberType, Primitive, Property, Semantic, Values,
};
use raypick::scene::{NodeTreeBuilder, Scene, Shape};

use crate::sound_tree::validate;

fn material_lists() -> Vec<Vec<Material>> {
    let texture = |source, wrap| Texture {
        sampler: Sampler { wrap, nearest: source == 0 },
        second_uv: source == 2,
        transform: [[1.0, 2.0, 3.0], [4.0, 5.0, source as f32]],
        ..Texture::new(source)
    };
    let full = Material {
        name: Some("blätter".into()),
        extras: r#"{"größe":3}"#.into(),
        color: [0.1, 0.2, 0.3, 0.4],
        color_texture: Some(texture(0, [Wrap::Clamp, Wrap::Mirror])),
        alpha_texture: Some(texture(1, [Wrap::Repeat, Wrap::Clamp])),
        alpha_mode: AlphaMode::Mask(0.25),
        emissive: [1.0, 2.0, 3.0],
        emissive_texture: Some(texture(2, [Wrap::Mirror, Wrap::Repeat])),
        unlit: true,
        metallic: 0.5,
        roughness: 0.6,
        transmission: 0.7,
        host: None,
    };
    let unnamed = Material { name: Some(String::new()), alpha_mode: AlphaMode::Blend, ..Material::PLAIN };
    vec![vec![full.clone()], vec![Material::PLAIN, unnamed, full]]
}

fn example() -> Asset {
    let plain = MeshSource {
        positions: meshes::coordinates(&meshes::scattered(&mut Rng::with_seed(1), 5000, 0.1)),
        ..MeshSource::default()
    };
    let per_corner = Values::F32((0..18).map(|value| value as f32).collect());
    let rich = MeshSource {
        primitive: Primitive::Triangles,
        is_clockwise: true,
        origin: Default::default(),
        positions: Coordinates::Double(
            [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, f64::NAN].map(|value| value + 1e9 + 0.1).into(),
        ),
        indices: Some(vec![0, 1, 2, 0, 2, 3]),
        attributes: vec![
            Attribute::vertex_colors((0..12).collect()),
            Attribute::polygons(vec![7, 7]),
            Attribute { semantic: Semantic::Color, domain: Domain::Corner, values: per_corner },
        ],
        properties: vec![Property {
            name: "güte".into(),
            is_per_triangle: true,
            number_type: NumberType::I16,
            bytes: vec![1, 2, 3, 4],
        }],
        groups: vec![
            Group { name: "größe".into(), start: 0, count: 1, part: 0, part_name: "Tür".into() },
            Group { name: String::new(), start: 1, count: 1, part: 1, part_name: String::new() },
        ],
    };
    let placement = |index: usize| Placement {
        mesh: index % 2,
        name: "é".repeat(index % 5),
        transform: DMat4::from_translation(DVec3::X * index as f64),
        color: index.is_multiple_of(3).then_some([0, 1, index as u8]),
        materials: (index % 4 == 1).then_some(index as u32 / 4 % 2),
        single_sided: index % 8 == 1,
        visible: index % 7 != 2,
    };
    let mut tree = NodeTreeBuilder::default();
    let [name, extras] = ["größe", "[1]"].map(|text| tree.add_text(text).unwrap());
    (0..2500).for_each(|index| tree.add_node(index % 3, name, extras, 2).unwrap());
    Asset {
        nodes: tree.finish(),
        meshes: vec![plain, rich],
        placements: (0..5000).map(placement).collect(),
        appearance: Appearance { lists: material_lists(), ..Appearance::default() },
        unit: None,
        warnings: vec!["mind".into(), String::new()],
    }
}

fn carried(asset: Asset, piece: usize) -> Asset<Shape> {
    let (mut stream, mut receiver) = (Vec::new(), Receiver::default());
    asset::send(asset, &mut |bytes| stream.extend_from_slice(bytes), &mut |_| {}).unwrap();
    for piece in stream.chunks(piece) {
        receiver
            .receive(piece.len(), &mut |offset, target| target.copy_from_slice(&piece[offset..][..target.len()]))
            .unwrap();
    }
    receiver.finish()
}

#[test]
fn it_arrives_whole_however_the_stream_is_cut() {
    let sent = example();
    for piece in [1, 7, 4096, usize::MAX] {
        let arrived = carried(sent.clone(), piece);
        assert_eq!(arrived.nodes, sent.nodes);
        assert_eq!((&arrived.placements, arrived.meshes.len()), (&sent.placements, 2));
        let (left_out, carried) = arrived.warnings.split_last().unwrap();
        assert_eq!(carried, sent.warnings);
        assert!(left_out.ends_with("NaN or infinite"), "{left_out}");
        assert_eq!(arrived.appearance, sent.appearance);
        for (shape, source) in arrived.meshes.iter().zip(&sent.meshes) {
            assert_eq!(format!("{:?}", shape.mesh()), format!("{:?}", Mesh::new(source.clone()).unwrap()));
            assert_eq!(validate(shape.tree(), shape.mesh()), Ok(()));
        }
    }
}

#[test]
fn its_objects_are_numbered_on_and_share_their_meshes() {
    let mut scene = meshes::scene_of(&meshes::cube());
    let mut import = AssetImport::new(carried(example(), 1 << 20), None).unwrap();
    while import.step(&mut scene).unwrap() {}
    assert_eq!(import.join(&mut scene), Ok(1..5001));
    let shape_of = |scene: &Scene, id| std::ptr::from_ref(scene.get(id).unwrap().1);
    assert!(shape_of(&scene, 1) == shape_of(&scene, 3) && shape_of(&scene, 1) != shape_of(&scene, 2));
    let [with_colors, without, own] = [2, 3, 4].map(|id| scene.get(id).unwrap().0.color.rgb);
    assert_eq!([with_colors, without, own], [[255; 3], [0xb9, 0xc2, 0xcf], [0, 1, 3]]);
    assert_eq!([2, 3, 4].map(|id| scene.get(id).unwrap().0.visible), [true, false, true]);
}

#[test]
fn objects_share_their_materials_and_have_one_side_only_if_asked() {
    for (follows_sides, side) in [(false, Side::Both), (true, Side::Front)] {
        let mut scene = meshes::scene_of(&meshes::cube());
        let mut import = AssetImport::new(carried(example(), 1 << 20), None).unwrap();
        import.follows_sides = follows_sides;
        while import.step(&mut scene).unwrap() {}
        import.join(&mut scene).unwrap();
        let [none, first, other, second] = [1, 2, 6, 10].map(|id| scene.get(id).unwrap().0);
        assert_eq!([none, first, other].map(|object| object.material_list().len()), [0, 1, 3]);
        assert!(std::ptr::eq(first.material_list(), second.material_list()));
        assert_eq!([first.side, other.side], [side, Side::Both]);
    }
}

#[test]
fn an_attribute_of_the_wrong_length_is_named() {
    for (domain, words) in
        [(Domain::Vertex, "4 vertices"), (Domain::Corner, "6 corners"), (Domain::Triangle, "2 triangles")]
    {
        let mut source = example().meshes.remove(1);
        source.attributes = vec![Attribute { semantic: Semantic::Color, domain, values: Values::U8(vec![0; 5]) }];
        assert_eq!(Mesh::new(source).unwrap_err().message, format!("colors has 5 bytes, but {words} need 3 each"));
    }
}

#[test]
fn the_build_of_one_mesh_reports_a_rising_share() {
    let positions = meshes::coordinates(&meshes::scattered(&mut Rng::with_seed(2), 100_000, 0.1));
    let (asset, mut shares) =
        (Asset::single(MeshSource { positions, ..MeshSource::default() }, Vec::new()), Vec::new());
    asset::send(asset, &mut |_| {}, &mut |share| shares.push(share)).unwrap();
    assert!(shares.len() > 15 && shares.is_sorted_by(|a, b| a < b), "{shares:?}");
    assert!(shares[0] == 0.0 && (0.9..1.0).contains(&shares[shares.len() - 1]), "{shares:?}");
}

#[test]
fn a_cloud_crosses_in_few_bytes_a_point() {
    let positions = meshes::coordinates(&meshes::scattered(&mut Rng::with_seed(3), 10_000, 0.1));
    let (cloud, mut bytes) = (MeshSource { primitive: Primitive::Points, positions, ..MeshSource::default() }, 0);
    asset::send(Asset::single(cloud, Vec::new()), &mut |piece| bytes += piece.len(), &mut |_| {}).unwrap();
    // Twelve are its position.
    assert!(bytes < 30_000 * 23, "{bytes}");
}
