//! The roles of an edge list's columns.

use nettention_graph::Repeats;
use nettention_io::{Error, Loaded, Reading};

use crate::{assert_all, assert_noted, assert_refused, options, read_text, read_with, rows, rows_of};

/// Distinct pairs without loops among `nodes` nodes, sorted by their source.
fn pairs(nodes: usize) -> Vec<(usize, usize)> {
    (0..nodes).flat_map(|node| [1, 3, 4].map(|step| (node, (node + step) % nodes))).collect()
}

fn list(nodes: usize, row: impl Fn(usize, usize, usize) -> String) -> String {
    pairs(nodes).into_iter().enumerate().map(|(at, (a, b))| row(at, a, b) + "\n").collect()
}

/// The columns of the source, target, weight, type and time, and the number of edges.
fn roles(loaded: &Loaded) -> String {
    let names = &loaded.summary.edge_columns;
    let names = [&names.source, &names.target, &names.weight, &names.edge_type, &names.time];
    format!("{} {}", names.map(|name| name.as_deref().unwrap_or("-")).join(" "), loaded.summary.edges)
}

type Row = fn(usize, usize, usize) -> String;

#[test]
fn unnamed_columns_get_roles_from_their_values() {
    let cases: [(Row, &str); 15] = [
        (|at, a, b| format!("{a} {} {b}", at % 3), "1 3 - 2 -"),
        (|at, a, b| format!("{},{a},{b}", 1 + at % 2), "2 3 - 1 -"),
        (|at, a, b| format!("{a:05}\t{}\t{b:05}", ["_part", "_kind"][at % 2]), "1 3 - 2 -"),
        (|at, a, b| format!("a{a};{};b{b}", ["eats", "fears"][at % 2]), "1 3 - 2 -"),
        (|at, a, b| format!("{} a{a} b{b}", ["pp", "pd"][at % 2]), "2 3 - 1 -"),
        (|at, a, b| format!("n{a} n{b} {}", ["pp", "pd"][at % 2]), "1 2 - 3 -"),
        (|at, a, b| format!("{a} {b} {at}"), "1 2 - - -"),
        (|at, a, b| format!("{a} {b} {}", 70 + at * at), "1 2 - - -"),
        (|at, a, b| format!("{at},{a},{b}"), "2 3 - - -"),
        (|at, a, b| format!("{} {} {}", 20 * (at / 2), 90_001 + a, 90_001 + b), "2 3 - - -"),
        (|at, a, b| format!("{a} {b} {}.25", 1_450_000_000 + at), "1 2 - - 3"),
        (|at, a, b| format!("{}\t{a}\t{b}", 1_450_000_000_000 + at), "2 3 - - 1"),
        (|at, a, b| format!("{a},{b},{}", 20_230_105 + at % 20), "1 2 - - 3"),
        (|at, a, b| format!("{a} {b} {}", 1995 + at % 20), "1 2 - - 3"),
        (|at, a, b| format!("{a}::{b}::0.{}::2020-01-31", 1 + at % 7), "1 2 3 - 4"),
    ];
    // The larger list is longer than the rows that are looked at in order.
    for nodes in [12, 900] {
        for (row, expected) in cases {
            let found =
                read_text(&list(nodes, row)).map(|loaded| roles(&loaded)).map_err(|error| error.to_string());
            assert_eq!(found, Ok(format!("{expected} {}", 3 * nodes)), "{}", row(0, 0, 1));
        }
    }
}

#[test]
fn plain_lists_stay_plain_and_quiet() {
    let cases: [Row; 5] = [
        |_, a, b| format!("{a} {b}"),
        |at, a, b| format!("{a} {b} {}", 1 + at % 5),
        |at, a, b| format!("{a}\t{b}\t{}", 1 + at * 37 % 101),
        |at, a, b| format!("n{a},n{b},0.{}", 1 + at % 9),
        |_, a, b| format!("{} {}", 1_500_000_000 + a, 1_500_000_000 + b),
    ];
    for (nodes, row) in [12, 900].into_iter().flat_map(|nodes| cases.map(|row| (nodes, row))) {
        let Loaded { summary, graph, .. } = read_text(&list(nodes, row)).unwrap();
        let is_plain = graph.kinds().is_none() && graph.edge_types().is_empty() && !graph.has_times();
        assert_eq!(
            (summary.edges, summary.warnings, is_plain),
            (3 * nodes, vec![], true),
            "{}",
            row(0, 0, 1)
        );
    }
}

