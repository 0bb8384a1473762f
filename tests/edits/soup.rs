//! Every edit on meshes that mean nothing.

use std::sync::Arc;

use torno::edit::{Edit, Operand, section};
use torno::glam::Vec3;
use torno::mesh::Mesh;
use torno::model::Model;
use torno::model::report::Report;

use crate::judge::{apply, attempt, for_seeds, painted, solid_volume};
use crate::solids::{Random, ball};

/// Triangles at random among a few points of a coarse lattice, so that many coincide, cross or lie in line.
fn soup(random: &mut Random) -> Model {
    let (count, scale) = (1 + random.below(14), [1.0, 1.0, 1.0, 1e-42, 1e-20, 1e19, 1e38][random.below(7)]);
    let positions: Vec<Vec3> = (0..count).map(|_| (random.vector() * 2.0).round() * scale).collect();
    let triangles = (0..random.below(40)).map(|_| [0; 3].map(|_| random.below(count) as u32)).collect();
    let model = Model { mesh: Mesh::new(positions, triangles), ..Model::default() };
    if random.below(2) == 0 { painted(model) } else { model }
}

#[test]
fn no_edit_panics_or_claims_a_solid_that_it_did_not_make() {
    for_seeds(300, |random| {
        let model = soup(random);
        let (mended, outcome) = attempt(&model, "repair").unwrap();
        assert_eq!(
            Report::of(&mended).printable,
            !outcome.fell_short,
            "{outcome:?}: {}",
            Report::of(&mended).verdict()
        );
        assert!(outcome.fell_short || solid_volume(&mended) > 0.0);
        for model in [&model, &mended] {
            for edit in
                ["cut x>0", "cut y<0.5", "simplify 0.3", "smooth 3", "fit 10", "plate", "lay-flat", "drop-specks"]
            {
                // `attempt` checks what comes back.
                _ = attempt(model, edit);
            }
            section(&model.mesh, "z>0".parse().unwrap()).cap.check().unwrap();
        }
        let tool = Operand { path: "soup.obj".into(), model: Arc::new(model) };
        if let Ok((joined, _)) = apply(&ball(2), &Edit::Add(tool)) {
            assert!(solid_volume(&joined) > 0.0);
        }
    });
}
