use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use nettention_encoding::notes::{Choice, Message, Wording};
use nettention_encoding::{Number, is_date};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a file or table could not be read or written. The message is whole: `edges.csv:12: ...`.
#[derive(Debug, thiserror::Error)]
pub struct Error(Box<Details>);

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

impl Error {
    pub(crate) fn new(problem: impl Display) -> Self {
        Message::new(problem).into()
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

    /// See [`Message::advise`].
    pub(crate) fn advise(mut self, choices: impl IntoIterator<Item = Choice>, effect: impl Display) -> Self {
        self.0.message = self.0.message.advise(choices, effect);
        self
    }

    /// Puts `start`, with its own punctuation, before the message.
    pub(crate) fn after(mut self, start: impl Display) -> Self {
        self.0.message = self.0.message.after(start);
        self
    }

    /// Names the input, unless it has been named.
    pub(crate) fn within(mut self, input: impl Display) -> Self {
        self.0.input.get_or_insert_with(|| input.to_string());
        self
    }

    pub(crate) fn at(self, line: usize) -> Self {
        self.placed(Place::Line(line))
    }

    pub(crate) fn placed(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn clashing_with(mut self, place: Place) -> Self {
        self.0.other_place = Some(place);
        self
    }

    /// Moves the line down, for text that starts within a file.
    pub(crate) fn after_line(self, lines: usize) -> Self {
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

impl Display for Error {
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

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self(Box::new(Details { input: None, place: None, other_place: None, message, system: None }))
    }
}

impl From<nettention_graph::Error> for Error {
    fn from(error: nettention_graph::Error) -> Self {
        Self::new(error)
    }
}

impl From<nettention_encoding::Error> for Error {
    fn from(error: nettention_encoding::Error) -> Self {
        use nettention_encoding::Error::{MissingColumn, OtherEncoder, Value};
        let refusal = Self::new(&error);
        match &error {
            MissingColumn(_) => refusal.advise([Choice::Any("nodes")], "adds its table"),
            OtherEncoder { wanted, .. } => {
                let name = Choice::Text("text_model", wanted.name.clone());
                refusal.advise([name], "fetches it, and a folder that holds it as it was does as well")
            }
            Value { value, .. } => refusal.settling(value),
            _ => refusal,
        }
    }
}

impl Error {
    /// Adds the option that says what `cell` means, if it is a number or a date with two readings.
    pub(crate) fn settling(self, cell: &str) -> Self {
        let choice = |name, value: &str| [Choice::Text(name, value.into())];
        if Number::parse(cell).is_some_and(|number| number.value(None).is_none()) {
            self.advise(choice("decimal", "point"), "takes the first")
                .advise(choice("decimal", "comma"), "the second")
        } else if is_date(cell) {
            self.advise(choice("date_order", "dmy"), "puts the day first")
                .advise(choice("date_order", "mdy"), "the month")
        } else {
            self
        }
    }
}

/// An [`Error`] with a formatted message.
macro_rules! refusal {
    ($($message:tt)*) => { $crate::Error::new(format_args!($($message)*)) };
}

/// Returns a [`refusal`].
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::refusal!($($message)*)) };
}
pub(crate) use {refusal, refuse};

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
