//! The browser's copy of an image.

use web_sys::ImageBitmap;

/// It is closed when it is dropped, since the garbage collector does not know its size.
pub struct Bitmap(pub ImageBitmap);

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}
