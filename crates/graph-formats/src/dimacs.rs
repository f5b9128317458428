//! The formats of the DIMACS challenges, in which a letter says what each line is.

use nettention_events::notes::{Choice, Note};
use nettention_events::{refuse, shown};
use nettention_graph::Ids;
use nettention_table_formats::{Input, limits};

use super::content::StatedGraph;
use super::elements::Elements;
use super::words::{self, node_number, weight};
use crate::{Error, Options, Result};

const PROBLEMS: [&str; 13] =
    ["sp", "edge", "edges", "col", "clq", "max", "min", "asn", "mat", "tw", "td", "ds", "cep"];

fn content(text: &str) -> impl Iterator<Item = (&str, usize)> {
    words::lines(text)
        .filter(|(line, _)| line.split_whitespace().next() != Some("c") && !line.starts_with(['%', '#']))
}

/// The kind of problem and the numbers of nodes and edges, from a line such as `p sp 5 7`.
fn problem(line: &str) -> Option<(&str, usize, usize)> {
    let ["p", kind, nodes, edges] = Vec::from_iter(line.split_whitespace().take(5))[..] else { return None };
    PROBLEMS.contains(&kind).then_some((kind, nodes.parse().ok()?, edges.parse().ok()?))
}

pub(super) fn starts(text: &str) -> bool {
    content(text).next().is_some_and(|(line, _)| problem(line).is_some())
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let text = input.text(&options.table)?;
    let mut lines = content(&text);
    let Some((kind, nodes, declared)) = lines.next().and_then(|(line, _)| problem(line)) else {
        refuse!("a DIMACS file starts with a line such as \"p sp 5 7\"")
    };
    limits::check_shape(nodes, nodes, text.len() / 4)?;
    let mut elements = Elements::default();
    elements.nodes = Ids::from_distinct((1..=nodes).map(|number| number.to_string()))?;
    for (line, number) in lines {
        add_line(&mut elements, line).map_err(|error| error.at(number))?;
    }
    // Some files of the colouring challenge count each edge twice.
    let found = elements.edge_count();
    if found < declared && 2 * found != declared {
        return Err(Error::damaged(format_args!("it declares {declared} edges and holds {found}")));
    }
    if kind == "sp" && !options.unweighted {
        let note = Note::statement("the lengths of arcs are their weights, so a long arc is a strong tie");
        elements.notes.push(note.advise([Choice::Switch("unweighted", true)], "leaves them out"));
    }
    elements.finish(input, options)
}

fn add_line(elements: &mut Elements, line: &str) -> Result<()> {
    let words = Vec::from_iter(line.split_whitespace().take(7));
    let (directed, from, to, values) = match words[..] {
        // Sources, sinks and supplies, and how a geometric graph was made.
        ["n" | "d" | "v" | "x", ..] => return Ok(()),
        [tag @ ("a" | "e"), from, to, ref values @ ..] => (tag == "a", from, to, values),
        [from, to] if from.parse::<u32>().is_ok() => (false, from, to, &[][..]),
        _ => refuse!("{} is no arc or edge of a DIMACS file", shown(line)),
    };
    let node = |word| node_number(word, 1, elements.nodes.len());
    let (from, to) = (node(from)?, node(to)?);
    match *values {
        [] => _ = elements.edge(from, to, 1.0, Some(directed)),
        [value] => _ = elements.edge(from, to, weight(value)?, Some(directed)),
        [_, _, _] => {
            let row = elements.edge(from, to, 1.0, Some(directed));
            for (name, value) in ["low", "capacity", "cost"].into_iter().zip(values) {
                elements.of_edges.named(name)?.push(row, value);
            }
        }
        _ => refuse!("{} has more numbers than a weight, and no bounds and cost", shown(line)),
    }
    Ok(())
}
