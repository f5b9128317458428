use std::io::Write;

use nettention_encoding::DecimalMark;
use nettention_io::{Error, Loaded, Part, ReadOptions, read_bytes};

use crate::{assert_all, assert_noted, assert_refused, edges, options};

fn read(text: impl AsRef<[u8]>) -> Result<Loaded, Error> {
    read_bytes("edges.csv", text.as_ref(), &ReadOptions::default())
}

fn spelled(text: &&str) -> Result<String, Error> {
    Ok(edges(&read(text)?))
}

#[test]
fn weighted_lists_as_people_save_them() {
    let files = [
        "source,target,weight\nAda,Bo,2.5\nBo,Cy,1\nCy,Di,0.5\n",
        "source,target,weight\r\nAda,Bo,2.5\r\nBo,Cy,1\r\nCy,Di,0.5",
        "source,target,weight\rAda,Bo,2.5\rBo,Cy,1\rCy,Di,0.5\r",
        "\u{feff}source;target;weight\nAda;Bo;2,5\nBo;Cy;1\nCy;Di;0,5\n;;\n;;\n",
        "sep=;\nVon;Nach;Gewicht\nAda;Bo;2,50\nBo;Cy;1,00\nCy;Di;0,50\n",
        "Ada;Bo;2,5\nBo;Cy;1,0\nCy;Di;0,5\n",
        "Ada\tBo\t2,5\nBo\tCy\t1,0\nCy\tDi\t0,5\n",
        "Ada Bo 2,5\nBo Cy 1,0\nCy Di 0,5\n",
        "from|to|weight\nAda|Bo|2.5\nBo|Cy|1\nCy|Di|.5\n",
        "  Ada   Bo  2.5\n  Bo \t Cy    1\n\n  Cy    Di 5e-1\n",
        "\"source\", \"target\", \"weight\"\n\"Ada\", \"Bo\", \"2,5\"\n\"Bo\", \"Cy\", \"1\"\n\"Cy\", \"Di\", \"0,5\"\n",
        "source,target,weight,\nAda,Bo,2.5,\nBo,Cy,,\nCy,Di,0.5,\n",
        "Who knows whom\nExported on 2024-01-31, by Ada\n\nsource,target,weight\nAda,Bo,2.5\nBo,Cy,1\nCy,Di,0.5\n",
        "Contacts,,\n,,\nPerson,Friend,Weight\nAda,Bo,2.5\nBo,Cy,1\nCy,Di,0.5\n,,\nSource: our survey,,\n",
        "source,target,weight\nAda,Bo,2.5\nsource,target,weight\nBo,Cy,1\nCy,Di,0.5\n",
        "weight,target,source\n2.5,Bo,Ada\n1,Cy,Bo\n0.5,Di,Cy\n",
        "```csv\nsource,target,weight\nAda,Bo,2.5\nBo,Cy,1\nCy,Di,0.5\n```\n",
        "source,target,weight (h)\nAda,Bo,2.5\nBo,Cy,1\nCy,Di,0.5\nTotal,,4\n",
        // pandas, R, Gephi, Neo4j, psql and NetworkX.
        ",source,target,weight\n0,Ada,Bo,2.5\n1,Bo,Cy,1.0\n2,Cy,Di,0.5\n",
        ",0,1,2\n0,Ada,Bo,2.5\n1,Bo,Cy,1.0\n2,Cy,Di,0.5\n",
        "0,1,2\nAda,Bo,2.5\nBo,Cy,1.0\nCy,Di,0.5\n",
        "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"Ada\",\"Bo\",2.5\n\"2\",\"Bo\",\"Cy\",1\n\"3\",\"Cy\",\"Di\",0.5\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"Ada\" \"Bo\" 2.5\n\"2\" \"Bo\" \"Cy\" 1\n\"3\" \"Cy\" \"Di\" 0.5\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"Ada\",\"Bo\",2.5\n\"2\",\"Bo\",\"Cy\",1\n\"3\",\"Cy\",\"Di\",0.5\n",
        "Source,Target,Type,Id,Label,Weight\nAda,Bo,Undirected,0,,2.5\nBo,Cy,Undirected,1,,1.0\nCy,Di,Undirected,2,,0.5\n",
        ":START_ID,weight:float,:END_ID,:TYPE\nAda,2.5,Bo,KNOWS\nBo,1,Cy,KNOWS\nCy,0.5,Di,KNOWS\n",
        " source | target | weight\n--------+--------+-------\n Ada    | Bo     |    2.5\n Bo     | Cy     |      1\n Cy     | Di     |    0.5\n(3 rows)\n",
        "| source | target | weight |\n|:--|:--|--:|\n| Ada | Bo | 2.5 |\n| Bo | Cy | 1 |\n| Cy | Di | 0.5 |\n",
        "Ada Bo {'weight': 2.5, 'kind': 'a, b'}\nBo Cy {}\nCy Di {'weight': np.float64(0.5)}\n",
        "Ada,Bo,{'weight': 2.5, 'year': 2020}\nBo,Cy,{}\nCy,Di,{'weight': 0.5}\n",
    ];
    assert_all(files, "Ada-Bo=2.5 Bo-Cy=1 Cy-Di=0.5", spelled);
}

