use std::io::Write;

use nettention_io::{ReadOptions, read_bytes};

use crate::{assert_refused, read_with};

#[track_caller]
fn assert_past_the_limit(name: &str, bytes: impl AsRef<[u8]>) {
    assert_refused(read_bytes(name, bytes.as_ref(), &ReadOptions::default()), &[name, "limit"]);
}

#[test]
fn long_and_wide_rows() {
    assert_past_the_limit("long.csv", format!("a,b\nc,{}\n", "x".repeat(65 << 20)));
    assert_past_the_limit("wide.csv", "a,".repeat(100_001));
}

#[test]
fn declared_shapes() {
    assert_past_the_limit(
        "vast.mtx",
        "%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1\n1 2\n",
    );
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 99999999999)}\n";
    assert_past_the_limit(
        "vast.npy",
        [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat(),
    );
}

#[test]
fn nesting() {
    assert_past_the_limit("deep.graphml", format!("<graphml>{}", "<graph>".repeat(100)));
    let deep = format!("{{\"a\": {}", "[".repeat(10_000));
    assert_refused(
        read_with("a,b\nb,c\n", &[("deep.json", &deep)], ReadOptions::default()),
        &["deep.json", "limit"],
    );
}

fn packed(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn unpacked_size() {
    assert_past_the_limit("blank.csv.gz", packed(&"\n".repeat(1 << 20)).repeat(1000));
}

#[test]
fn a_small_packed_file_that_would_parse_to_a_large_one() {
    let file = |start, middle: &str, times, end| {
        [packed(start), packed(&middle.repeat(1 << 18)).repeat(times), packed(end)].concat()
    };
    assert_past_the_limit("zeros.json.gz", file("[", "[0],", 4, "0]"));
    assert_past_the_limit("long.gml.gz", file("graph [ node [ id 1 ", "a 1 ", 40, "] ]"));
    let deep = format!("graph [ node [ id 1 {} [ {} ] ] ]", "k".repeat(1000), "a 1 ".repeat(70_000));
    assert_past_the_limit("deep.gml", deep);
}

#[test]
fn a_refusal_names_the_true_cause() {
    let said = |name, text: &str| {
        read_bytes(name, text.as_bytes(), &ReadOptions::default()).unwrap_err().to_string()
    };
    assert_eq!(
        said("e.csv", "a,b\nc,d\0\n"),
        "e.csv:2: this line holds a NUL byte, which is no part of text"
    );
    let default =
        format!("<attribute id='0' title='t'><default>{}</default></attribute>", "x".repeat(100_000));
    let nodes = String::from_iter((0..3000).map(|id| format!("<node id='{id}'/>")));
    let gexf = format!(
        "<gexf><graph><attributes class='node'>{default}</attributes><nodes>{nodes}</nodes></graph></gexf>"
    );
    assert!(
        said("g.gexf", &gexf).starts_with("g.gexf: the default values of its attributes would take over")
    );
}
