//! Kinds of node, their tables, and several labels.

use nettention_graph::FieldKind;
use nettention_io::{Loaded, ReadOptions};

use crate::{assert_all, assert_noted, assert_refused, fields, options, read_text, read_with, row, rows};

const PAIRS: &str = "1,1\n1,2\n2,3\n2,1\n";

fn kinds(loaded: &Loaded) -> String {
    Vec::from_iter(loaded.summary.node_kinds.iter().map(|kind| format!("{}:{}", kind.name, kind.nodes)))
        .join(" ")
}

#[test]
fn headers_tell_two_id_spaces_from_one() {
    for (header, expected) in [
        ("userId,movieId", "user:2 movie:3"),
        ("user_id:token,item_id:token", "user:2 item:3"),
        ("Patient ID,Drug ID", "patient:2 drug:3"),
        ("userid,isbn", "user:2 book:3"),
        ("hive_id,flower_id", "hive:2 flower:3"),
        (":END_ID(Show),:START_ID(Player)", "Player:3 Show:2"),
        (":START_ID(P),:END_ID(P)", ""),
        ("user_id,friend_id", ""),
        ("paper_id,cited_paper_id", ""),
        ("user1,user2", ""),
        ("source,target", ""),
    ] {
        assert_eq!(kinds(&read_text(&format!("{header}\n{PAIRS}")).unwrap()), expected, "{header}");
    }
}

#[test]
fn options_decide_either_way() {
    let read = |header, two_mode| {
        rows(
            &read_with(
                &format!("{header}\n1,1\n1,2\n"),
                &[],
                options(|options| options.two_mode = Some(two_mode)),
            )
            .unwrap(),
        )
    };
    assert_eq!(read("user,item", false), "1-2");
    assert_eq!(read("from,to", true), "source:1-target:1 source:1-target:2");
    assert_noted(&read_text("1 1 5\n1 2 4\n2 3 3\n3 1 4\n").unwrap(), "--two-mode");
}

#[test]
fn ids_are_prefixed_only_where_kinds_share_one() {
    let loaded = read_text("user,item\nu1,i1\nu2,i1\n").unwrap();
    assert_eq!((rows(&loaded).as_str(), kinds(&loaded).as_str()), ("i1-u1 i1-u2", "user:2 item:1"));
    let files = [
        "x_id,x_type,y_id,y_type\n5,drug,5,gene\n",
        "type1,node1,type2,node2\ndrug,5,gene,5\n",
        "source,target,target_type,source_type\n5,5,gene,drug\n",
    ];
    assert_all(files, "drug:5-gene:5", crate::rows_of);
}

#[test]
fn each_table_finds_its_kind() {
    let (ages, prices) = ("1,30\n2,40\n", "1,5\n2,6\n3,7\n");
    let cases = [
        ("user_id,item_id", [("a.csv", "user_id"), ("b.csv", "item_id")]),
        ("user_id,item_id", [("users.csv", "id"), ("all_items.csv", "id")]),
        ("user_id,item_id", [("a.csv", "id"), ("b.csv", "id")]),
        ("source,target", [("users.csv", "id"), ("items.csv", "id")]),
        ("hive,flower", [("a.csv", "hive"), ("b.csv", "flower")]),
    ];
    assert_all(
        cases,
        "[1.0, 0.0, 0.0, 0.0, 0.0] [0.0, 0.0, 1.0, 0.0, 0.0] 5",
        |(header, [first, second])| {
            let tables = [format!("{},age\n{ages}", first.1), format!("{},price\n{prices}", second.1)];
            let loaded = read_with(
                &format!("{header}\n{PAIRS}"),
                &[(first.0, &tables[0]), (second.0, &tables[1])],
                ReadOptions::default(),
            )?;
            let [source, target] = [0, 1].map(|node| row(&loaded, loaded.graph.ids().name(node)));
            Ok(format!("{source:?} {target:?} {}", loaded.summary.nodes))
        },
    );
    let unclear =
        read_with("user,item\n1,2\n2,1\n", &[("a.csv", "id,x\n1,5\n2,6\n")], ReadOptions::default());
    assert_refused(unclear, &["a.csv", "several kinds"]);
}

