//! The `torno` command: arguments, reports and progress.

mod args;
mod batch;
mod console;
mod reports;
mod show;
mod write;

use std::process::ExitCode;

use args::{Cli, Command, Files, Pipeline, With};
use clap::{CommandFactory, Parser};
use console::Console;

use crate::formats::READ_EXTENSIONS;
use crate::job::{Job, Source, models_in};
use crate::{Error, MAX_LIGHTS, Result};

/// Runs the command that the process was given. The status is 0 when done, 1 on failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new();
    if let Err(error) = run(cli, &console) {
        console.fail(&error);
    }
    console.finish()
}

fn run(cli: Cli, console: &Console) -> Result<()> {
    fn made<T: clap::Args + Into<Source>>(with: With<T>, console: &Console) -> Result<()> {
        deliver(vec![with.source.into()], with.pipeline, console)
    }
    match cli.command {
        None => {
            // In a window, a folder opens at its first model, and the rest are a key away.
            let is_browsing =
                cli.pipeline.output.path.is_none() && matches!(cli.files.paths.as_slice(), [path] if path.is_dir());
            let mut sources = sources(&cli.files, |error| console.fail(error))?;
            sources.truncate(if is_browsing { 1 } else { usize::MAX });
            deliver(sources, cli.pipeline, console)
        }
        Some(Command::Plot(with)) => made(with, console),
        Some(Command::Lathe(with)) => made(with, console),
        Some(Command::Relief(with)) => made(with, console),
        Some(Command::Scan(with)) => made(with, console),
        Some(Command::Fire(args)) => show::fire(args, console),
        Some(Command::Demo(args)) => show::demo(args, console),
        Some(Command::Info(args)) => reports::info(args, console),
        Some(Command::Compare(args)) => reports::compare(args, console),
        Some(Command::Bench(args)) => reports::bench(args, console),
        Some(Command::Thumbnail { input, output, size }) => write::thumbnail(input, &output, size),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "torno", &mut script);
            console.print(&String::from_utf8_lossy(&script))
        }
        Some(Command::Man) => console.print(&man_page().map_err(Error::invalid)?),
    }
}

/// One page: the command, and then each subcommand with the options that are its own.
fn man_page() -> std::io::Result<String> {
    let (mut page, command) = (Vec::new(), Cli::command());
    let main = clap_mangen::Man::new(
        command
            .clone()
            .about("view, make, mend and convert 3D models")
            .long_about(command.get_about().cloned().unwrap_or_default()),
    );
    main.render(&mut page)?;
    for subcommand in command.get_subcommands() {
        let is_shared = |arg: &clap::Arg| {
            command.get_arguments().any(|shared| shared.get_id() == arg.get_id() && shared.get_help() == arg.get_help())
        };
        let heading = format!("torno {}", subcommand.get_name());
        let own = subcommand
            .clone()
            .disable_help_flag(true)
            .mut_args(|arg| arg.clone().hide(is_shared(&arg)).help_heading(heading.clone()));
        clap_mangen::Man::new(own).render_options_section(&mut page)?;
    }
    Ok(String::from_utf8_lossy(&page).into())
}

/// One source for each file that is named, or that is in a folder that is named. A bad folder is passed over.
fn sources(files: &Files, report: impl Fn(&Error)) -> Result<Vec<Source>> {
    let (mut sources, mut faults) = (Vec::new(), Vec::new());
    for path in &files.paths {
        match if path.is_dir() { models_in(path) } else { Ok(vec![path.clone()]) } {
            Ok(found) if found.is_empty() => {
                faults.push(Error::file(path, format!("holds no model ({})", READ_EXTENSIONS.join(", "))))
            }
            Ok(found) => {
                sources.extend(found.into_iter().map(|path| Source::Files { paths: vec![path], format: files.format }))
            }
            Err(error) => faults.push(error),
        }
    }
    let fatal = faults.pop_if(|_| sources.is_empty());
    faults.iter().for_each(report);
    fatal.map_or(Ok(if sources.is_empty() { vec![Source::Suzanne] } else { sources }), Err)
}

/// All of them as one model.
fn joined(sources: Vec<Source>) -> Source {
    let join = |mut whole: Source, next: Source| {
        if let (Source::Files { paths, .. }, Source::Files { paths: more, .. }) = (&mut whole, next) {
            paths.extend(more);
        }
        whole
    };
    sources.into_iter().reduce(join).unwrap_or_default()
}

/// Sends sources through their edits to a file, a file each, or the screen.
fn deliver(sources: Vec<Source>, pipeline: Pipeline, console: &Console) -> Result<()> {
    let Pipeline { output, watch, edits, look } = pipeline;
    if look.lights.len() > MAX_LIGHTS {
        Cli::command()
            .error(clap::error::ErrorKind::TooManyValues, format!("--light can be given at most {MAX_LIGHTS} times"))
            .exit();
    }
    let job = |source| Job { source, edits: edits.0.clone(), look: look.clone() };
    let Some(path) = output.path else { return show::model(job(joined(sources)), watch, console) };
    let sources = if batch::is_pattern(&path) { sources } else { vec![joined(sources)] };
    batch::Batch::new(sources.into_iter().map(job).collect(), &path, output.frames)?.run(watch, console)
}

#[cfg(test)]
pub(crate) fn parse_job(command: &str) -> Job {
    let cli = Cli::try_parse_from(shlex::split(command).unwrap()).unwrap_or_else(|error| panic!("{command}: {error}"));
    let (source, pipeline) = match cli.command {
        None => (joined(sources(&cli.files, |_| ()).unwrap()), cli.pipeline),
        Some(Command::Plot(with)) => (with.source.into(), with.pipeline),
        Some(Command::Lathe(with)) => (with.source.into(), with.pipeline),
        Some(Command::Relief(with)) => (with.source.into(), with.pipeline),
        Some(Command::Scan(with)) => (with.source.into(), with.pipeline),
        _ => panic!("{command} makes no model"),
    };
    Job { source, edits: pipeline.edits.0, look: pipeline.look }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn a_job_prints_as_the_command_that_it_came_from() {
        for command in [
            "torno",
            r"torno 'it'\''s here.stl' ./scan --plate --scale -1,1,1 --repair --cut 'z>2' --repair --add b.obj --up z",
            "torno plot '-x^2' --x -1,2 --steps 9 --base 1 --time -2 --eye -1,2,3 --fov 20 --ortho --style wire",
            "torno lathe '1 + y' --height 2 --angle 90 --wall 0.1 --light 'at=1,2,3;diffuse=1,0,0' --material gold",
            "torno lathe --photo a.jpg --height 80 --background none --show flaws,grid --section 'x<0' --size 30x20",
            "torno relief a.png --width 90 --depth 1,2 --invert --bare --samples 1",
            "torno scan ./turn --height 50 --view top",
        ] {
            assert_eq!(parse_job(command).command(), command);
        }
    }
}
