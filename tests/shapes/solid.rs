//! What a slicer asks of a mesh.

use std::collections::HashMap;

use torno::mesh::Mesh;

/// The volume of a mesh, which must be closed, with each edge used once each way after welding equal positions.
#[track_caller]
pub fn closed_volume(mesh: &Mesh) -> f64 {
    mesh.check().unwrap();
    let mut edges = HashMap::new();
    let mut volume = 0.0;
    for &triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(triangle);
        assert!(a != b && b != c && c != a, "a triangle has collapsed at {a}");
        for edge in [[a, b], [b, c], [c, a]] {
            let key = edge.map(|end| end.to_array().map(f32::to_bits));
            assert!(edges.insert(key, edge).is_none(), "the edge {edge:?} is used twice the same way");
        }
        volume += a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3())) / 6.0;
    }
    for ([from, to], edge) in &edges {
        assert!(edges.contains_key(&[*to, *from]), "the edge {edge:?} is open");
    }
    assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
    volume
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, share: f64) {
    assert!((got - wanted).abs() <= share * wanted.abs(), "{got} is not within {share} of {wanted}");
}
