//! Formats that have no reader, and edge lists that only look like them.

use nettention_io::{ReadOptions, read_bytes};

use super::typed;
use crate::assert_refused;

#[test]
fn each_is_refused_by_its_name() {
    let cases: [(&str, &[u8], &str); 20] = [
        ("g", b"digraph{a->b}", "DOT"),
        ("g", b"/* made by\n a tool */\n// note\nstrict graph \"G 1\"\n{\na -- b;\n}\n", "DOT"),
        ("g", b"@prefix ex: <urn:ex:> .\nex:a ex:knows ex:b .\n", "RDF"),
        ("g", b"<urn:a> <urn:knows> <urn:b> .\n", "RDF"),
        ("g", b"<?xml version=\"1.0\"?><rdf:RDF></rdf:RDF>", "RDF"),
        ("g", b"{\"@context\": {}, \"@graph\": []}", "RDF"),
        ("g.gml", b"\n<!DOCTYPE html>\n<html lang=\"en\">", "HTML"),
        ("g.csv", b"version https://git-lfs.example/spec/v1\noid sha256:00\nsize 9\n", "Git LFS"),
        ("g", b"nodedef>name VARCHAR\na\n", "GDF"),
        ("g.lgl", b"# a\nb 1\n", "LGL"),
        ("g", b"\x80\x02}q\x00.", "pickle"),
        ("g", b"\x80\x05\x95\x05\0\0\0", "pickle"),
        ("g", b"PK\x03\x04\0\0archive/data.pkl", "PyTorch"),
        ("g.mat", b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        ("g", b"ARROW1\0\0", "Feather"),
        ("g.db", b"SQLite format 3\0", "SQLite"),
        ("g", b"RDX3\nX\n\0\0\0\x03", "RData"),
        ("g", b"X\n\0\0\0\x03", "RDS"),
        ("g.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "old or locked Excel"),
        ("g", b"BZh61AY&SY\0", "bzip2"),
    ];
    for (name, bytes, format) in cases {
        assert_refused(read_bytes(name, bytes, &ReadOptions::default()), &[format, "not read"]);
    }
}

#[test]
fn edge_lists_are_read_whatever_they_start_with() {
    for (name, text) in [
        ("g.net", "a b\nb c\n"),
        ("g.xls", "a\tb\nb\tc\n"),
        ("g.dl", "dl n\nn m\n"),
        ("g.gr", "c d\np c\n"),
        ("g", "graph tree {}\ntree path {}\n"),
        ("g", "graph tree {'weight': 2}\ntree path {'weight': 1}\n"),
        ("g", "ORCID1 RDX2\nRDX2 FEA1\n"),
    ] {
        assert_eq!(typed(name, text).map(|loaded| loaded.summary.edges).ok(), Some(2), "{text}");
    }
}
