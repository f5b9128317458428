//! The LINQS pairs of files: `*.cites` with the edges, and `*.content` with an id, attributes and a class a line.

use std::path::{Path, PathBuf};

use nettention_events::{refuse, shown};
use nettention_graph::Sparse;
use nettention_table::{Column, Table};
use nettention_table_formats::text::Records;
use nettention_table_formats::{Input, Key, StatedTable, extension};

use super::content::StatedGraph;
use crate::{ATTRIBUTES, Error, Options, Result};

/// The `.content` and `.cites` files, if `path` is their folder or one of the two.
pub fn files(path: &Path) -> Result<Option<[PathBuf; 2]>> {
    const KINDS: [&str; 2] = ["content", "cites"];
    if path.is_dir() {
        let entries = path.read_dir().map_err(|reason| Error::system(path, reason))?.flatten();
        let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let all: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
        return match KINDS.map(|kind| Vec::from_iter(all.iter().filter(|file| extension(file) == kind))) {
            [content, cites] if content.len() == 1 && cites.len() == 1 => {
                Ok(Some([content[0].clone(), cites[0].clone()]))
            }
            _ => Ok(None),
        };
    }
    if !KINDS.contains(&extension(path).as_str()) || !path.exists() {
        return Ok(None);
    }
    let plain =
        if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.into() };
    let find = |kind: &str| {
        let beside = [plain.with_extension(kind), plain.with_extension(format!("{kind}.gz"))];
        if extension(path) == kind {
            Some(path.into())
        } else {
            beside.into_iter().find(|file| file.exists())
        }
    };
    Ok(find("content").zip(find("cites")).map(Into::into))
}

/// The graph in the two [`files`].
pub fn read(files: &[PathBuf; 2], options: &Options) -> Result<StatedGraph> {
    let mut graph = StatedGraph::default();
    let readers: [fn(&str, &mut StatedGraph) -> Result<()>; 2] = [content, cites];
    for (file, reader) in files.iter().zip(readers) {
        let input = Input::open(file)?;
        input
            .text(&options.table)
            .and_then(|text| reader(&text, &mut graph))
            .map_err(|error| error.within(&input.name))?;
    }
    Ok(graph)
}

/// Visits the cells of each line that is neither blank nor a comment.
fn for_each_line(text: &str, mut visit: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
    let (mut records, mut cells) = (Records::new(text, b' '), Vec::new());
    for (line, number) in std::iter::from_fn(|| records.next_line()).zip(1..) {
        cells.clear();
        cells.extend(line.split_ascii_whitespace());
        if cells.first().is_some_and(|first| *first != "#") {
            visit(&cells).map_err(|error| error.at(number))?;
        }
    }
    Ok(())
}

fn content(text: &str, graph: &mut StatedGraph) -> Result<()> {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    let (mut classes, mut width) = (Vec::new(), None);
    for_each_line(text, |cells| {
        let [id, attributes @ .., class] = cells else {
            refuse!("a line needs an id, attributes and a class")
        };
        let expected = *width.get_or_insert(attributes.len());
        if attributes.len() != expected {
            refuse!("{} attributes where the first line has {expected}", attributes.len());
        }
        if graph.nodes.insert(id) as usize != classes.len() {
            refuse!("the id {} has a line already", shown(id));
        }
        for (cell, column) in attributes.iter().zip(0..).filter(|(cell, _)| **cell != "0") {
            match cell.parse::<f32>() {
                Ok(0.0) => {}
                Ok(value) if value.is_finite() => {
                    columns.push(column);
                    values.push(value);
                }
                _ => refuse!("column {}: {} is not a finite number", column + 2, shown(cell)),
            }
        }
        starts.push(columns.len());
        classes.push((*class).to_owned());
        Ok(())
    })?;
    let matrix = Sparse::new((classes.len(), width.unwrap_or(0)), starts, columns, values);
    let table = Table::new(vec![Column::matrix(ATTRIBUTES, matrix)])?;
    graph.node_tables.push(StatedTable::new(table).keyed(Key::Leading));
    graph.labels = Some(("label".into(), classes.into_iter().map(|class| vec![class]).collect()));
    Ok(())
}

fn cites(text: &str, graph: &mut StatedGraph) -> Result<()> {
    for_each_line(text, |cells| {
        let [cited, citing] = cells else {
            refuse!("a line needs two ids, and this has {} cells", cells.len())
        };
        let (from, to) = (graph.nodes.insert(citing), graph.nodes.insert(cited));
        graph.edges.push((from, to, 1.0));
        Ok(())
    })
}