#[test]
fn codes_with_a_zero_need_a_decision_unless_the_rows_are_counted() {
    let text = list(12, |at, a, b| format!("{a} {b} {}", at % 3));
    assert_refused(read_text(&text), &["--edge-type 3", "--weight 3", "--unweighted"]);
    let read =
        |change: fn(&mut nettention_io::ReadOptions)| roles(&read_with(&text, &[], options(change)).unwrap());
    assert_eq!(read(|options| options.edge_type = Some("3".into())), "1 2 - 3 - 36");
    assert_eq!(read(|options| options.weight = Some("3".into())), "1 2 3 - - 24");
    assert_eq!(roles(&read_text(&format!("36\n{text}")).unwrap()), "1 2 - 3 - 36");
}

#[test]
fn a_row_of_counts_is_no_edge() {
    let text = list(12, |_, a, b| format!("{a} {b}"));
    for (first, edges) in [("12 36", 36), ("36 12", 36), ("12 12 36", 36), ("12 35", 37)] {
        assert_eq!(read_text(&format!("{first}\n{text}")).unwrap().summary.edges, edges, "{first}");
    }
}

#[test]
fn types_and_times_in_any_order_and_spelling() {
    let files = [
        "source,relation,target,date\na,likes,b,2023-01-05\nb,pays,c,2023-01-06\n",
        "Timestamp;To;From;Edge Type\n1672876800;b;a;likes\n1672963200;c;b;pays\n",
        "h\tr\tt\tday\na\tlikes\tb\t20230105\nb\tpays\tc\t20230106\n",
        ":TYPE,:END_ID,created_at,:START_ID\nlikes,b,1672876800000,a\npays,c,1672963200000,b\n",
        "subject|predicate|object|sent\na|likes|b|5 Jan 2023\nb|pays|c|6 Jan 2023\n",
    ];
    assert_all(files, "a-b/likes@1672876800 b-c/pays@1672963200", rows_of);
    let none =
        options(|options| (options.edge_type, options.time) = (Some("none".into()), vec!["none".into()]));
    assert_eq!(rows(&read_with(files[0], &[], none).unwrap()), "a-b b-c");
}

#[test]
fn a_doubtful_date_is_no_time() {
    let text = "from,to,date\na,b,01/02/1970\n";
    let loaded = read_text(text).unwrap();
    assert_eq!((rows(&loaded).as_str(), loaded.summary.warnings.len()), ("a-b", 1));
    assert_refused(
        read_with(text, &[], options(|options| options.time = vec!["date".into()])),
        &["--date-order dmy"],
    );
    assert_eq!(
        rows_of(&"from,to,date\na,b,01/02/1970\nb,c,13/01/1970\n").unwrap(),
        "a-b@2678400 b-c@1036800"
    );
}

#[test]
fn a_foe_is_no_tie() {
    let files = [
        "from,to,rating\na,b,2\nb,c,-3\n",
        "from;to;Sign;weight\na;b;+;2\nb;c;-;3\n",
        "% sym signed\na b 2\nb c -3\n",
        "link_sentiment,count,u,v\n1,2,a,b\n-1,3,b,c\n",
    ];
    assert_all(files, "a-b=2 b-c=-3", rows_of);
    let text = "from,to,weight\na,b,2\nb,c,-3\n";
    assert_refused(read_text(text), &["edges.csv:3:", "--signed"]);
    for (signed, unweighted, expected) in
        [(true, false, "a-b=2 b-c=-3"), (true, true, "a-b b-c=-1"), (false, true, "a-b b-c")]
    {
        let loaded = read_with(
            text,
            &[],
            options(|options| (options.signed, options.unweighted) = (signed, unweighted)),
        )
        .unwrap();
        assert_eq!((rows(&loaded).as_str(), loaded.summary.negative_edges), (expected, usize::from(signed)));
    }
}

