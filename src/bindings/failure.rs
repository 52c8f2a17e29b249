//! How errors reach JavaScript.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::error::Error;

thread_local! {
    static MAKE_ERROR: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// `make_error` takes a code and a message, and returns what is then thrown.
#[wasm_bindgen]
pub fn start(make_error: Function) {
    #[cfg(feature = "panic-messages")]
    console_error_panic_hook::set_once();
    MAKE_ERROR.set(Some(make_error));
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let (code, message) = (error.code.as_str().into(), JsValue::from_str(&error.message));
        let made = MAKE_ERROR.with_borrow(|make| make.as_ref()?.call2(&JsValue::NULL, &code, &message).ok());
        made.unwrap_or(message)
    }
}
