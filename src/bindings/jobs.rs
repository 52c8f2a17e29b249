//! `Scene`'s asynchronous calls. The scripts step a job until it has a result, and let the page run in between.

use std::cell::RefCell;
use std::rc::Rc;

use glam::DVec3;
use js_sys::{Date, Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::records::{SetRecord, whole_numbers};
use super::scene::SceneCore;
use super::typed::{Numbers, record};
use crate::error::Result;
use crate::query::{Anchor, Need, PartSearch, Path, PathSearch, Preparation};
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

/// It may say what share of its work is done.
type Step = Box<dyn FnMut(&mut Scene, &mut Budget, &mut f64) -> Result<Option<JsValue>>>;

#[wasm_bindgen]
pub struct Job {
    scene: Rc<RefCell<Scene>>,
    step: Step,
    fraction: f64,
}

#[wasm_bindgen]
impl Job {
    /// Undefined until it is done.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn step(&mut self) -> Result<JsValue> {
        let result = (self.step)(&mut self.scene.borrow_mut(), &mut Budget::step(Date::now), &mut self.fraction)?;
        Ok(result.unwrap_or(JsValue::UNDEFINED))
    }

    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

#[wasm_bindgen]
impl SceneCore {
    /// Ends with null.
    pub fn prepare(&self, objects: Option<Uint32Array>) -> Result<Job> {
        let scene = self.scene.borrow();
        let mut preparation = match objects {
            Some(ids) => Preparation::new(&scene, &mut whole_numbers(&ids)?.into_iter(), Need::All),
            None => Preparation::new(&scene, &mut scene.objects().map(|(object, _)| object.id), Need::All),
        }?;
        Ok(self.job(Box::new(move |scene, budget, fraction| {
            let is_done = preparation.step(scene, budget)?;
            *fraction = if is_done { 1.0 } else { preparation.fraction() };
            Ok(is_done.then_some(JsValue::NULL))
        })))
    }

    /// Ends with a `SetRecord`.
    pub fn segment(&self, include: &SetRecord, exclude: &SetRecord) -> Result<Job> {
        let scene = self.scene.borrow();
        let mut search = PartSearch::new(include.read(&scene)?, exclude.read(&scene)?)?;
        Ok(self.job(Box::new(move |scene, budget, _| {
            Ok(search.step(scene, budget)?.map(|set| SetRecord::from(&set).into()))
        })))
    }

    /// Ends with a `PathRecord`, or null.
    pub fn path(&self, from: &AnchorRecord, to: &AnchorRecord) -> Result<Job> {
        let mut search = PathSearch::new(&self.scene.borrow(), from.read(), to.read())?;
        let record = |path: Option<Path>| path.map_or(JsValue::NULL, |path| PathRecord::from(&path).into());
        Ok(self.job(Box::new(move |scene, budget, _| Ok(search.step(scene, budget)?.map(record)))))
    }
}

impl SceneCore {
    fn job(&self, step: Step) -> Job {
        Job { scene: Rc::clone(&self.scene), step, fraction: 0.0 }
    }
}