#[test]
fn only_marked_pairs_are_no_edges() {
    assert_all(["u,v,label\na,b,1\nb,c,0\n", "is_edge,from,to\nTrue,a,b\nFalse,b,c\n"], "a-b", rows_of);
    assert_all(
        ["from,to,weight,label\na,b,1,1\nb,c,1,0\n", "from,to,rating\na,b,1\nb,c,0\n"],
        "a-b b-c",
        rows_of,
    );
}

#[test]
fn direction_comes_from_the_file_or_an_option() {
    let files = [
        "% asym unweighted\na b\nb c\nc b\n",
        "# Directed graph\na b\nb c\nc b\n",
        "Source,Target,Type\na,b,Directed\nb,c,Undirected\n",
    ];
    assert_all(files, "a>b b>c c>b", rows_of);
    let read = |text, directed| {
        rows(&read_with(text, &[], options(|options| options.directed = Some(directed))).unwrap())
    };
    assert_eq!([read(files[2], false), read("from,to\nb,a\n", true)], ["a-b b-c", "b>a"]);
}

#[test]
fn repeats_are_merged_as_asked() {
    for (repeats, total) in [(Repeats::Max, 12.0), (Repeats::Sum, 18.0), (Repeats::Count, 4.0)] {
        let text = "from,to,weight\na,b,10\na,b,5\nb,a,1\nb,c,2\n";
        assert_eq!(
            read_with(text, &[], options(|options| options.repeats = Some(repeats)))
                .unwrap()
                .summary
                .total_weight,
            total
        );
    }
}

#[test]
fn proteins_go_by_their_fullest_names() {
    let files = [
        "Interaction,Locus A,Locus B,Symbol A,Symbol B,Organism A,Organism B\n51,-,-,a,b,9606,9606\n57,-,-,b,c,9606,9606\n",
        "Taxid 1\tTaxid 2\tMethod\tGene 1\tGene 2\n9606\t9606\tx\ta\tb\n9606\t9606\tx\tb\tc\n",
    ];
    assert_all(files, "a-b b-c", rows_of);
}

#[test]
fn types_and_kinds_have_limits() {
    let many = |header: &str, row: Row| read_text(&format!("{header}\n{}", list(6000, row)));
    assert_refused(
        many("from,to,type", |at, a, b| format!("{a},{b},t{}", if at < 4000 { 0 } else { at / 3 })),
        &["4096", "--edge-type none"],
    );
    assert_refused(
        many("x_id,x_type,y_id,y_type", |at, a, b| format!("{a},k{at},{b},k")),
        &["edges.csv:", "64", "--one-mode"],
    );
}

fn read_as(text: &str, reading: &Reading) -> Result<Loaded, Error> {
    let stored = serde_json::from_str(&serde_json::to_string(reading).unwrap()).unwrap();
    read_with(text, &[], options(|options| options.saved_reading = Some(stored)))
}

#[test]
fn a_saved_reading_reads_later_files_alike() {
    let chosen = options(|options| {
        (options.source, options.target, options.weight) =
            (Some("c".into()), Some("a".into()), Some("b".into()));
        (options.directed, options.two_mode, options.signed) = (Some(true), Some(true), true);
    });
    let first = read_with("a,b,c\n1,2,1\n", &[], chosen).unwrap();
    let later = read_as("b,type,c,a\n-4,x,7,8\n", &first.reading).unwrap();
    assert_eq!(rows(&later), "source:7>target:8=-4");

    let unprefixed = read_text("user,item\nu,i\n").unwrap().reading;
    let later = read_as("user,item\nu,i\nx,x\n", &unprefixed).unwrap();
    assert_eq!(rows(&later), "i-u item:x-user:x");
    assert_noted(&later, "count as new");
}

#[test]
fn a_file_without_decisions_gets_the_plain_view_of_the_present_reading() {
    for (text, expected) in [
        ("userId,movieId,rating,timestamp\n1,2,4.0,1510000101\n1,3,-2.5,1510000950\n", "1-2 1-3"),
        ("a b 1450000000.5\n", "a-b"),
        ("% asym\n1 2\n2 1\n", "1-2"),
        ("% bip\n1 1\n", "left:1-right:1"),
        ("from,to,type\na,b,x\na,\\N,y\n", "a-b"),
    ] {
        let loaded = read_as(text, &Reading::default()).unwrap();
        assert_eq!((rows(&loaded).as_str(), loaded.graph.kinds()), (expected, None));
    }
    let of_simple_file = read_text("from,to\na,b\n").unwrap().reading;
    assert_eq!(read_as("from,to\na,b\na,\\N\n", &of_simple_file).unwrap().summary.nodes, 2);
}

