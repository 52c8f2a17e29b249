//! A mesh's arrays as a caller or a file gives them, before validation.

/// x, y, z per vertex.
#[derive(Clone, Debug, PartialEq)]
pub enum Coordinates {
    /// Kept bit for bit. Spare capacity of one more number saves a copy, as the mesh pads the array for SIMD loads.
    Single(Vec<f32>),
    /// Narrowed to f32 offsets from an f64 origin.
    Double(Vec<f64>),
}

impl Default for Coordinates {
    fn default() -> Self {
        Self::Single(Vec::new())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshSource {
    pub positions: Coordinates,
    /// Without indices, every three vertices make a triangle.
    pub indices: Option<Vec<u32>>,
    /// sRGB r, g, b bytes per vertex.
    pub colors: Option<Vec<u8>>,
    /// Each triangle's source polygon, where some polygon was not a triangle.
    pub polygons: Option<Vec<u32>>,
}
