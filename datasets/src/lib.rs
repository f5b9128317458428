#![doc = include_str!("../README.md")]

mod error;
mod remote;

pub use error::Error;
use nettention_io::{Loaded, ReadOptions, read_bytes};

/// The names that [`load`] knows.
pub const NAMES: &[&str] = &["cora", "citeseer", "pubmed", "wiki"];

/// Reads a data set with its attributes and labels. `options` can add tables, or name the folder that holds Wiki.
///
/// # Errors
/// If the name is none of [`NAMES`], or a file cannot be fetched or read.
pub fn load(name: &str, options: &ReadOptions) -> Result<Loaded, Error> {
    let bundled = |bytes: &[u8]| Ok(read_bytes(name, bytes, options)?);
    let mut loaded = match name {
        "cora" => bundled(include_bytes!("../data/cora.npz")),
        "citeseer" => bundled(include_bytes!("../data/citeseer.npz")),
        "pubmed" => bundled(include_bytes!("../data/pubmed.npz")),
        "wiki" => remote::WIKI.load(options),
        _ => Err(Error::Unknown(name.into())),
    }?;
    loaded.summary.format = "data set".into();
    Ok(loaded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_sets_have_their_published_sizes() {
        for (name, expected) in [
            ("cora", [2708, 5278, 0, 1433, 7]),
            ("citeseer", [3312, 4536, 124, 3703, 6]),
            ("pubmed", [19_717, 44_324, 3, 500, 3]),
        ] {
            let Loaded { graph, summary, .. } = load(name, &ReadOptions::default()).unwrap();
            let (width, label) = (graph.attributes().matrix().cols(), summary.label.unwrap());
            assert_eq!([summary.nodes, summary.edges, summary.self_loops, width, label.classes], expected);
            assert_eq!(label.labelled, summary.nodes);
        }
    }
}
