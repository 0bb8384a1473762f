//! Dropping the crumbs that float round a scan.

use super::Outcome;
use super::surface::Surface;
use crate::model::Model;
use crate::wording::listed;

pub(super) fn drop_specks(model: &mut Model) -> Outcome {
    let mut surface = Surface::of(model);
    let edges = surface.edges();
    let shells = surface.shells(&edges);
    let specks = shells.specks(&edges);
    let Some(count) = listed([(specks.iter().filter(|&&is_speck| is_speck).count(), "speck")]) else {
        return Outcome::saying("it has no specks");
    };
    surface.drop_shells(&shells, &specks);
    surface.store(model);
    Outcome::saying(format!("dropped {count}"))
}
