//! How errors and panics reach JavaScript.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;

use super::typed::enumeration;
use crate::error::{Code, Error};

enumeration! {
    ErrorCode for Code {
        InvalidArgument = "invalid-argument",
        NoWebgl2 = "no-webgl2",
        GpuFailed = "gpu-failed",
        FetchFailed = "fetch-failed",
        BadFile = "bad-file",
        Unsupported = "unsupported",
        NoTriangles = "no-triangles",
        TooLarge = "too-large",
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(
        typescript_type = "{ makeError: (code: ErrorCode, message: string) => Error; notePanic: (message: string) => void }"
    )]
    pub type Host;
    /// Returns what is then thrown.
    #[wasm_bindgen(method, js_name = makeError)]
    fn make_error(this: &Host, code: ErrorCode, message: &str) -> JsValue;
    /// Comes just before the trap, which has no words of its own.
    #[wasm_bindgen(method, js_name = notePanic)]
    fn note_panic(this: &Host, message: &str);
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

#[wasm_bindgen]
pub fn start(host: Host) {
    // Loads on the page's own thread share an instance, and after a panic its hook may not be set again.
    if HOST.with(|cell| cell.set(host)).is_err() {
        return;
    }
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        HOST.with(|host| host.get().map(|host| host.note_panic(&panic.to_string())));
    }));
}

impl From<Error> for JsValue {
    #[inline(never)]
    fn from(error: Error) -> Self {
        let made = HOST.with(|host| Some(host.get()?.make_error(error.code.into(), &error.message)));
        made.unwrap_or_else(|| error.message.as_str().into())
    }
}
