//! `Scene`'s asynchronous calls. The scripts step a job until it has a result, and let the page run in between.

use std::cell::RefCell;
use std::rc::Rc;

use glam::DVec3;
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use super::records::SetRecord;
use super::scene::SceneCore;
use super::typed::{Numbers, record};
use crate::error::Result;
use crate::query::{Anchor, PartSearch, Path, PathSearch};
use crate::scene::Scene;
use crate::work::Budget;

record! {
    AnchorRecord "AnchorRecord" {
        object: u32,
        triangle: u32,
        weights: Numbers,
    }
}

record! {
    PathRecord "PathRecord" from PathFields {
        points: Float64Array,
        length: f64,
    }
}

impl AnchorRecord {
    pub fn read(&self) -> Anchor {
        Anchor { object: self.object(), triangle: self.triangle(), weights: DVec3::from_slice(&self.weights()) }
    }
}

impl From<&Path> for PathRecord {
    fn from(path: &Path) -> Self {
        PathFields { points: bytemuck::cast_slice::<_, f64>(&path.points).into(), length: path.length }.into()
    }
}

type Step = Box<dyn FnMut(&mut Scene, &mut Budget) -> Result<Option<JsValue>>>;

#[wasm_bindgen]
pub struct Job {
    scene: Rc<RefCell<Scene>>,
    step: Step,
}

#[wasm_bindgen]
impl Job {
    /// Undefined until it is done.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn step(&mut self) -> Result<JsValue> {
        // A quarter of a frame's, so that the scripts can end their turn on time.
        let budget = &mut Budget(Budget::frame().0 / 4);
        Ok((self.step)(&mut self.scene.borrow_mut(), budget)?.unwrap_or(JsValue::UNDEFINED))
    }
}

#[wasm_bindgen]
impl SceneCore {
    /// Ends with a `SetRecord`.
    pub fn segment(&self, include: &SetRecord, exclude: &SetRecord) -> Result<Job> {
        let scene = self.scene.borrow();
        let mut search = PartSearch::new(include.read(&scene)?, exclude.read(&scene)?)?;
        Ok(self.job(Box::new(move |scene, budget| {
            Ok(search.step(scene, budget)?.map(|set| SetRecord::from(&set).into()))
        })))
    }

    /// Ends with a `PathRecord`, or null.
    pub fn path(&self, from: &AnchorRecord, to: &AnchorRecord) -> Result<Job> {
        let mut search = PathSearch::new(&self.scene.borrow(), from.read(), to.read())?;
        let record = |path: Option<Path>| path.map_or(JsValue::NULL, |path| PathRecord::from(&path).into());
        Ok(self.job(Box::new(move |scene, budget| Ok(search.step(scene, budget)?.map(record)))))
    }
}

impl SceneCore {
    fn job(&self, step: Step) -> Job {
        Job { scene: Rc::clone(&self.scene), step }
    }
}
