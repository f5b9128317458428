//! What a library has to tell its user. Options stay values until a front end words them.

use std::fmt::{self, Display};

use crate::brief;

/// How options are spelled for a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wording {
    /// `skip_rows`, `header: false`
    Rust,
    /// `--skip-rows`, `--no-header`
    CommandLine,
    /// `skip_rows=`, `header=False`
    Python,
}

/// An option, by its name in Rust, and perhaps a value for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// The user chooses the value.
    Any(&'static str),
    /// Turned on or off.
    Switch(&'static str, bool),
    /// Set to this text.
    Text(&'static str, String),
    /// Set to this number.
    Number(&'static str, usize),
}

impl Choice {
    /// The choice as the user would type it.
    pub fn worded(&self, wording: Wording) -> String {
        match (wording, self) {
            (Wording::CommandLine, _) => self.flag(),
            (Wording::Python, Self::Any(name)) => format!("{name}="),
            (Wording::Python, Self::Switch(name, true)) => format!("{name}=True"),
            (Wording::Python, Self::Switch(name, false)) => format!("{name}=False"),
            (Wording::Python, Self::Text(name, text)) => format!("{name}={text:?}"),
            (Wording::Python, Self::Number(name, number)) => format!("{name}={number}"),
            (Wording::Rust, Self::Any(name)) => format!("`{name}`"),
            (Wording::Rust, Self::Switch(name, on)) => format!("`{name}: {on}`"),
            (Wording::Rust, Self::Text(name, text)) => format!("`{name}: {text:?}`"),
            (Wording::Rust, Self::Number(name, number)) => format!("`{name}: {number}`"),
        }
    }

    fn flag(&self) -> String {
        let flag = |name: &str| format!("--{}", name.replace('_', "-"));
        let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c));
        match self {
            Self::Any("types") => flag("type"),
            Self::Switch("directed", false) => flag("undirected"),
            Self::Switch("two_mode", false) => flag("one_mode"),
            Self::Switch(name, false) => flag(&format!("no_{name}")),
            Self::Any(name) | Self::Switch(name, true) => flag(name),
            Self::Text(name, text) if is_word(text) => format!("{} {text}", flag(name)),
            // In single quotes, a shell runs nothing of a column's name.
            Self::Text(name, text) => format!("{} '{}'", flag(name), text.replace('\'', r"'\''")),
            Self::Number(name, number) => format!("{} {number}", flag(name)),
        }
    }
}

/// A sentence, and the options that would change the outcome: `the weight is negative; OPTION leaves weights out`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    text: String,
    /// Choices that go together, and what they do.
    advice: Vec<(Vec<Choice>, String)>,
}

impl Message {
    /// A message without advice. Its text is made [`brief`].
    pub fn new(text: impl Display) -> Self {
        Self { text: brief(&text.to_string()), advice: Vec::new() }
    }

    /// Adds `choices` that go together. `effect` ends the sentence that they begin.
    pub fn advise(mut self, choices: impl IntoIterator<Item = Choice>, effect: impl Display) -> Self {
        self.advice.push((choices.into_iter().collect(), brief(&effect.to_string())));
        self
    }

    /// The same after `start`, which brings its own punctuation.
    pub fn after(self, start: impl Display) -> Self {
        Self { text: format!("{start}{}", self.text), ..self }
    }

    /// The whole message, with its options spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        let mut words = self.text.clone();
        for (choices, effect) in &self.advice {
            let between = match wording {
                _ if choices.iter().all(|choice| matches!(choice, Choice::Any(_))) => " and ",
                Wording::CommandLine => " ",
                _ => ", ",
            };
            let choices = Vec::from_iter(choices.iter().map(|choice| choice.worded(wording)));
            words += &format!("; {} {effect}", choices.join(between));
        }
        words
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.worded(Wording::Rust))
    }
}

/// How much a [`Note`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It says what was done.
    Statement,
    /// The result may not be what the user meant, so it is shown even to one who asked for quiet.
    Warning,
}

/// A [`Message`] about work that went on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// How much it matters.
    pub level: Level,
    /// What it says.
    pub message: Message,
}

impl Note {
    /// A [`Level::Statement`].
    pub fn statement(text: impl Display) -> Self {
        Self { level: Level::Statement, message: Message::new(text) }
    }

    /// A [`Level::Warning`].
    pub fn warning(text: impl Display) -> Self {
        Self { level: Level::Warning, message: Message::new(text) }
    }

    /// See [`Message::advise`].
    pub fn advise(self, choices: impl IntoIterator<Item = Choice>, effect: impl Display) -> Self {
        Self { message: self.message.advise(choices, effect), ..self }
    }

    /// Names the input that it concerns.
    pub fn about(self, input: impl Display) -> Self {
        Self { message: self.message.after(format_args!("{input}: ")), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_front_end_spells_options_its_own_way() {
        let choices = [Choice::Text("edge_type", "it's $(x)".into()), Choice::Switch("directed", false)];
        let message = Message::new("unclear").advise(choices, "settles it");
        assert_eq!(
            [Wording::CommandLine, Wording::Python, Wording::Rust].map(|wording| message.worded(wording)),
            [
                r"unclear; --edge-type 'it'\''s $(x)' --undirected settles it",
                r#"unclear; edge_type="it's $(x)", directed=False settles it"#,
                r#"unclear; `edge_type: "it's $(x)"`, `directed: false` settles it"#,
            ]
        );
    }
}
