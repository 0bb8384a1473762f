//! The man page and the shells' completions, from the command line's own definition.

use std::io::{self, Write};

use clap::{Arg, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::{Cli, EXAMPLES};

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "torno", &mut script);
    String::from_utf8_lossy(&script).into()
}

/// One page: the command, and then each subcommand with the options that are its own.
pub fn man_page() -> io::Result<String> {
    let (mut page, command) = (Vec::new(), Cli::command().about("view, make, mend and convert 3D models"));
    let main = Man::new(command.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    let mut top = Roff::new();
    top.control("SH", ["SYNOPSIS"]).control("nf", []);
    top.text([roman("torno [FILE|DIR]... [OPTIONS]")]).text([roman("torno COMMAND [OPTIONS]")]);
    top.control("SH", ["EXAMPLES"]).control("nf", []);
    EXAMPLES.lines().filter_map(|line| line.strip_prefix("  ")).for_each(|line| _ = top.text([roman(line)]));
    top.control("fi", []).to_writer(&mut page)?;
    main.render_options_section(&mut page)?;

    let is_shared = |arg: &Arg| {
        command.get_arguments().any(|shared| shared.get_id() == arg.get_id() && shared.get_help() == arg.get_help())
    };
    for subcommand in command.get_subcommands() {
        let mut own = subcommand.clone().disable_help_flag(true);
        let usage = own.clone().bin_name(format!("torno {}", own.get_name())).render_usage().to_string();
        let mut head = Roff::new();
        head.control("SH", [format!("TORNO {}", own.get_name().to_uppercase()).as_str()]);
        head.text([roman(usage.trim_start_matches("Usage: "))]).control("PP", []);
        head.text([roman(own.get_about().unwrap_or_default().to_string())]).to_writer(&mut page)?;

        own = own.mut_args(|arg| arg.clone().hide(is_shared(&arg)).help_heading(None));
        let mut options = Vec::new();
        Man::new(own).render_options_section(&mut options)?;
        let options = String::from_utf8_lossy(&options);
        options.lines().filter(|line| !line.starts_with(".SH")).try_for_each(|line| writeln!(page, "{line}"))?;
    }
    Ok(String::from_utf8_lossy(&page).into())
}
