//! Ids, questions and targets as a user gives them.

use std::path::Path;

use nettention_graph::Ids;
use nettention_io::{ReadOptions, Table};
use nettention_links::{EndFinder, Headers, Questions, Targets};

use crate::{Error, Network};

impl Network {
    /// [`Self::node`] for ids that stand as sources of edges, and so need no `KIND:` if sources are of one kind.
    ///
    /// # Errors
    /// If an id is unknown, or several kinds of source have it.
    pub fn sources(&self, ids: &[impl AsRef<str>]) -> Result<Vec<u32>, Error> {
        Ok(if ids.is_empty() { Vec::new() } else { EndFinder::new(self.graph()).sources(ids)? })
    }

    /// Reads a table of this network's ids, in any format of a node table. Of `options`, only the encoding applies.
    ///
    /// # Errors
    /// If the file cannot be read as a table.
    pub fn read_table(&self, path: &Path, options: &ReadOptions) -> Result<Table, Error> {
        let (graph, mut own, mut given) = (self.graph(), ReadOptions::default(), Ids::new());
        own.encoding = options.encoding.clone();
        (0..graph.node_count() as u32).for_each(|node| _ = given.insert(graph.given_id(node)));
        Ok(nettention_io::read_table(path, &given, &own)?)
    }

    /// [`Questions::of_table`], where the edge list's own headers do too.
    ///
    /// # Errors
    /// If there is no column of sources, or no row can be answered.
    pub fn questions(&self, table: &Table) -> Result<Questions, Error> {
        Ok(Questions::of_table(table, self.graph(), self.headers())?)
    }

    /// [`Targets::of_table`], where the edge list's own headers do too.
    ///
    /// # Errors
    /// If there is no column of targets, or an id is ambiguous.
    pub fn targets(&self, table: &Table) -> Result<Targets, Error> {
        Ok(Targets::of_table(table, self.graph(), self.headers())?)
    }

    fn headers(&self) -> Headers<'_> {
        let own = &self.summary().edge_columns;
        [&own.source, &own.edge_type, &own.target].map(Option::as_deref)
    }
}
