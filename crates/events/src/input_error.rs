//! A fault in a file or table, with its place.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::notes::{Choice, Message, Wording};

/// Why a file or table could not be read or written. The message is whole: `edges.csv:12: ...`.
#[derive(Debug, thiserror::Error)]
pub struct InputError(Box<Details>);

#[derive(Debug)]
struct Details {
    input: Option<String>,
    place: Option<Place>,
    /// A row that the faulty one clashes with.
    other_place: Option<Place>,
    message: Message,
    system: Option<io::ErrorKind>,
}

/// Where in an input something is, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text.
    Line(usize),
    /// A row of a table that is no text.
    Row(usize),
}

impl InputError {
    /// With no input and no place yet.
    pub fn new(problem: impl Display) -> Self {
        Message::new(problem).into()
    }

    /// A library's complaint about the bytes of a file.
    pub fn damaged(reason: impl Display) -> Self {
        Self::new(format_args!("the file is damaged or cut short ({reason})"))
    }

    /// The operating system's refusal of `path`.
    pub fn system(path: &Path, reason: io::Error) -> Self {
        let mut error = Self::new(&reason).within(path.display());
        error.0.system = Some(reason.kind());
        error
    }

    /// See [`Message::advise`].
    pub fn advise(mut self, choices: impl IntoIterator<Item = Choice>, effect: impl Display) -> Self {
        self.0.message = self.0.message.advise(choices, effect);
        self
    }

    /// Puts `start`, with its own punctuation, before the message.
    pub fn after(mut self, start: impl Display) -> Self {
        self.0.message = self.0.message.after(start);
        self
    }

    /// Names the input, unless it has been named.
    pub fn within(mut self, input: impl Display) -> Self {
        self.0.input.get_or_insert_with(|| input.to_string());
        self
    }

    /// Names the line.
    pub fn at(self, line: usize) -> Self {
        self.placed(Place::Line(line))
    }

    /// Names the line or row.
    pub fn placed(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Names the row that the faulty one clashes with.
    pub fn clashing_with(mut self, place: Place) -> Self {
        self.0.other_place = Some(place);
        self
    }

    /// Moves the line down, for text that starts within a file.
    pub fn after_line(self, lines: usize) -> Self {
        if let Some(Place::Line(line)) = self.0.place { self.at(line + lines) } else { self }
    }

    /// What the operating system said, if it was the one to refuse.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.system
    }

    /// The name of the file or table.
    pub fn input(&self) -> Option<&str> {
        self.0.input.as_deref()
    }

    /// The line or row.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// What is wrong, without the input and the place.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// The whole message, with its options spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        let start = match (self.input(), self.0.place) {
            (Some(input), Some(Place::Line(line))) => format!("{input}:{line}: "),
            (Some(input), Some(place)) => format!("{input}: {place}: "),
            (Some(input), None) => format!("{input}: "),
            (None, _) => String::new(),
        };
        let end = self.0.other_place.map(|place| format!(" (see {place})")).unwrap_or_default();
        format!("{start}{}{end}", self.0.message.worded(wording))
    }
}

impl Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.worded(Wording::Rust))
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Row(row) => write!(out, "row {row}"),
        }
    }
}

impl From<Message> for InputError {
    fn from(message: Message) -> Self {
        Self(Box::new(Details { input: None, place: None, other_place: None, message, system: None }))
    }
}

/// An [`InputError`] with a formatted message.
#[macro_export]
macro_rules! refusal {
    ($($message:tt)*) => { $crate::InputError::new(format_args!($($message)*)) };
}

/// Returns a [`refusal!`].
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::refusal!($($message)*)) };
}
