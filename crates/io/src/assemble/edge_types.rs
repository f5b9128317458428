//! The spellings of one edge type, such as `pays`, `Pays` and `pays.`.

use std::collections::HashMap;

use nettention_encoding::fold;
use nettention_encoding::notes::Choice;
use nettention_graph::{GraphBuilder, Ids};

use crate::names::BLANK;
use crate::{Error, ReadOptions, Result};

pub(super) struct EdgeTypes {
    cells: Ids,
    /// The type of each of `cells`.
    types: Vec<u16>,
    saved: Vec<String>,
    /// The first spelling of each key. `None` for a saved file that does not list its types, and so may tell any apart.
    names: Option<HashMap<String, String>>,
}

/// Codes of a letter or two may differ in their case alone.
fn key(name: &str) -> String {
    if name.chars().count() > 2 { fold(name).trim_end_matches('.').into() } else { name.into() }
}

impl EdgeTypes {
    pub fn new(options: &ReadOptions) -> Self {
        let saved = options.saved_decisions().map(|saved| &saved.types);
        let names = saved.into_iter().flatten().map(|name| (key(name), name.clone())).collect();
        let names = saved.is_none_or(|saved| !saved.is_empty()).then_some(names);
        Self { cells: Ids::new(), types: Vec::new(), saved: saved.cloned().unwrap_or_default(), names }
    }

    #[inline]
    pub fn of(&mut self, cell: &str, builder: &mut GraphBuilder) -> Result<u16> {
        let at = self.cells.insert(cell) as usize;
        if at == self.types.len() {
            let name = match &mut self.names {
                _ if cell.is_empty() => BLANK,
                Some(names) if !self.saved.iter().any(|saved| saved == cell) => {
                    names.entry(key(cell)).or_insert_with(|| cell.into())
                }
                _ => cell,
            };
            let without = |error| {
                Error::from(error).advise([Choice::Text("edge_type", "none".into())], "leaves types out")
            };
            self.types.push(builder.edge_type(name).map_err(without)?);
        }
        Ok(self.types[at])
    }
}
