//! Seeded properties. For a longer hunt, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use std::fs;
use std::sync::LazyLock;

use ndarray::Array2;
use nettention_graph::{Ids, Vectors};
use nettention_io::{ReadOptions, VectorFormat, read_bytes, read_vectors, write_rows, write_vectors};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{fixture, options};

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// What the parsers look for.
const PIECES: &[&str] = &[
    ",",
    ",",
    ";",
    "\t",
    " ",
    "|",
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\"",
    "\"\"",
    "'",
    "#",
    "%",
    "{",
    "}",
    "[",
    "]",
    ":",
    "=",
    "-",
    "+",
    ".",
    "/",
    "0",
    "1",
    "2",
    "7.0",
    "1,234",
    "1e999",
    "4294967296",
    "a",
    "b",
    "é",
    "東",
    "\u{feff}",
    "\u{a0}",
    "id",
    "source",
    "target",
    "weight",
    "sep=",
    "NA",
    "'weight':",
    "2024-01-31",
    "01/02/03",
    "12:30",
    "<",
    ">",
    "&",
    "--",
];

fn text(pieces: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    vec(select(PIECES), pieces).prop_map(|pieces| pieces.concat())
}

fn ids(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    btree_set(text(1..4), count).prop_map(Vec::from_iter).prop_shuffle()
}

/// Reads the bytes in every role. Whatever is accepted is consistent.
fn read_in_every_role(name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    let as_table = options(|options| (options.nodes, options.keep_table) = (vec![path.clone()], true));
    let as_graph = read_bytes(name, bytes, &ReadOptions::default());
    for loaded in
        [as_graph, read_bytes("e.csv", b"from,to\na,b\n0,1\n1,2\nAda,Bo\n", &as_table)].into_iter().flatten()
    {
        assert_eq!(loaded.graph.attributes().matrix().rows(), loaded.summary.nodes);
        assert!(
            loaded.graph.weighted_edges().all(|(a, b, weight)| a != b && weight > 0.0 && weight.is_finite())
        );
        assert!(loaded.labels.is_none_or(|labels| labels.classes.len() == loaded.summary.nodes));
    }
    assert!(
        read_vectors(&path).ok().is_none_or(|vectors| vectors.values().iter().all(|value| value.is_finite()))
    );
}

static FILES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let names = [
        "network.graphml",
        "symmetric.mtx",
        "dense.mtx",
        "sparse.mat",
        "dense.mat",
        "csr.npz",
        "pairs.npz",
        "features.npy",
        "edges.parquet",
        "people.parquet",
        "network.xlsx",
        "vectors.csv",
        "vectors.txt",
    ];
    let mut files = Vec::from(names.map(|name| (name, fs::read(fixture(name)).unwrap())));
    let mut written =
        Vec::from_iter(fs::read_dir(fixture("written")).unwrap().map(|entry| entry.unwrap().path()));
    written.sort();
    files.extend(written.iter().map(|path| {
        (&*path.file_name().unwrap().to_str().unwrap().to_owned().leak(), fs::read(path).unwrap())
    }));
    files.push(("lists.json", br#"{"a": [1, 2], "b": {"x": 1.5, "y": ["p"]}, "0": null}"#.into()));
    files.push((
        "people.csv",
        b"id,pay,day,bio\na,1.5,2024-01-31 10:00+01:00,x y\nb,$2,3 May 21,y z\n0,,1/31/24,\n".into(),
    ));
    files
});

/// The archive with one member changed, and its checksums right.
fn repacked(bytes: &[u8], member: Index, change: impl Fn(&mut Vec<u8>)) -> Option<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).ok()?;
    let (mut copy, changed) =
        (zip::ZipWriter::new(std::io::Cursor::new(Vec::new())), member.index(archive.len()));
    for index in 0..archive.len() {
        let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        std::io::Read::read_to_end(&mut file, &mut content).unwrap();
        if index == changed {
            change(&mut content);
        }
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        copy.start_file(String::from_utf8_lossy(file.name_raw()), stored).unwrap();
        std::io::Write::write_all(&mut copy, &content).unwrap();
    }
    Some(copy.finish().unwrap().into_inner())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_is_read_or_refused(text in text(0..60), start in select(&["", "id,x\na,", "source target\n", "{\"a\":"][..])) {
        read_in_every_role("any.csv", format!("{start}{text}").as_bytes());
    }

    #[test]
    fn damaged_files_are_read_or_refused(
        file: Index,
        member: Index,
        edits in vec((any::<Index>(), 0..6, any::<u8>(), select(PIECES)), 1..4),
    ) {
        let damage = |bytes: &mut Vec<u8>| {
            for &(place, kind, byte, piece) in &edits {
                let at = place.index(bytes.len().max(1));
                let one = at..bytes.len().min(at + 1);
                match kind {
                    0 if byte < 64 => bytes.truncate(at),
                    1 => drop(bytes.splice(one, piece.bytes())),
                    2 => bytes[one].fill(0xff),
                    3 => bytes[one].fill(byte % 16),
                    _ => bytes[one].fill(byte),
                }
            }
        };
        let (name, mut bytes) = file.get(&FILES).clone();
        match repacked(&bytes, member, damage) {
            Some(archive) => bytes = archive,
            None => damage(&mut bytes),
        }
        read_in_every_role(name, &bytes);
    }

    #[test]
    fn written_ids_are_read_back_as_an_edge_list(ids in ids(2..8), separator in select(&b",;\t"[..])) {
        let mut bytes = Vec::new();
        write_rows(&mut bytes, separator, &["source", "target"], ids.windows(2)).unwrap();
        prop_assume!(!ids.windows(2).any(|pair| pair == ["source", "target"]));
        let loaded = read_bytes("edges.csv", &bytes, &ReadOptions::default()).unwrap();
        prop_assert_eq!(Vec::from_iter(loaded.graph.ids().iter()), Vec::from_iter(&ids));
        prop_assert_eq!(loaded.summary.edges, ids.len() - 1);
    }

    #[test]
    fn vectors_are_read_back_exactly(
        ids in ids(1..6),
        dim in 1..4_usize,
        values in vec(prop_oneof![proptest::num::f32::NORMAL, Just(0.0), Just(1.0)], 18),
        name in select(&["v.csv", "v.tsv", "v.npz", "v.txt", "v.parquet"][..]),
    ) {
        let values = Array2::from_shape_fn((ids.len(), dim), |(row, column)| values[row * dim + column]);
        let vectors = Vectors::new(Ids::from_distinct(ids).unwrap(), values).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        if VectorFormat::of(&path).and_then(|format| format.check_ids(vectors.ids())).is_ok() {
            write_vectors(&path, &vectors).unwrap();
            prop_assert_eq!(read_vectors(&path).unwrap(), vectors);
        }
    }
}
