//! Text that holds more than one edge in a row.

use nettention_io::Layout;

use crate::{assert_all, assert_refused, options, read_text, read_with, rows, rows_of};

#[test]
fn neighbours_in_cells_of_their_own_or_in_one() {
    let files = [
        "a b c d\nb c\nc d\nd\n",
        "d\na,b,c,d\nb,c\nc,d\n",
        "a: b c d\nb: c\nc: d\nd:\n",
        "name,friends\na,b;c;d\nb,c\nc,d\nd,\n",
        "id\tneighbours\na\tb c d\nb\tc\nc\td\n",
        "paper,refs\na,\"['b', 'c', 'd']\"\nb,['c']\nc,['d']\nd,[]\n",
    ];
    assert_all(files, "a-b a-c a-d b-c c-d", rows_of);
}

#[test]
fn names_with_spaces_and_commas_are_no_lists() {
    for (text, edges) in [
        ("person,city\na,New York\nb,Paris\nc,New Delhi\nd,San Jose\ne,Lima\nf,Oslo\n", 6),
        ("paper,author\na,\"Ng, A\"\nb,\"Li, A\"\nc,\"Ng, B\"\nd,\"Li, B\"\n", 4),
    ] {
        assert_eq!(read_text(text).unwrap().summary.edges, edges);
    }
}

#[test]
fn weights_or_neighbours_need_a_decision() {
    let text = "1 2 3\n2 3 4\n3 4 5\n4 5\n5\n";
    assert_refused(read_text(text), &["--layout edges", "--layout adjacency-list"]);
    let read =
        |layout| rows(&read_with(text, &[], options(|options| options.layout = Some(layout))).unwrap());
    assert_eq!(read(Layout::Edges), "1-2=3 2-3=4 3-4=5 4-5");
    assert_eq!(read(Layout::AdjacencyList), "1-2 1-3 2-3 2-4 3-4 3-5 4-5");
}

#[test]
fn square_matrices() {
    let named = [
        ",a,b,c,d\na,0,2,0,0\nb,2,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n",
        "\"a\" \"b\" \"c\" \"d\"\n\"a\" 0 2 0 0\n\"b\" 2 0 1 0\n\"c\" 0 1 0 1\n\"d\" 0 0 1 0\n",
        "a;b;c;d\n0;2,0;0;0\n2,0;0;1;0\n0;1;0;1\n0;0;1;0\n",
        "who\td\tc\tb\ta\na\t\t\t2\t-\nb\t\t1\t-\t\nc\t1\t-\t\t\nd\t-\t\t\t\n",
    ];
    assert_all(named, "a-b=2 b-c c-d", rows_of);
    let numbered = [
        "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
        ",0,1,2,3\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,1\n3,0,0,1,0\n",
        "0,1,2,0,1\n1,2,3,1,2\n",
    ];
    assert_all(numbered, "0-1 1-2 2-3", rows_of);
    let from_one = options(|options| (options.count_from, options.directed) = (Some(1), Some(true)));
    assert_eq!(rows(&read_with("0 1 0\n1 0 0\n0 0 0\n", &[], from_one).unwrap()), "1>2 2>1");
}

#[test]
fn two_mode_matrices() {
    let files = ["site,x,y,z\na,1,0,1\nb,0,1,0\nc,1,0,0\n", ";x;y;z\na;1;;1\nb;;1;\nc;1;;\n"];
    assert_all(files, "a-x a-z b-y c-x", rows_of);
    assert_eq!(read_text(files[0]).unwrap().summary.node_types, 2);
    assert_eq!(
        rows_of(&"1 0 0 0\n0 1 0 0\n0 0 0 1\n").unwrap(),
        "column:0-row:0 column:1-row:1 column:3-row:2"
    );
}

#[test]
fn ids_keep_their_commas_and_colons() {
    let files = [
        "(0, 1) (0, 2)\n(0, 2) (1, 2)\n",
        "(0, 1),(0, 2)\n(0, 2),(1, 2)\n",
        "(0, 1) (0, 2) {}\n(0, 2) (1, 2) {}\n",
    ];
    assert_all(files, "(0, 1)-(0, 2) (0, 2)-(1, 2)", rows_of);
    assert_all(["x::1\tx::2\nx::2\tx::3\n", "x::1 x::2\nx::2 x::3\n"], "x::1-x::2 x::2-x::3", rows_of);
    assert_eq!(rows_of(&"from,to\n\"a \\\"b\\\", c\",d\n").unwrap(), "a \"b\", c-d");
}
