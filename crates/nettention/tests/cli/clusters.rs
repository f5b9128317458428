//! `nettention clusters`

use std::collections::HashSet;

use crate::report::SHOP;
use crate::support::{Folder, PEOPLE};

const QUICK: &str = "--method smoothed --dim 32";

#[test]
fn it_finds_and_describes_the_teams_without_being_told() {
    let folder = Folder::planted();
    let found =
        folder.json(&format!("clusters {PEOPLE} --label team {QUICK} --out c.csv --show team --json"));
    assert_eq!((&found["count"], &found["evidence"]["verdict"]), (&3.into(), &"communities".into()));
    let text = folder.text("c.csv");
    assert!(text.starts_with("id,cluster,fit,cluster_name,team\n"), "{text}");
    let agrees = |line: &&str| line.matches(line.rsplit(',').next().unwrap()).count() == 2;
    assert!(text.lines().skip(1).filter(agrees).count() >= 140, "{text}");
    let clusters = found["clusters"].as_array().unwrap();
    let marks = clusters.iter().flat_map(|cluster| cluster["marks"].as_array().unwrap());
    let columns = HashSet::<_>::from_iter(marks.filter_map(|mark| mark["column"].as_str()));
    assert!(columns.contains("team"), "{found}");
    for cluster in clusters {
        let row = format!("\n{},{},", cluster["typical"][0].as_str().unwrap(), cluster["cluster"]);
        assert!(text.contains(&row), "{row}");
    }
}

#[test]
fn a_model_and_vectors_give_the_clusters_of_training_and_a_label_changes_none() {
    let folder = Folder::planted();
    folder.ok(&format!("embed {PEOPLE} --ignore team {QUICK} --out v.npz --model m.safetensors"));
    let clusters = |flags: &str| {
        let printed = folder.ok(&format!("clusters {PEOPLE} --out c.csv --count 4 {flags}")).out;
        assert!(printed.contains("cluster 3: ") && printed.contains("by chance"), "{printed}");
        folder.text("c.csv").lines().map(|line| line.split(',').take(2).collect()).collect::<Vec<String>>()
    };
    let trained = clusters(&format!("--ignore team {QUICK}"));
    for flags in ["--model m.safetensors", "--vectors v.npz", &format!("--label team {QUICK} --threads 3")] {
        assert_eq!(clusters(flags), trained, "{flags}");
    }
}

#[test]
fn it_says_when_there_are_no_groups_even_if_quiet() {
    let folder = Folder::new();
    let mut random = nettention_graph::generate::Planted::default();
    random.communities = 1;
    folder.write(
        "edges.csv",
        random.generate(100).0.edges().map(|(a, b)| format!("{a},{b}\n")).collect::<String>(),
    );
    let printed = folder.ok("clusters edges.csv --dim 32 --out c.csv --quiet");
    assert!(printed.err.contains("no real groups") && printed.err.contains("--count"), "{}", printed.err);
    assert!(folder.text("c.csv").lines().skip(1).all(|line| line.ends_with(",0,0.000,all nodes")));
}

#[test]
fn what_cannot_be_done_is_refused_before_training() {
    let folder = Folder::new();
    folder.write("few.csv", "id,0,1\nnobody,1,2\n");
    folder.refuses(&format!("clusters {PEOPLE} --out c.csv --count 13"), 1, "from 1 to 12");
    folder.refuses(&format!("clusters {PEOPLE} --out c.csv --count 0"), 2, "--count");
    folder.refuses(&format!("clusters {PEOPLE} --out c.csv --show nothing"), 1, "nothing");
    folder.refuses(
        &format!("clusters {PEOPLE} --out c.csv --vectors few.csv"),
        1,
        "only 0 of the graph's 12",
    );
    folder.refuses(&format!("clusters {PEOPLE} --out people.csv"), 1, "people.csv");
}

#[test]
fn a_huge_cell_is_cut_wherever_it_is_shown() {
    let (folder, huge) = (Folder::planted(), "x".repeat(5_000_000));
    folder.write("people.csv", folder.text("people.csv").replacen(",team0,", &format!(",{huge},"), 2));
    let wide = folder.text("people.csv").replace(",team1,", &format!(",{},", &huge[..20_000]));
    folder.write("people.csv", wide);
    let printed = folder.ok(&format!("clusters {PEOPLE} --label team {QUICK} --out c.csv --json"));
    folder.ok(&format!("report {PEOPLE} --label team --show team {QUICK} --out page.html"));
    let sizes =
        [printed.out.len() + printed.err.len(), folder.bytes("c.csv").len(), folder.bytes("page.html").len()];
    assert!(
        printed.out.contains("xxx…") && sizes[0] < 15_000 && sizes[1] < 20_000 && sizes[2] < 200_000,
        "{sizes:?}"
    );
}

#[test]
fn a_databases_customers_are_cut_by_their_orders_and_keep_their_ids() {
    let folder = Folder::new();
    let segments = |flags: &str| {
        let found =
            folder.json(&format!("clusters {SHOP} {flags} --method smoothed --dim 8 --out c.csv --json"));
        (found, folder.text("c.csv"))
    };
    let (found, written) = segments("--entity customers");
    assert!(
        written
            .lines()
            .skip(1)
            .map(|line| line.split(',').next().unwrap().parse::<u32>().unwrap())
            .eq(1..=1500)
    );
    let names =
        Vec::from_iter(found["clusters"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert!(
        names
            .iter()
            .all(|name| ["buys ", ", spends ", ", last seen "].iter().all(|part| name.contains(part))),
        "{names:?}"
    );
    assert!(names.iter().any(|name| name.starts_with("buys rarely, spends little")), "{names:?}");
    assert_eq!(segments("--entity orders.customer_id").1, written);
    assert_eq!(segments("").1.replace("customers:", ""), written);
}

#[test]
fn a_column_of_ids_in_one_table_is_an_entity_and_returns_cancel() {
    let folder = Folder::new();
    // Two customers in three buy dear goods and return them all.
    let sale = |at: usize| {
        let (who, day) = (at % 60, 1 + at / 60);
        let row = |quantity| {
            format!("{}.0,S{},2024-03-{day:02},{quantity},{}\n", 17_800 + who, at % 13, 5 + who % 3 * 45)
        };
        row(1) + &row(if who % 3 > 0 { -1 } else { 1 })
    };
    folder.write(
        "sales.csv",
        format!("CustomerID,StockCode,Date,Quantity,Price\n{}", String::from_iter((0..600).map(sale))),
    );
    folder.ok("clusters sales.csv --entity CustomerID --count 2 --dim 8 --out c.csv");
    let written = folder.text("c.csv");
    let spends =
        |who: usize| written.lines().find(|line| line.starts_with(&format!("{}.0,", 17_800 + who))).unwrap();
    assert!((0..60).all(|who| spends(who).contains("spends little") == (who % 3 > 0)), "{written}");
}