#[test]
fn numbered_lists_as_programs_save_them() {
    let files = [
        "0,1\n1,2\n2,30\n",
        "u,v\n0,1\n1,2\n2,30\n",
        "id_1,id_2\n0,1\n1,2\n2,30\n",
        ",0,1\n0,0,1\n1,1,2\n2,2,30\n",
        "# Directed graph\n# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n0\t1\n1\t2\n2\t30\n",
        "#source,target\n0,1\n1,2\n#1,5\n2,30\n",
        "% sym unweighted\n% 3 4 4\n0 1 \n1 2 \n2 30 \n",
        "% asym positive\n0 1 1 1167609600\n1 2 1 1167609700\n2 30 1 1167609800\n",
        "0 1 1167609600\n1 2 1167609700\n2 30 1167609800\n",
        "0 1 {}\n1 2 {}\n2 30 {}\n",
        "date,a,b\n2024-01-31,0,1\n2024-02-01,1,2\n2024-02-02,2,30\n",
        "source,target\n0,1.0\n1,2.0\n2,30.0\n4,\n",
        "0 1 # first\n1 2\n2 30 # last one\n",
    ];
    assert_all(files, "0-1=1 1-2=1 2-30=1", spelled);
}

#[test]
fn the_column_numbers_of_pandas_are_told_from_the_same_edge() {
    assert_noted(&read("0,1\n5,6\n").unwrap(), "--header");
    let headed = options(|options| options.header = Some(true));
    assert_eq!(edges(&read_bytes("edges.csv", b"0,1\n5,6\n0,1\n", &headed).unwrap()), "0-1=1 5-6=1");
}

#[test]
fn long_lists_keep_their_ids_in_order() {
    let id = |node: usize| match node % 4 {
        0 => node.to_string(),
        1 => format!("0{}", node - 1),
        2 => format!("n{node}"),
        _ => format!("a name of many letters, {node}"),
    };
    let rows = (0..6000).map(|row| format!("{};{};{}\n", id(row % 3000), id(row % 3000 + 1), 1 + row / 2));
    let loaded = read(String::from_iter(rows)).unwrap();
    assert!(loaded.graph.ids().iter().eq((0..=3000).map(id)));
    assert!(loaded.graph.weighted_edges().eq((0..3000).map(|node| (
        node,
        node + 1,
        (1501 + node / 2) as f32
    ))));
    assert_eq!(loaded.summary.repeated_edges, 3000);
}

#[test]
fn ids_that_lost_digits_are_refused() {
    let long = |end: &str| {
        String::from_iter((11..19).map(|at| format!("16973440914646832{at},1697344091464{at}{end}\n")))
    };
    for rows in
        ["17,1.23457E+14\n", "17,1.3231957838958292e+18\n", "17,1323195783895829248.0\n", &long("0000")]
    {
        assert_refused(read(format!("from,to\n{rows}")), &["has lost digits"]);
    }
    for rows in ["1.000000000000000000e+00,1.200000000000000000e+11\n", "2310009E13,K+12\n", &long("0001")] {
        assert!(read(format!("from,to\n{rows}")).is_ok(), "{rows}");
    }
    assert_refused(read("from,to\n012,13\n013,14\n014,12\n"), &["leading zeros", "\"012\" and \"12\""]);
}

