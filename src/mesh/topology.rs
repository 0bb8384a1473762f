//! How triangles join up.
