//! An edge list with its node tables, as the smallest database.

use std::path::PathBuf;

use nettention_database::{NamedTable, Schema, TableSchema};
use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table};

use crate::error::refusal;
use crate::named_table::{find_column, names, unused_name};
use crate::read::Reader;
use crate::{Loaded, ReadOptions, Result};

const EDGES: &str = "edges";
const NODES: &str = "nodes";

/// The table `edges`, with every row and column of the edge lists, and the tables that its two ends refer to: `nodes`,
/// or one for each kind of node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeListTables {
    /// The edges come first.
    pub tables: Vec<NamedTable>,
    /// Their keys and references, and the time of the edges.
    pub schema: Schema,
    /// What was guessed or left out.
    pub notes: Vec<Note>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl EdgeListTables {
    /// Reads the edge lists in `paths` and in `tables`. The ends, the time and the keys of the node tables are found as
    /// for a graph; the options `label` and `at` are left to the question that is asked.
    ///
    /// # Errors
    /// As [`read`](crate::read), and if the input is no edge list with the same columns throughout.
    pub fn read(paths: &[PathBuf], tables: &[Table], options: &ReadOptions) -> Result<Self> {
        let mut plain = options.clone();
        (plain.label, plain.at, plain.weight, plain.text_model) = (None, None, None, None);
        (plain.ignore, plain.types, plain.edge_type) = (Vec::new(), Vec::new(), Some("none".into()));
        (plain.unweighted, plain.keep_table, plain.saved_encoding) = (true, true, Some(Default::default()));
        let name = paths.first().map_or("the edge table".into(), |path| path.display().to_string());
        let mut reader = Reader::new("edge list", &name, &plain)?;
        reader.edge_tables = Some(Vec::new());
        reader.add_paths(paths)?;
        tables.iter().try_for_each(|table| reader.add_table(table))?;
        let parts = reader.edge_tables.take().unwrap_or_default();
        let loaded = reader.finish()?;
        if parts.is_empty() || parts.iter().any(|part| !names(part).eq(names(&parts[0]))) {
            return Err(refusal!("the edges must be rows of one table, with the same columns in each file")
                .within(name));
        }
        Self::of(Table::stack(&Vec::from_iter(&parts))?, loaded, options).map_err(|error| error.within(name))
    }

    fn of(edges: Table, loaded: Loaded, options: &ReadOptions) -> Result<Self> {
        let (graph, roles) = (&loaded.graph, &loaded.summary.edge_columns);
        let column =
            |role: &Option<String>| Some(edges.columns()[find_column(&edges, role.as_ref()?)?].name.clone());
        let of_ends = loaded.reading.0.as_ref().and_then(|decisions| decisions.end_kinds.clone());
        if of_ends.is_none() && graph.kinds().is_some_and(|kinds| kinds.is_prefixed()) {
            return Err(refusal!("each end must hold one kind of node")
                .advise([Choice::Switch("two_mode", false)], "makes all nodes one kind"));
        }
        let mut kinds = Vec::from(of_ends.clone().unwrap_or([NODES.into(), NODES.into()]));
        let mut schema = TableSchema::new(EDGES);
        for (end, kind) in [&roles.source, &roles.target].into_iter().zip(&kinds) {
            schema = schema.referring(column(end), kind);
        }
        schema.time = column(&roles.time);
        let (mut tables, mut schemas) = (vec![NamedTable::new(EDGES, edges)], vec![schema]);
        kinds.dedup();
        for kind in kinds {
            let is_own = |&node: &u32| of_ends.is_none() || graph.kind_name(node) == Some(&kind);
            let nodes = Vec::from_iter((0..graph.node_count() as u32).filter(is_own));
            let mut columns = loaded.table.select(&nodes).into_columns();
            columns.retain(|column| (0..column.rows()).any(|row| !column.cell(row).is_empty()));
            let mut taken = Default::default();
            columns.iter().for_each(|column| drop(unused_name(&column.name, &mut taken)));
            let key = unused_name("id", &mut taken);
            columns.insert(0, Column::text(&key, nodes.iter().map(|&node| graph.given_id(node))));
            tables.push(NamedTable::new(&kind, Table::new(columns)?));
            schemas.push(TableSchema::new(kind).keyed([key]));
        }
        for schema in &mut schemas {
            (schema.date_order, schema.decimal_mark) = (options.date_order, options.decimal);
        }
        let (notes, files) = (loaded.summary.typed_notes, loaded.files);
        Ok(Self { tables, schema: Schema::new(schemas), notes, files })
    }
}