#[test]
fn a_log_joins_who_acted_and_on_what() {
    fn action(at: usize) -> &'static str {
        ["view", "cart", "buy"][at % 3]
    }
    let cases: [(&str, Row, &str); 4] = [
        (
            "visitorid,event,itemid",
            |at, a, b| format!("{a},{},{}", action(at), 50 + b),
            "visitorid itemid - event -",
        ),
        (
            "ts;Action;user;item",
            |at, a, b| format!("{};{};u{a};i{b}", 1_500_000_000 + at, action(at)),
            "user item - Action ts",
        ),
        (
            "event_time,event_type,product_id,category_id,user_id",
            |at, a, b| format!("2020-01-31,{},{},{},{a}", action(at), 50 + b, 90 + b % 3),
            "user_id product_id - event_type event_time",
        ),
        (
            "InvoiceNo,StockCode,Quantity,InvoiceDate,CustomerID",
            |at, a, b| format!("{},S{b},2,2020-01-31,{a}", 500 + at / 2),
            "CustomerID StockCode - - InvoiceDate",
        ),
    ];
    for (header, row, expected) in cases {
        assert_eq!(
            roles(&read_text(&format!("{header}\n{}", list(12, row))).unwrap()),
            format!("{expected} 36")
        );
    }
}

#[test]
fn users_are_the_sources_wherever_they_stand() {
    let text = "book_id,user_id\nb,u\nc,u\n";
    let loaded = read_text(text).unwrap();
    assert_eq!(roles(&loaded), "user_id book_id - - - 2");
    assert_eq!(roles(&read_as(text, &loaded.reading).unwrap()), roles(&loaded));
    let asked = read_with(text, &[], options(|options| options.source = Some("book_id".into()))).unwrap();
    assert_eq!(roles(&asked), "book_id user_id - - - 2");
    assert_eq!(roles(&read_as(text, &asked.reading).unwrap()), roles(&asked));
}

#[test]
fn a_users_row_is_a_tie_even_without_an_amount() {
    let text = "user,game,value\nu,a,0\nu,b,0.5\nv,c,7\nv,a,-2\n";
    let loaded = read_text(text).unwrap();
    assert_eq!(rows(&loaded), "a-u=0.1 a-v=-2 b-u=0.5 c-v=7");
    assert_eq!(rows(&read_as("user,game,value\nw,a,0\n", &loaded.reading).unwrap()), "a-w=0.1");
    assert_all(
        ["user,game,value\nu,a,0\nu,b,1\nv,c,1\n", "from,to,value\nu,a,0\nu,b,1\nv,c,1\n"],
        "b-u c-v",
        rows_of,
    );
    assert_eq!(rows_of(&"user,item,qty\nu,a,3\nu,a,-3\n").unwrap(), "a-u a-u=-1");
    let unrated = "user,item,rating\nu,a,-1\nu,b,6\nv,c,7\nv,a,9\n";
    assert_eq!(rows_of(&unrated).unwrap(), "a-u a-v=9 b-u=6 c-v=7");
    assert!(read_with(unrated, &[], options(|options| options.signed = true)).unwrap().graph.is_signed());
}

#[test]
fn a_rare_label_deletes_no_edges() {
    let text = format!("from,to,label\n{}", list(12, |at, a, b| format!("{a},{b},{}", at == 5)));
    assert_refused(read_text(&text), &["--weight label", "--unweighted"]);
    let edges = |change: fn(&mut nettention_io::ReadOptions)| {
        read_with(&text, &[], options(change)).unwrap().summary.edges
    };
    assert_eq!(
        [edges(|options| options.unweighted = true), edges(|options| options.weight = Some("label".into()))],
        [36, 1]
    );
}