#[test]
fn one_table_may_hold_all_kinds() {
    let tables = ["id,is,x\n1,user,a\n1,Item,b\n", "id,x\nuser:1,a\nitem:1,b\n"];
    assert_all(tables, "2 [1.0, 0.0]", |table| {
        let loaded = read_with("user,item\n1,1\n", &[("n.csv", table)], ReadOptions::default())?;
        let user = row(&loaded, "user:1");
        Ok(format!("{} {:?}", loaded.summary.nodes, &user[user.len() - 2..]))
    });
}

#[test]
fn tables_that_share_out_the_nodes_are_kinds() {
    let tables = [("people.csv", "id,age\na,30\nb,40\n"), ("films.csv", "id,length\nx,90\ny,99\n")];
    assert_eq!(
        kinds(&read_with("from,to\na,x\nb,y\n", &tables, ReadOptions::default()).unwrap()),
        "people:2 film:2"
    );
}

#[test]
fn several_labels_in_rows_or_in_a_cell() {
    let read = |table: &str, types| {
        let chosen = options(|options| (options.label, options.types) = (Some("y".into()), types));
        read_with("from,to\n1,2\n2,3\n", &[("n.csv", table)], chosen).map(|loaded| loaded.labels.unwrap())
    };
    let tables = [
        "id,y\n1,a\n2,b\n1,b\n3,c\n3,a\n",
        "id,y\n1,a|b\n2,b\n3,c|a\n",
        "id,y\n1,\"a, b\"\n2,b\n3,\"c, a\"\n",
        "id\ty\n1\t['a', 'b']\n2\t['b']\n3\t['c', 'a']\n",
        r#"[{"id": 1, "y": ["a", "b"]}, {"id": 2, "y": ["b"]}, {"id": 3, "y": ["c", "a"]}]"#,
    ];
    assert_all(tables, r#"["a", "b", "c"] Some([[0, 1], [1], [0, 2]])"#, |table| {
        read(table, Vec::new()).map(|labels| format!("{:?} {:?}", labels.names, labels.several))
    });
    assert_eq!(
        read(tables[1], vec![("y".into(), FieldKind::Categorical)]).unwrap().names,
        ["a|b", "b", "c|a"]
    );
    assert_eq!(read("id;y\n1;1,5\n2;1\n3;5,1\n", Vec::new()).unwrap().several, None);
    assert_refused(read("id,x,y\n1,p,a\n1,q,b\n", Vec::new()), &["n.csv:3:", "\"x\""]);
}

#[test]
fn nulls_are_blank_and_lists_of_numbers_are_vectors() {
    let table = "id\tteam\tv\na\tred\t[0.5, -1]\nb\t\\N\t\\N\nc\tblue\t[ 2.  0.25]\n";
    let loaded = read_with("from,to\na,b\nb,c\n", &[("n.tsv", table)], ReadOptions::default()).unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|id| row(&loaded, id)),
        [[0.0, 1.0, 0.5, -1.0], [0.0; 4], [1.0, 0.0, 2.0, 0.25]],
        "{}",
        fields(&loaded)
    );
}

#[test]
fn a_table_may_count_a_matrix_from_one() {
    let read = |table, count_from| {
        read_with(
            "0 1 0\n1 0 1\n0 1 0\n",
            &[("n.csv", table)],
            options(|options| options.count_from = count_from),
        )
        .unwrap()
    };
    assert_eq!(rows(&read("id,x\n1,5\n2,6\n3,7\n", None)), "1-2 2-3");
    assert_eq!(rows(&read("id,x\n1,5\n2,6\n3,7\n", Some(0))), "0-1 1-2");
    assert_eq!(rows(&read("id,x\n0,5\n1,6\n2,7\n", None)), "0-1 1-2");
    assert_noted(&read("id,x\n1,5\n2,6\n", None), "--count-from 1");
    let features = options(|options| options.nodes = vec![crate::fixture("features.npy")]);
    assert_eq!(row(&read_with("from,to\n1,2\n3,4\n4,5\n", &[], features).unwrap(), "1"), [1.0, 0.0, 2.0]);
}

