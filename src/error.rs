//! The one error type. It reaches JavaScript as a `RaypickError`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    InvalidArgument,
    NoWebgl2,
    GpuFailed,
    FetchFailed,
    BadFile,
    Unsupported,
    NoTriangles,
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: Code,
    pub message: String,
}

/// One pointer, so that a `Result` travels in registers and each `?` is a few bytes of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into() }))
    }

    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }
}
