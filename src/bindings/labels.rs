//! `Scene.labels` and `Scene.property`.

use js_sys::{Uint8Array, Uint16Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::objects::{Texts, column, texts};
use super::records::{SetRecord, color_bytes};
use super::scene::SceneCore;
use super::transfer::array;
use super::typed::{Numbers, record};
use crate::error::Result;
use crate::labels::Style;

record! {
    /// What is undefined stays as it is.
    StyleRecord "StyleRecord" {
        color: Option<Numbers>,
        visible: Option<bool>,
        locked: Option<bool>,
    }
}

record! {
    PropertyTable "PropertyTable" from PropertyColumns {
        names: Texts,
        per_triangle: Uint32Array,
        /// As `NumberType`.
        types: Uint32Array,
        bytes: Uint32Array,
    }
}

#[wasm_bindgen]
impl SceneCore {
    pub fn define_label(&self, label: u16, change: &StyleRecord) -> Result<()> {
        let old = self.scene.borrow().label_styles().get(label);
        let style = Style {
            color: change.color().map(|rgba| color_bytes(&rgba)).or(old.color),
            is_hidden: change.visible().map_or(old.is_hidden, |visible| !visible),
            is_locked: change.locked().unwrap_or(old.is_locked),
        };
        self.scene.borrow_mut().define_label(label, style)
    }

    pub fn assign_labels(&self, set: &SetRecord, label: u16) -> Result<()> {
        let set = set.read(&self.scene.borrow())?;
        self.scene.borrow_mut().assign_labels(&set, label, false)
    }

    pub fn replace_labels(&self, object: u32, bytes: &Uint8Array) -> Result<()> {
        self.scene.borrow_mut().replace_labels(object, &array(bytes)?)
    }

    pub fn travel_labels(&self, is_back: bool) -> bool {
        self.scene.borrow_mut().travel_labels(is_back)
    }

    pub fn clear_label_history(&self) {
        self.scene.borrow_mut().clear_label_history();
    }

    pub fn label_at(&self, object: u32, triangle: u32) -> Result<u16> {
        let scene = self.scene.borrow();
        scene.check_triangle(object, triangle)?;
        Ok(scene.get(object)?.0.label_at(triangle))
    }

    pub fn labelled(&self, label: u16) -> Result<SetRecord> {
        Ok((&self.scene.borrow().labelled(label)?).into())
    }

    /// By label. That of 0 means nothing.
    pub fn label_counts(&self) -> Uint32Array {
        self.scene.borrow().label_counts().into()
    }

    /// Into zeros, one for each triangle.
    pub fn copy_labels(&self, object: u32, target: &Uint16Array) -> Result<()> {
        self.scene.borrow().get(object)?.0.labels.as_ref().inspect(|labels| target.copy_from(labels.values()));
        Ok(())
    }

    pub fn properties(&self, object: u32) -> Result<PropertyTable> {
        let scene = self.scene.borrow();
        let all = &scene.get(object)?.1.mesh().properties;
        let columns = PropertyColumns {
            names: texts(all.len(), &|row| &all[row].name)?,
            per_triangle: column(all.len(), &|row| all[row].is_per_triangle.into())?,
            types: column(all.len(), &|row| all[row].number_type as u32)?,
            bytes: column(all.len(), &|row| all[row].bytes.len() as u32)?,
        };
        Ok(columns.into())
    }

    pub fn copy_property(&self, object: u32, row: usize, target: &Uint8Array) -> Result<()> {
        target.copy_from(&self.scene.borrow().get(object)?.1.mesh().properties[row].bytes);
        Ok(())
    }
}
