//! The `torno` command: arguments, reports and progress.

mod args;
mod batch;
mod console;
mod guard;
mod inputs;
mod manual;
mod pattern;
mod reports;
mod show;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use args::{Cli, Command, Files, Pipeline, With};
use batch::{Batch, Task};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use console::Console;
use inputs::{Input, joined};

use crate::job::{Job, Source, models_in};
use crate::save::Kind;
use crate::{Error, MAX_LIGHTS, Result, output};

/// Runs the command that the process was given. The status is 0 when done, 1 on failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    // On Windows no shell expands `*.stl`.
    let cli = Cli::parse_from(wild::args_os());
    let console = Console::new();
    if let Err(error) = run(cli, &console) {
        console.fail(&error);
    }
    console.finish()
}

fn run(cli: Cli, console: &Console) -> Result<()> {
    fn made<T: clap::Args + Into<Source>>(with: With<T>, console: &Console) -> Result<()> {
        let source: Source = with.source.into();
        deliver(|_| Ok(vec![source.clone().into()]), &[], with.pipeline, console)
    }
    match cli.command {
        None => open(cli.files, cli.pipeline, console),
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
        Some(Command::Completions { shell }) => console.print(&manual::completions(shell)),
        Some(Command::Man) => console.print(&manual::man_page().map_err(Error::invalid)?),
    }
}

fn wrong_usage(kind: ErrorKind, message: String) -> ! {
    Cli::command().error(kind, message).exit()
}

fn open(mut files: Files, pipeline: Pipeline, console: &Console) -> Result<()> {
    if let Some(word) = files.paths.first().filter(|path| !path.exists()).and_then(|path| path.to_str())
        && Cli::command().get_arguments().any(|option| option.get_long() == Some(word))
    {
        wrong_usage(ErrorKind::InvalidSubcommand, format!("there is no file `{word}`; the option is --{word}"));
    }
    // In a window, a folder opens at its first model, and the rest are a key away.
    let is_browsing = pipeline.output.path.is_none() && matches!(files.paths.as_slice(), [path] if path.is_dir());
    if is_browsing && let Some(first) = models_in(&files.paths[0])?.into_iter().next() {
        files.paths = vec![first];
    }
    let folders: Vec<PathBuf> = files.paths.iter().filter(|path| path.is_dir()).cloned().collect();
    let find = |is_output: IsOutput| {
        let mut found = inputs::find(&files, is_output, |error| console.fail(error))?;
        found.truncate(if is_browsing { 1 } else { usize::MAX });
        Ok(found)
    };
    deliver(find, &folders, pipeline, console)
}

/// As [`inputs::find`] takes it.
type IsOutput<'a> = &'a dyn Fn(&Path, &Path) -> bool;

/// Sends inputs through their edits to a file, a file each, or the screen. More may come to be in `folders`.
fn deliver(
    find: impl Fn(IsOutput) -> Result<Vec<Input>>,
    folders: &[PathBuf],
    Pipeline { output, update, watch, edits, look }: Pipeline,
    console: &Console,
) -> Result<()> {
    if look.lights.len() > MAX_LIGHTS {
        wrong_usage(ErrorKind::TooManyValues, format!("--light can be given at most {MAX_LIGHTS} times"));
    }
    let job = |source| Job { source, edits: edits.0.clone(), look: look.clone() };
    let Some(pattern) = output.path else { return show::model(job(joined(find(&|_, _| false)?)), watch, console) };
    Kind::of(&pattern.0)?;
    output::check_folder(&pattern.folder())?;
    let plan = |written: &HashSet<PathBuf>| {
        let is_written =
            |file: &Path| !written.is_empty() && file.canonicalize().is_ok_and(|file| written.contains(&file));
        let found = find(&|root, file| pattern.has_written(root, file) || is_written(file))?;
        let inputs = if pattern.has_blanks() { found } else { vec![joined(found).into()] };
        Ok(inputs.into_iter().map(|input| Task { path: pattern.path_for(&input), job: job(input.source) }).collect())
    };
    let mut batch = Batch::new(console, output.frames, update);
    if watch { batch.watch(folders, plan) } else { plan(&HashSet::new()).map(|tasks| _ = batch.write(&tasks)) }
}

#[cfg(test)]
pub(crate) fn parse_job(command: &str) -> Job {
    let cli = Cli::try_parse_from(shlex::split(command).unwrap()).unwrap_or_else(|error| panic!("{command}: {error}"));
    let (source, pipeline) = match cli.command {
        None => (joined(inputs::find(&cli.files, |_, _| false, |_| ()).unwrap()), cli.pipeline),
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