#[test]
fn ids_may_look_like_the_layout() {
    for (text, expected) in [
        ("a?x;y,b?x;y\nb?x;y,c?x;y\n", "a?x;y-b?x;y=1 b?x;y-c?x;y=1"),
        ("\"Ng, A\" \"Li, B\"\n\"Li, B\" \"Wu, C\"\n", "Li, B-Ng, A=1 Li, B-Wu, C=1"),
        ("#a #b {'weight': 2}\n#b #c {'weight': 3}\n", "#a-#b=2 #b-#c=3"),
        ("source,target\nsource,sink\n", "sink-source=1"),
    ] {
        assert_all([text], expected, spelled);
    }
}

#[test]
fn rows_of_plain_numbers_are_read_like_quoted_ones() {
    let ids = ["0", "7", "07", "00", "33554432", "99999999", "123456789", "12345678", "7a", "-7"];
    let list = |quote: &str, separator: &str, end: &str| {
        let row = |at: usize| {
            [ids[at % 10], ids[at / 7 % 10]].map(|id| format!("{quote}{id}{quote}")).join(separator)
        };
        String::from_iter((0..2500).map(|at| row(at) + end))
    };
    let outcome = |text: String| {
        read(text)
            .map(|loaded| (loaded.graph.ids().clone(), edges(&loaded), loaded.summary.repeated_edges))
            .unwrap()
    };
    for (separator, end) in [(",", "\n"), (" ", "\n"), ("\t", "\r\n")] {
        assert_eq!(outcome(list("", separator, end)), outcome(list("\"", separator, end)));
    }
    assert_refused(read(list("", ",", "\r\n") + "1,2,3\n"), &["edges.csv:2501:"]);
}

#[test]
fn ids_come_back_as_given() {
    let loaded = read(
        "source,target\n007,7\nNA,null\n\"Smith, \"\"J\"\"\",東京 駅\n1e3,1000\n#tag,\" x \"\nNone,nan\n",
    )
    .unwrap();
    let ids =
        ["007", "7", "NA", "null", "Smith, \"J\"", "東京 駅", "1e3", "1000", "#tag", " x ", "None", "nan"];
    assert_eq!(Vec::from_iter(loaded.graph.ids().iter()), ids);
    assert_eq!(loaded.summary.edges, 6);
}

#[test]
fn names_without_a_header_are_an_edge() {
    let files = [
        "Ada Ng,Bo Li\nBo Li,Cy Wu\n",
        "Ada Ng\tBo Li\nBo Li\tCy Wu\n",
        "\"Ada Ng\" \"Bo Li\"\n\"Bo Li\" \"Cy Wu\"\n",
    ];
    assert_all(files, "Ada Ng-Bo Li=1 Bo Li-Cy Wu=1", spelled);
}

#[test]
fn loops_repeats_and_zero_weights_are_counted() {
    let loaded = read("a,b,1\na,b,3\nb,a,2\nc,c,1\nc,d,0\ne,,\n").unwrap();
    let summary = &loaded.summary;
    assert_eq!(edges(&loaded), "a-b=3");
    assert_eq!(
        [summary.repeated_edges, summary.reversed_edges, summary.self_loops, summary.zero_weights],
        [1; 4]
    );
    assert_eq!((summary.nodes, summary.isolated), (5, 3));
    assert_noted(&loaded, "undirected");
}

#[test]
fn the_two_sides_of_a_konect_file_stay_apart() {
    assert_eq!(edges(&read("% bip unweighted\n1 1\n1 2\n").unwrap()), "left:1-right:1=1 left:1-right:2=1");
}

