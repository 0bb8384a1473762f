//! No drawing at all: mends a model, fits it to 80 mm, and writes it. `cargo run --example mend in.stl out.3mf`

use std::path::PathBuf;

use torno::edit::Edit;
use torno::model::report::Report;
use torno::{Error, Progress, formats};

fn main() -> torno::Result<()> {
    let [input, output] = std::env::args_os()
        .skip(1)
        .map(PathBuf::from)
        .collect::<Vec<_>>()
        .try_into()
        .map_err(|_| Error::invalid("give an input and an output"))?;
    let progress = Progress::default();
    let mut model = formats::read(&input, None, &progress)?;
    for edit in [Edit::Repair, Edit::Fit(80.0), Edit::Plate] {
        edit.apply(&mut model, &progress)?;
    }
    println!("{}", Report::of(&model));
    formats::write(&model, &output, &progress)
}
