use nettention_encoding::{DateOrder, Encoding};
use nettention_graph::FieldKind;
use nettention_io::{Error, Loaded, ReadOptions};

use crate::{assert_all, assert_noted, assert_refused, fields, options, read_with, row};

const EDGES: &str = "source,target\nAda,Bo\nBo,Cy\nCy,Di\n";
const PEOPLE: &str = "id,pay,city,joined\nAda,1200.5,Paris,2024-01-31\nBo,80,Lyon,2023-05-06\nCy,,Paris,\nDi,15,Lyon,2020-12-01\n";

fn read(table: &str) -> Result<Loaded, Error> {
    read_with(EDGES, &[("people.csv", table)], ReadOptions::default())
}

/// All that reaches training.
fn content(loaded: &Loaded) -> String {
    let rows: Vec<_> = loaded.graph.ids().iter().map(|id| (id, row(loaded, id))).collect();
    format!(
        "{rows:?} {}",
        serde_json::to_value(&loaded.encoding).unwrap()["parts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|part| {
                let rule = part["rule"].as_object().unwrap().iter().next().unwrap();
                format!("{} {} {}", part["name"], rule.0, rule.1["knots"])
            })
            .collect::<String>()
    )
}

#[test]
fn columns_are_typed_and_binned() {
    let loaded = read(PEOPLE).unwrap();
    assert_eq!(fields(&loaded), "pay:Numeric city:Categorical joined:Date");
    assert_eq!(row(&loaded, "Bo"), [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(row(&loaded, "Cy"), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn tables_as_people_save_them() {
    let files = [
        "id;pay;city;joined\r\nAda;1.200,50;Paris;31.01.2024\r\nBo;80,00;Lyon;06.05.2023\r\nCy;;Paris;\r\nDi;15,00;Lyon;01.12.2020\r\n",
        "id\tpay\tcity\tjoined\nAda\t1200,5\tParis\t31/01/2024\nBo\t80\tLyon\t06/05/2023\nCy\tNA\tParis\tNA\nDi\t15\tLyon\t01/12/2020\n",
        "id,pay,city,joined\nAda,\"$1,200.50\",Paris,1/31/24\nBo,$80.00,Lyon,5/6/23\nCy,#N/A,Paris,-\nDi,$15.00,Lyon,12/1/20\n",
        "id, pay, city, joined\nAda, 1200.5, Paris, \"Jan 31, 2024\"\nBo, 80, LYON , 6 May 2023\nCy, null, paris\nDi, 15, Lyon, 01-Dec-20\n",
        "Staff list,,,\nAs of March,,,\n,,,\nid,pay,city,joined\nAda,1200.5,Paris,2024-01-31 00:00:00\nBo,80,Lyon,2023-05-06 00:00:00\n,,,\nCy,,Paris,\nDi,15,Lyon,2020-12-01 00:00:00\n",
        "pay,city,joined,Name\n15,Lyon,2020/12/01,Di\n80,Lyon,2023/05/06,Bo\n,Paris,,Cy\n1200.5,Paris,2024/01/31,Ada\n",
        ",id,pay,city,joined\n0,Ada,1200.5,Paris,2024-01-31\n1,Bo,80.0,Lyon,2023-05-06\n2,Cy,,Paris,\n3,Di,15.0,Lyon,2020-12-01\n",
        ",pay,city,joined\nAda,1200.5,Paris,2024-01-31\nBo,80,Lyon,2023-05-06\nCy,,Paris,\nDi,15,Lyon,2020-12-01\n",
        "\"pay\" \"city\" \"joined\"\n\"Ada\" 1200.5 \"Paris\" 2024-01-31\n\"Bo\" 80 \"Lyon\" 2023-05-06\n\"Cy\" NA \"Paris\" NA\n\"Di\" 15 \"Lyon\" 2020-12-01\n",
        "id,pay,city,joined\nAda,1200.5,Paris,2024-01-31\nBo,80,Lyon,2023-05-06\nCy,,Paris,\nDi,15,Lyon,2020-12-01\nTotal,1295.5,,\n",
        r#"{"Ada": {"pay": 1200.5, "city": "Paris", "joined": "2024-01-31"}, "Bo": {"pay": 80, "city": "Lyon", "joined": "2023-05-06"},
            "Cy": {"pay": null, "city": "Paris"}, "Di": {"pay": 15, "city": "Lyon", "joined": "2020-12-01"}}"#,
        r#"{"id": "Ada", "pay": 1200.5, "city": "Paris", "joined": "2024-01-31"}
           {"id": "Bo", "pay": 80, "city": "Lyon", "joined": "2023-05-06"}
           {"id": "Cy", "city": "Paris"}
           {"id": "Di", "pay": 15, "city": "Lyon", "joined": "2020-12-01"}"#,
        r#"{"id": {"0": "Ada", "1": "Bo", "2": "Cy", "3": "Di"}, "pay": {"0": 1200.5, "1": 80, "2": null, "3": 15},
            "city": {"0": "Paris", "1": "Lyon", "2": "Paris", "3": "Lyon"},
            "joined": {"0": "2024-01-31", "1": "2023-05-06", "2": null, "3": "2020-12-01"}}"#,
    ];
    assert_all(files, &content(&read(PEOPLE).unwrap()), |table| Ok(content(&read(table)?)));
}

#[test]
fn doubtful_cells_need_a_decision() {
    let table = "id,joined\nAda,01/02/2024\nBo,02/01/2024\nCy,03/01/2024\n";
    assert_refused(read(table), &["people.csv:2:", "\"joined\"", "\"01/02/2024\"", "--date-order"]);
    let day_first = options(|options| options.date_order = Some(DateOrder::DayFirst));
    assert_eq!(row(&read_with(EDGES, &[("people.csv", table)], day_first).unwrap(), "Ada"), [0.0, 0.0, 1.0]);
    assert_refused(read("id;pay\nAda;12\nBo;1.250\n"), &["people.csv:3:", "\"1.250\"", "--decimal"]);
}

#[test]
fn nodes_of_either_file_are_kept() {
    let loaded = read("id,city\nAda,Paris\nBo,Lyon\nZed,Lyon\n,Nice\nBo,Lyon\n").unwrap();
    let summary = &loaded.summary;
    assert_eq!((summary.nodes, summary.isolated, summary.nodes_without_attributes), (5, 1, 2));
    assert_noted(&loaded, "without an id, first in line 5");
    assert_refused(
        read("id,city\nAda,Paris\nBo,Lyon\nAda,Nice\n"),
        &["people.csv:4:", "\"Ada\"", "line 2", "\"city\""],
    );
}

#[test]
fn a_key_that_matches_few_nodes_names_the_better_one() {
    let table = "id,city,login\n901,Paris,Ada\n902,Lyon,Bo\n903,Paris,Cy\n904,Lyon,Di\n";
    assert_refused(read(table), &["people.csv", "\"id\" matches 0", "--id login"]);
    let loaded =
        read_with(EDGES, &[("people.csv", table)], options(|options| options.id = Some("login".into())))
            .unwrap();
    assert_eq!(
        (fields(&loaded).as_str(), loaded.summary.dropped[0].name.as_str()),
        ("city:Categorical", "id")
    );
}

#[test]
fn the_label_never_reaches_the_attributes() {
    let tables = |teams: [&str; 2]| {
        [
            format!("id,pay,Team\nAda,1,{0}\nBo,2,{1}\nCy,3,\n", teams[0], teams[1]),
            format!("id,team\nAda,{}\nBo,x\n", teams[0]),
        ]
    };
    let [first, second] = [["red", "blue"], ["blue", "green"]].map(|teams| {
        let [a, b] = tables(teams);
        read_with(
            EDGES,
            &[("a.csv", &a), ("b.csv", &b)],
            options(|options| options.label = Some("team".into())),
        )
        .unwrap()
    });
    assert_eq!((fields(&first).as_str(), content(&first)), ("pay:Numeric", content(&second)));
    assert_eq!(first.labels.unwrap().classes, [Some(1), Some(0), None, None]);
}

#[test]
fn options_retype_and_leave_out_columns() {
    let chosen = |column: &str, kind| {
        options(|options| {
            (options.types, options.ignore) = (vec![(column.into(), kind)], vec!["Joined".into()])
        })
    };
    let read = |options| read_with(EDGES, &[("people.csv", PEOPLE)], options);
    assert_eq!(
        fields(&read(chosen("pay", FieldKind::Categorical)).unwrap()),
        "pay:Categorical city:Categorical"
    );
    assert_refused(read(chosen("city", FieldKind::Numeric)), &["people.csv:2:", "\"Paris\" is not a number"]);
    assert_refused(read(chosen("town", FieldKind::Text)), &["--type", "\"town\"", "\"city\""]);
}

#[test]
fn feature_lists_become_indicators() {
    let lists = r#"{"Ada": [3, 17], "Bo": [17], "Cy": [], "Di": [200, 3, 3]}"#;
    let loaded = read_with(EDGES, &[("features.json", lists)], ReadOptions::default()).unwrap();
    assert_eq!(["Ada", "Cy", "Di"].map(|id| row(&loaded, id)), [[1.0, 1.0, 0.0], [0.0; 3], [1.0, 0.0, 1.0]]);
    assert_refused(
        read_with(EDGES, &[("features.json", "{\"Ada\": [3,\n 17")], ReadOptions::default()),
        &["features.json:2:"],
    );
    assert_refused(
        read_with(EDGES, &[("f.json", "{\"Zoë\": None}")], ReadOptions::default()),
        &["f.json:1:", "None"],
    );
}

#[test]
fn a_saved_encoding_reads_new_rows_alike() {
    let first = read(PEOPLE).unwrap();
    let saved: Encoding = serde_json::from_str(&serde_json::to_string(&first.encoding).unwrap()).unwrap();
    let again = |table| {
        read_with(
            "Bo,Eve\n",
            &[("new.csv", table)],
            options(|options| options.saved_encoding = Some(saved.clone())),
        )
    };
    let loaded = again("id,extra,joined,City,pay\nBo,1,2023-05-06,Lyon,80\nEve,2,,Oslo,\n").unwrap();
    assert_eq!((row(&loaded, "Bo"), row(&loaded, "Eve")), (row(&first, "Bo"), vec![0.0; 8]));
    assert_noted(&loaded, "\"city\" has 1 unseen value");
    assert_refused(again("id,pay,joined\nBo,80,\nEve,1,\n"), &["\"city\""]);
}

#[test]
fn accents_match_in_either_unicode_form() {
    for (in_graph, in_table) in [("Zoë", "Zoe\u{308}"), ("Zoe\u{308}", "Zoë")] {
        let table = format!("id,pay\nBo,1\n{in_table},2\n");
        let loaded =
            read_with(&format!("from,to\nBo,{in_graph}\n"), &[("p.csv", &table)], ReadOptions::default())
                .unwrap();
        assert_eq!((loaded.summary.nodes, row(&loaded, in_graph)), (2, vec![0.0, 1.0]));
    }
}