#[test]
fn packed_and_wide_text_is_decoded() {
    let text = "source,target\nZoë,Bo\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    let wide =
        |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes));
    let files = [packer.finish().unwrap(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
    assert_all(files, "Bo-Zoë=1", |bytes| Ok(edges(&read(bytes)?)));

    let western = b"source,target\nZo\xeb,Bo\n";
    assert_refused(read(western), &["edges.csv:2:", "--encoding"]);
    let named = options(|options| options.encoding = Some("cp1252".into()));
    assert_eq!(edges(&read_bytes("edges.csv", western, &named).unwrap()), "Bo-Zoë=1");
}

#[test]
fn errors_give_the_place_and_the_value() {
    for (text, words) in [
        ("source,target,weight\na,b,1\n\nb,c,-3\n", ["edges.csv:4:", "\"weight\"", "\"-3\" is negative"]),
        ("source,target,weight\n\"a\nb\",c,1\nb,c,x\n", ["edges.csv:4:", "\"x\"", "not a number"]),
        ("source;target;weight\na;b;1,234\n", ["edges.csv:2:", "\"1,234\"", "--decimal"]),
        ("source,target\na,b\nSmith, J,c\n", ["edges.csv:3:", "3 cells", "quotes"]),
        ("source,target\na,b\n\"c,d\ne,f\n", ["edges.csv:3:", "quote", "never closes"]),
        ("source,target\n", ["edges.csv:", "no edges", "no nodes"]),
    ] {
        assert_refused(read(text), &words);
    }
}

#[test]
fn options_replace_the_guesses() {
    let text = b"who;boss;mentor;hours\nAda;Bo;Cy;1,250\nBo;Cy;Di;2,500\n";
    let mut chosen = options(|options| {
        (options.source, options.target, options.weight) =
            (Some("WHO".into()), Some("3".into()), Some("hours".into()));
        options.decimal = Some(DecimalMark::Comma);
    });
    assert_eq!(edges(&read_bytes("edges.csv", text, &chosen).unwrap()), "Ada-Cy=1.25 Bo-Di=2.5");
    chosen.weight = Some("days".into());
    assert_refused(read_bytes("edges.csv", text, &chosen), &["--weight", "\"days\"", "\"hours\""]);
    let plain = options(|options| (options.header, options.unweighted) = (Some(false), true));
    assert_eq!(edges(&read_bytes("edges.csv", b"from,to,-1\nto,x,2\n", &plain).unwrap()), "from-to=1 to-x=1");
}

#[test]
fn a_part_is_read_by_the_layout_of_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("edges.csv"), "weight;from;to\n0,5;a;b\n1,250;b;c\n");
    std::fs::write(&path, text).unwrap();
    let cut = text.find("1,250").unwrap() as u64;
    for (bytes, line, ends, weight) in
        [(0..cut, 1, ["a", "b"], 0.5), (cut..text.len() as u64, 3, ["b", "c"], 1.25)]
    {
        let graph =
            Part::new(path.clone(), bytes, line).read_edges(&ReadOptions::default()).unwrap().unwrap().graph;
        assert_eq!((Vec::from_iter(graph.ids().iter()), graph.weights(0)), (ends.into(), &[weight][..]));
    }
}

#[test]
fn a_row_of_units_is_no_edge() {
    let rest = "Ada,Bo,2.5\nBo,Cy,1\n";
    for units in ["-,-,kg", "[-],[-],[kg]", "(id),(id),(km)", "-,,"] {
        let loaded = read(format!("source,target,weight\n{units}\n{rest}")).unwrap();
        assert_eq!(
            (edges(&loaded).as_str(), loaded.graph.node_count()),
            ("Ada-Bo=2.5 Bo-Cy=1", 3),
            "{units}"
        );
        assert_noted(&loaded, "line 2 is skipped as a row of units");
    }
    for (first, expected) in [("-,Ada,3", "--Ada=3"), ("[a],[b],3", "[a]-[b]=3")] {
        assert!(edges(&read(format!("source,target,weight\n{first}\n{rest}")).unwrap()).contains(expected));
    }
    assert_eq!(read("source,target\n(a),(b)\n(c),(d)\n").unwrap().graph.edge_count(), 2);
}

#[test]
fn a_long_list_of_numbers_keeps_its_order_around_a_text_id() {
    let rows =
        |nodes: std::ops::Range<u32>| String::from_iter(nodes.map(|node| format!("{node},{}\n", node + 1)));
    let graph = read(format!("{}x,0\n{}", rows(0..70_000), rows(70_000..70_005))).unwrap().graph;
    assert_eq!((graph.edge_count(), graph.node_count()), (70_006, 70_007));
    assert_eq!([70_000, 70_001, 70_002].map(|node| graph.ids().name(node)), ["70000", "x", "70001"]);
}

#[test]
fn a_header_without_rows_is_a_warning() {
    let people = [("people.csv", "id,age\nAda,36\nBo,52\n")];
    let summary = crate::read_with("source,target\n", &people, ReadOptions::default()).unwrap().summary;
    assert_eq!(summary.warnings, ["edges.csv: it holds no edges, so no node has a neighbour"]);
}
