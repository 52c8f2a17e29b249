//! The part trees as columns.

use js_sys::{JsString, Uint32Array};
use wasm_bindgen::prelude::*;

use super::objects::{Texts, column, texts};
use super::scene::SceneCore;
use super::typed::record;
use crate::error::Result;
use crate::memory::{self, TryGrow};

record! {
    NodeTable "NodeTable" from NodeColumns {
        ids: Uint32Array,
        /// One more than the id, or zero.
        parents: Uint32Array,
        names: Texts,
        /// Zero without extras, and the same for nodes that share theirs, until the scene changes.
        extras_keys: Uint32Array,
        /// Each node's count of objects, and then their ids.
        objects: Uint32Array,
    }
}

#[wasm_bindgen]
impl SceneCore {
    /// Up to `most` nodes, from an id up.
    pub fn nodes_from(&self, mut id: u32, most: usize) -> Result<NodeTable> {
        let scene = self.scene.borrow();
        let (mut rows, mut objects) = (memory::with_capacity(most)?, Vec::new());
        while rows.len() < most
            && let Some(node) = scene.parts().node_from(id)
        {
            let count = objects.len();
            objects.try_push(0)?;
            for object in node.objects.clone().filter(|&object| scene.contains(object)) {
                objects.try_push(object)?;
                objects[count] += 1;
            }
            id = node.id + 1;
            rows.push(node);
        }
        let key = |extras: &[u8]| if extras.is_empty() { 0 } else { extras.as_ptr().addr() as u32 };
        let columns = NodeColumns {
            ids: column(rows.len(), &|row| rows[row].id)?,
            parents: column(rows.len(), &|row| rows[row].parent.map_or(0, |parent| parent + 1))?,
            names: texts(rows.len(), &|row| text(rows[row].name))?,
            extras_keys: column(rows.len(), &|row| key(rows[row].extras))?,
            objects: objects.as_slice().into(),
        };
        Ok(columns.into())
    }

    /// As JSON.
    pub fn node_extras(&self, id: u32) -> JsString {
        self.scene.borrow().parts().node_from(id).map_or("", |node| text(node.extras)).into()
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}
