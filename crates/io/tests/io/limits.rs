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

#[test]
fn unpacked_size() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(&vec![b'\n'; 1 << 20]).unwrap();
    assert_past_the_limit("blank.csv.gz", packer.finish().unwrap().repeat(1000));
}
