//! Model files: bytes in, meshes out.
