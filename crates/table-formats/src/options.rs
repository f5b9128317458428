//! What the caller says about a table.

/// Decisions that replace the readers' guesses. The default guesses everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The encoding of text without a byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The ASCII character between cells. A space stands for any run of spaces and tabs, and
    /// [`Self::DOUBLE_COLON`] for `::`.
    pub separator: Option<u8>,
    /// Whether the first row holds column names.
    pub header: Option<bool>,
    /// The number of lines above the table.
    pub skip_rows: Option<usize>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Whether these options serve other files as well, so that a list of pairs passes by one that does not fit it.
    pub are_shared: bool,
}

impl Options {
    /// The [`separator`](Self::separator) that stands for `::`. It is ASCII's unit separator.
    pub const DOUBLE_COLON: u8 = 0x1f;
}

/// What a caller who knows the table's meaning can add, to tell a header from data. `()` knows nothing.
pub trait Clues {
    /// Whether each row starts with two ids. Such lists often lack a header, and their writers have habits of their own.
    fn holds_pairs(&self) -> bool {
        false
    }

    /// The positions of two `names` that head a pair of ids, such as `source` and `target`.
    fn named_pair(&self, _names: &mut dyn Iterator<Item = &str>) -> Option<(usize, usize)> {
        None
    }

    /// Whether a word often heads a column.
    fn is_heading(&self, _word: &str) -> bool {
        false
    }

    /// Whether a word names a kind of thing that has ids.
    fn names_things(&self, _word: &str) -> bool {
        false
    }

    /// Whether a cell is known to be an id.
    fn is_id(&self, _cell: &str) -> bool {
        false
    }
}

impl Clues for () {}
