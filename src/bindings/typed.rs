//! Declares what crosses the border, once. Each macro gives the Rust type and the TypeScript that `tsc` holds `js/` to.

/// A short list, copied across.
#[cfg(feature = "widget")]
pub type Numbers = Vec<f64>;

/// The TypeScript for a Rust type.
macro_rules! typescript {
    (f64) => {
        "number"
    };
    (u32) => {
        "number"
    };
    (bool) => {
        "boolean"
    };
    (String) => {
        "string"
    };
    (JsString) => {
        "string"
    };
    (Numbers) => {
        "ArrayLike<number>"
    };
    (Vec<String>) => {
        "string[]"
    };
    (Option<$inner:ident>) => {
        concat!($crate::bindings::typed::typescript!($inner), " | undefined")
    };
    ($name:ident) => {
        stringify!($name)
    };
}

/// A union of strings that mirrors one of the crate's enums.
macro_rules! enumeration {
    ($name:ident for $own:ty { $($variant:ident = $text:tt,)* }) => {
        #[wasm_bindgen(skip_typescript)]
        #[derive(Clone, Copy)]
        pub enum $name { $($variant = $text,)* }

        #[wasm_bindgen(typescript_custom_section)]
        const _: &str = concat!("export type ", stringify!($name), " =", $(" | ", stringify!($text),)* ";");

        impl From<$name> for $own {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant,)*
                    _ => unreachable!("the scripts have checked it"),
                }
            }
        }

        impl From<$own> for $name {
            fn from(value: $own) -> Self {
                type Own = $own;
                match value { $(Own::$variant => Self::$variant,)* }
            }
        }
    };
}

/// A plain JavaScript object whose fields Rust reads by name. With `from`, Rust can also make one, out of a struct.
macro_rules! record {
    (
        $(#[$meta:meta])* $name:ident $literal:tt $(from $fields:ident)? { $($body:tt)* }
    ) => {
        $crate::bindings::typed::record!(@declare $(#[$meta])* $name $literal { $($body)* });
        $crate::bindings::typed::record!(@make $name $($fields)? { $($body)* });
    };
    (@declare $(#[$meta:meta])* $name:ident $literal:tt {
        $($(#[$field_meta:meta])* $field:ident: $type:ident $(<$inner:ident>)?,)*
    }) => {
        #[wasm_bindgen(typescript_custom_section)]
        const _: &str = concat!(
            "export interface ", $literal, " {\n",
            $("  ", stringify!($field), ": ", $crate::bindings::typed::typescript!($type $(<$inner>)?), ";\n",)*
            "}"
        );

        #[wasm_bindgen]
        extern "C" {
            $(#[$meta])*
            #[wasm_bindgen(typescript_type = $literal)]
            pub type $name;
            $(
                $(#[$field_meta])*
                #[wasm_bindgen(method, getter)]
                pub fn $field(this: &$name) -> $type $(<$inner>)?;
            )*
        }
    };
    (@make $name:ident { $($body:tt)* }) => {};
    (@make $name:ident $fields:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ident $(<$inner:ident>)?,)*
    }) => {
        pub struct $fields {
            $(pub $field: $type $(<$inner>)?,)*
        }

        const _: () = {
            #[wasm_bindgen]
            extern "C" {
                type Blank;
                $(
                    #[wasm_bindgen(method, setter = $field)]
                    fn $field(this: &Blank, value: $type $(<$inner>)?);
                )*
            }

            impl From<$fields> for $name {
                fn from(fields: $fields) -> Self {
                    let blank: Blank = js_sys::Object::new().unchecked_into();
                    $(blank.$field(fields.$field);)*
                    blank.unchecked_into()
                }
            }
        };
    };
}

pub(super) use {enumeration, record, typescript};