#[test]
fn ratings_without_a_header_join_users_and_items() {
    let list = |items: usize, skips_loops: bool| {
        let pairs = (1..=20).flat_map(|user| (0..6).map(move |at| (user, 1 + (user * 7 + at * 5) % items)));
        let row = |(user, item): (usize, usize)| {
            format!("{user}\t{item}\t{}\t{}\n", 3 + (user + item) % 3, 881_000_000 + item)
        };
        read_text(&String::from_iter(pairs.filter(|(user, item)| !skips_loops || user != item).map(row)))
    };
    assert_eq!(kinds(&list(31, false).unwrap()), "user:20 item:31");
    assert_eq!(kinds(&list(19, true).unwrap()), "");
    assert_refused(list(19, false), &["--two-mode", "--one-mode"]);
}

#[test]
fn tables_with_other_ids_and_the_same_columns_are_one() {
    let read = |tables: &[(&str, &str)]| {
        let loaded =
            read_with("from,to\na,b\nc,d\n", tables, options(|options| options.label = Some("y".into())))?;
        let labelled = loaded.summary.label.as_ref().unwrap().labelled;
        Ok(format!(
            "{} {} {labelled} {}",
            fields(&loaded),
            loaded.summary.node_types,
            row(&loaded, "a") == row(&loaded, "c")
        ))
    };
    let first = ("old.csv", "id,age,team,y\na,30,red,p\nb,40,blue,q\n");
    let unlabelled = ["id,age,team\nc,30,red\nd,50,blue\n", "Team;age;id;y\nred;30;c;\nblue;50;d;\n"];
    assert_all(unlabelled, "age:Numeric team:Categorical 1 2 true", |second| {
        read(&[first, ("b.csv", second)])
    });
    let labelled = ("b.csv", "id,age,team,y\nc,30,red,q\nd,50,blue,p\n");
    assert_eq!(read(&[first, labelled]).unwrap(), "age:Numeric team:Categorical 1 4 true");
}

#[test]
fn ids_that_lost_their_zeros_find_their_rows() {
    let (padded, bare) = (["012", "345", "007"], ["12", "345", "7"]);
    let cases = [("from,to", padded, bare), ("from,to", bare, padded), ("user,item", bare, padded)];
    assert_all(cases, "007 012 345", |(header, [a, b, c], [x, y, z])| {
        let target = if *header == "from,to" { c } else { &"i" };
        let edges = format!("{header}\n{a},{target}\n{b},{target}\n{c},{target}\n");
        let loaded = read_with(
            &edges,
            &[("users.csv", &format!("id,age\n{x},1\n{y},2\n{z},3\n"))],
            ReadOptions::default(),
        )?;
        let mut ids = Vec::from_iter(
            loaded.graph.ids().iter().filter(|id| !row(&loaded, id).iter().all(|&value| value == 0.0)),
        );
        ids.sort();
        Ok(ids.join(" "))
    });
}

#[test]
fn ids_that_became_floats_or_lost_digits_in_other_ways() {
    let table = [("people.csv", "id,age\n00371,30\n00042,41\n12000,52\n")];
    let loaded =
        read_with("source,target\n371.0,42.0\n42.0,12000.0\n", &table, ReadOptions::default()).unwrap();
    assert_eq!((loaded.summary.nodes, loaded.summary.isolated), (3, 0));
    let id = |at: u64| 402_282_562_124_876_969 + at * 1_000_003;
    let rows = String::from_iter((0..8).map(|at| format!("{},{}\n", id(at), id(at + 1) as f64 as u64)));
    for text in [&*rows, "source;target\n402282562124876969;4,02283E+17\n"] {
        assert_refused(crate::read_text(text), &["lost digits"]);
    }
}