#[test]
fn rows_keep_their_other_cells_and_end_at_the_cut_off() {
    let text =
        "from,to,amount,note,date\na,b,5,x,2020-01-01\nb,a,7,y,2020-01-02\nb,,1,,\nb,c,9,z,2020-01-03\n";
    let read = |at: &str| {
        let chosen = options(|options| {
            (options.keep_edges, options.at, options.ignore) = (true, Some(at.into()), vec!["note".into()]);
        });
        read_with(text, &[], chosen)
    };
    let Loaded { edge_rows, graph, .. } = read("2020-01-03").unwrap();
    let [amounts] = edge_rows.columns.columns() else { panic!("{:?}", edge_rows.columns) };
    let row = |(at, edge): (usize, &nettention_graph::Edge)| {
        format!("{}:{}", graph.ids().name(edge.source), amounts.cell(at))
    };
    assert_eq!(Vec::from_iter(edge_rows.edges.iter().enumerate().map(row)), ["a:5", "b:7"]);
    assert_eq!(graph.node_count(), 2);
    assert_refused(read("2019-01-01"), &["no edge is dated before"]);
    assert_refused(read("soon"), &["\"soon\" is no time"]);
}

/// 200 rows, each made from its number, a user below 20 and an item below 31.
fn log(header: &str, row: impl Fn(usize, usize, usize) -> String) -> Loaded {
    let rows = (0..200).map(|at| row(at, at * at % 97 % 20, at * 7 % 31) + "\n");
    read_text(&(header.to_owned() + &String::from_iter(rows))).unwrap()
}

#[test]
fn sales_join_customers_and_products_whatever_their_codes_look_like() {
    let header = "InvoiceNo,StockCode,InvoiceDate,CustomerID,Country\n";
    let code = |item: usize| format!("{}{}", 850 + item, if item < 4 { "A" } else { "" });
    let sales = log(header, |at, user, item| {
        format!("{},{},2011-01-05,{user},land {}", 5000 + at / 3, code(item), user * 9 + item % 2)
    });
    assert_eq!(sales.summary.edge_columns.target.as_deref(), Some("StockCode"));
}

#[test]
fn a_log_without_a_header_has_deeds_and_categories() {
    let (deed, time) = (|at: usize| ["view", "view", "buy"][at % 3], |at: usize| 1_600_000_000 + 99 * at);
    let found = log("", |at, user, item| format!("{},{user},{},{}", time(at), deed(at), 2000 + item))
        .summary
        .edge_columns;
    assert_eq!([found.target, found.edge_type, found.weight], [Some("4".into()), Some("3".into()), None]);
    let found = log("", |at, user, item| {
        format!("{user},{},{},{},{}", 2000 + item, 70_000 + item % 5, deed(at), time(at))
    });
    assert_eq!((found.summary.edge_columns.weight, found.summary.edge_types), (None, 2));
}

#[test]
fn a_dated_payment_of_nothing_is_a_tie() {
    let paid = log("from,to,value,date\n", |at, user, item| format!("a{user},a{item},{},2024-01-05", at % 3));
    assert_eq!(paid.summary.zero_weights, 0);
}

#[test]
fn equal_numbers_under_unlike_keys_need_a_decision() {
    assert_refused(read_text("sensor_id,gateway_id\n1,2\n2,3\n3,1\n4,1\n"), &["--two-mode", "--one-mode"]);
}

#[test]
fn a_typed_reading_refuses_edges_without_types() {
    let saved = read_text("source,target,type\na,b,likes\nb,c,pays\nc,a,pays\n").unwrap().reading;
    let mut options = options(|options| options.saved_reading = Some(saved));
    assert_refused(
        read_with("source,target\na,b\n", &[], options.clone()),
        &["these have none", "--edge-type"],
    );
    options.edge_type = Some("none".into());
    assert_eq!(rows(&read_with("source,target\na,b\n", &[], options).unwrap()), "a-b");
}

#[test]
fn spellings_of_a_type_are_one_and_a_type_is_no_missing_end() {
    let loaded = read_text("source,target,type\na,b,pays\nb,c,Pays\nc,a,pays.\na,d,M\nb,d,m\n").unwrap();
    assert_eq!(loaded.graph.edge_types(), ["pays", "M", "m"]);
    let later = options(|options| options.saved_reading = Some(loaded.reading));
    assert_eq!(rows(&read_with("source,target,type\na,b,PAYS\n", &[], later).unwrap()), "a-b/pays");
    assert_refused(read_text("source,weight,type\na,1,pays\nb,2,pays\n"), &["one end is missing"]);
}
