//! The one error type.

use std::path::{Path, PathBuf};

/// The result of anything in torno that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded for the person who has to put it right.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file's contents will not do.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    File {
        /// The file.
        path: PathBuf,
        /// The line, from 1, in a text file. A binary file's offset is part of the cause.
        line: Option<u64>,
        /// What is wrong there.
        cause: String,
    },
    /// A formula cannot be read.
    #[error("in the formula, at column {column}: {cause}")]
    Formula {
        /// The character at fault, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A value or a request makes no sense, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The GPU or the window system failed.
    #[error("{0}")]
    Device(String),
}

impl Error {
    /// For `map_err`: names the file in an I/O error.
    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self + '_ {
        move |source| Self::Io { path: path.into(), source }
    }

    /// A fault in a file as a whole.
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), line: None, cause: cause.to_string() }
    }

    /// A fault on one line of a text file.
    pub(crate) fn line(path: &Path, line: u64, cause: impl ToString) -> Self {
        Self::File { path: path.into(), line: Some(line), cause: cause.to_string() }
    }

    /// A value or a request that makes no sense.
    pub fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }
}

/// Text with its control characters spelled out, so that a name from a file cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().fold(String::new(), |mut shown, c| {
        if c.is_control() || reorders(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
        shown
    })
}
