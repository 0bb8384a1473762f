//! Formulas, plots and solids of revolution against closed forms.

mod formula;
mod lathe;
mod plot;
mod profile;
mod solid;
