use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// Why a file or table could not be read or written. The message is whole: `edges.csv:12: ...`.
#[derive(Debug, thiserror::Error)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    input: Option<String>,
    line: Option<usize>,
    problem: String,
    system: Option<io::ErrorKind>,
}

impl Error {
    pub(crate) fn new(problem: impl Display) -> Self {
        Self(Box::new(Details { input: None, line: None, problem: problem.to_string(), system: None }))
    }

    /// A library's complaint about the bytes of a file.
    pub(crate) fn damaged(reason: impl Display) -> Self {
        Self::new(format_args!("the file is damaged or cut short ({reason})"))
    }

    pub(crate) fn system(path: &Path, reason: io::Error) -> Self {
        let mut error = Self::new(&reason).within(path.display());
        error.0.system = Some(reason.kind());
        error
    }

    /// Names the input, unless it has been named.
    pub(crate) fn within(mut self, input: impl Display) -> Self {
        self.0.input.get_or_insert_with(|| input.to_string());
        self
    }

    pub(crate) fn at(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Moves the line down, for text that starts within a file.
    pub(crate) fn after_line(mut self, lines: usize) -> Self {
        self.0.line = self.0.line.map(|line| line + lines);
        self
    }

    /// What the operating system said, if it was the one to refuse.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.system
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.0.input, self.0.line) {
            (Some(input), Some(line)) => write!(out, "{input}:{line}: ")?,
            (Some(input), None) => write!(out, "{input}: ")?,
            (None, _) => {}
        }
        out.write_str(&self.0.problem)
    }
}

impl From<nettention_graph::Error> for Error {
    fn from(error: nettention_graph::Error) -> Self {
        Self::new(error)
    }
}

impl From<nettention_encoding::Error> for Error {
    fn from(error: nettention_encoding::Error) -> Self {
        Self::new(error)
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::new(format_args!($($message)*))) };
}
pub(crate) use refuse;

/// A user's text for a message: quoted, escaped and short.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of `names` for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(12).map(|name| shown(name.as_ref())).collect();
    match names.count() {
        0 if first.is_empty() => "none".into(),
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
