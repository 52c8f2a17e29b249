//! The one error type. It reaches JavaScript as a `RaypickError`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    InvalidArgument,
    NoWebgl2,
    FetchFailed,
    BadFile,
    Unsupported,
    NoTriangles,
    TooLarge,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidArgument => "invalid-argument",
            Self::NoWebgl2 => "no-webgl2",
            Self::FetchFailed => "fetch-failed",
            Self::BadFile => "bad-file",
            Self::Unsupported => "unsupported",
            Self::NoTriangles => "no-triangles",
            Self::TooLarge => "too-large",
        }
    }
}

/// Messages never format a float: that would add the float printer to every download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }
}
