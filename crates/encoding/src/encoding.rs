use nettention_graph::{Field, FieldKind};
use serde::{Deserialize, Serialize};

use crate::{Date, DateOrder, DecimalMark, EncoderIdentity, Error, Number};

const VERSION: u32 = 1;
/// Of an encoding with a text model. A reader of version 1 would pass it over, and one of version 2 its settings.
const WITH_TEXT_MODEL: u32 = 3;

/// How columns become attributes. It is learned once by [`Encoding::fit`], and can be saved with serde.
///
/// The default encodes no column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    version: u32,
    pub(crate) parts: Vec<Part>,
}

/// The rule for one column, or for all numeric columns of a wide table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub name: String,
    pub rule: Rule,
    /// What adds a field of vectors after a text column's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoder: Option<EncoderIdentity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rule {
    Numeric {
        knots: Vec<f64>,
        mark: Option<DecimalMark>,
    },
    Date {
        knots: Vec<f64>,
        order: Option<DateOrder>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        last_year: Option<u16>,
    },
    Categorical {
        categories: Vec<String>,
    },
    Text {
        words: Vec<String>,
        idf: Vec<f32>,
    },
    Wide {
        columns: Vec<String>,
        scales: Vec<f64>,
        mark: Option<DecimalMark>,
    },
    Features {
        names: Vec<String>,
    },
    Matrix {
        width: usize,
    },
}

impl Default for Encoding {
    fn default() -> Self {
        Self { version: VERSION, parts: Vec::new() }
    }
}

impl Encoding {
    /// The fields of the attributes that it makes.
    pub fn fields(&self) -> Vec<Field> {
        self.parts.iter().flat_map(Part::fields).collect()
    }

    /// The names of the columns that it reads.
    pub fn columns(&self) -> Vec<&str> {
        self.parts.iter().flat_map(Part::columns).map(String::as_str).collect()
    }

    /// The value of a cell of a numeric or date column, as the encoding reads it. Dates are days since 1970.
    pub fn number(&self, column: &str, cell: &str) -> Option<f64> {
        let part = self.parts.iter().find(|part| part.columns().iter().any(|name| name == column))?;
        match part.rule {
            Rule::Date { order, last_year, .. } => Date::parse(cell)?.until(last_year).value(order),
            Rule::Numeric { mark, .. } | Rule::Wide { mark, .. } => {
                Number::parse(cell)?.value(mark.or(Some(DecimalMark::Point)))
            }
            _ => None,
        }
    }

    /// Forgets the columns whose names are not `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.parts.retain(|part| wanted(&part.name));
    }

    /// Appends the fields of another table's encoding.
    pub fn extend(&mut self, other: Self) {
        self.version = self.version.max(other.version);
        self.parts.extend(other.parts);
    }

    /// The pretrained encoder of its text columns, if it has one.
    pub fn text_model(&self) -> Option<&EncoderIdentity> {
        self.parts.iter().find_map(|part| part.encoder.as_ref())
    }

    pub(crate) fn set_text_model(&mut self, encoder: &EncoderIdentity) {
        self.version = WITH_TEXT_MODEL;
        for part in self.parts.iter_mut().filter(|part| part.is_text()) {
            part.encoder = Some(encoder.clone());
        }
    }

    /// A deserialised value may hold anything.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(VERSION..=WITH_TEXT_MODEL).contains(&self.version) {
            return Err(Error::Saved("has a format that this release does not know"));
        }
        let is_sound = |part: &Part| match &part.rule {
            Rule::Numeric { knots, .. } | Rule::Date { knots, .. } => {
                !knots.is_empty() && knots.is_sorted_by(|a, b| a < b)
            }
            Rule::Text { words, idf } => {
                words.len() == idf.len()
                    && part.encoder.iter().all(|encoder| (1..1 << 16).contains(&encoder.width))
            }
            Rule::Wide { columns, scales, .. } => columns.len() == scales.len() && !columns.is_empty(),
            Rule::Matrix { width } => u32::try_from(*width).is_ok(),
            Rule::Categorical { .. } | Rule::Features { .. } => true,
        };
        if self.parts.iter().all(is_sound) { Ok(()) } else { Err(Error::Saved("is damaged")) }
    }
}

impl Part {
    pub fn new(name: impl Into<String>, rule: Rule) -> Self {
        Self { name: name.into(), rule, encoder: None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.rule, Rule::Text { .. })
    }

    pub fn columns(&self) -> &[String] {
        match &self.rule {
            Rule::Wide { columns, .. } => columns,
            _ => std::slice::from_ref(&self.name),
        }
    }

    pub fn fields(&self) -> Vec<Field> {
        let one = |kind, width| vec![Field::new(&self.name, kind, width)];
        match &self.rule {
            Rule::Numeric { knots, .. } => one(FieldKind::Numeric, knots.len()),
            Rule::Date { knots, .. } => one(FieldKind::Date, knots.len()),
            Rule::Categorical { categories } => one(FieldKind::Categorical, categories.len()),
            Rule::Text { words, .. } => {
                let name = format!("{} (meaning)", self.name);
                let vectors =
                    self.encoder.as_ref().map(|found| Field::new(name, FieldKind::Sentence, found.width));
                one(FieldKind::Text, words.len()).into_iter().chain(vectors).collect()
            }
            Rule::Wide { columns: names, .. } | Rule::Features { names } => {
                Field::blocks(&self.name, names.len())
            }
            Rule::Matrix { width } => Field::blocks(&self.name, *width),
        }
    }
}
