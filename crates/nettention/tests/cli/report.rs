use serde_json::{Value, json};

use crate::support::{Folder, PEOPLE};

pub const SHOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../example/shop");

/// What `page.html` was given.
fn data(folder: &Folder) -> Value {
    let page = folder.text("page.html");
    serde_json::from_str(page.split_once(r#"type="application/json">"#).unwrap().1.split_once('<').unwrap().0)
        .unwrap()
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_page_of_a_forecast_holds_its_answers_its_score_and_its_leaks() {
    let folder = Folder::new();
    let question =
        "--entity customers --outcome count(orders.*)=0 --within 90d --ignore customers.town --quick";
    let printed = folder.json(&format!("forecast {SHOP} {question} -o out.csv --report page.html --json"));
    let (page, written) = (data(&folder), folder.text("out.csv"));
    assert!(written.starts_with("id,at,forecast\n"), "the file has reasons only with --why");
    let columns = &page["list"]["columns"];
    assert_eq!(json!(each(columns, "name")), json!(["id", "plan", "forecast", "why"]));
    let first = |at: usize| {
        columns[at]["values"][columns[at]["codes"][0].as_u64().unwrap() as usize].as_str().unwrap()
    };
    let chance = |line: &str| line.rsplit(',').next().unwrap().parse::<f64>().unwrap();
    let highest = written.lines().skip(1).map(chance).fold(0.0, f64::max);
    assert_eq!(
        written.lines().find(|line| line.starts_with(&format!("{},", first(0)))).map(chance),
        Some(highest)
    );
    assert!(first(2) == format!("{highest:.4}") && first(3).contains("(usually"), "{}", first(3));
    assert_eq!(json!(each(&page["charts"], "title")), json!(["Backtest", "Gain", "Calibration"]));
    assert_eq!(page["scores"][0]["value"], printed["score"]["value"]);
    assert!(page["checks"][0].as_str().unwrap().contains("customers.total_orders"), "{}", page["checks"]);
    assert!(
        page["title"] == "shop"
            && !page.to_string().contains("town")
            && !page.to_string().contains("example/")
    );
    folder.refuses(&format!("forecast {SHOP} {question} --report out.csv"), 1, ".html");
}

#[test]
fn the_summary_tells_what_predicts_the_label_and_where_it_looks_wrong() {
    let folder = Folder::planted();
    let row = |line: &str| {
        let [id, team, _] = line.splitn(3, ',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        format!("{id},office of {team},{}\n", if id == "n7" { format!("not {team}") } else { team.into() })
    };
    let rows = String::from_iter(folder.text("people.csv").lines().skip(1).map(row));
    folder.write("people.csv", format!("id,office,team\n{rows}"));
    let nodes = folder.path("people.csv");
    folder.ok(&format!(
        "report edges.csv --nodes {} --label team --method smoothed --dim 8 -o page.html",
        nodes.display()
    ));
    let page = folder.text("page.html");
    for wanted in [
        "were guessed right; always giving the commonest",
        "What tells most about it",
        "looks wrong on 1 node",
        "\"given\":\"not team",
        "\"measure\":\"“team”, accuracy\"",
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    assert!(!page.contains("Micro-F1"), "one score for one question");
    assert!(!page.contains(&nodes.display().to_string()));
}

#[test]
fn too_few_cases_get_no_score() {
    let folder = Folder::new();
    folder.ok(&format!("report {PEOPLE} --label team --method smoothed --dim 4 -o page.html"));
    let page = folder.text("page.html");
    assert!(page.contains("“team” gets no score") && page.contains("\"scores\":[]"));
}

#[test]
fn ignored_and_dropped_columns_stay_out_unless_shown() {
    let folder = Folder::planted();
    let row = |node| format!("n{node},Secret Name{node},hidden{node}@example.org,{}\n", node % 7);
    folder.write("people.csv", format!("id,name,email,age\n{}", String::from_iter((0..150).map(row))));
    folder.ok(&format!(
        "embed {PEOPLE} --ignore name --method smoothed --dim 4 -o v.npz --model m.safetensors"
    ));
    let held = |flags: &str| {
        folder.ok(&format!("report {PEOPLE} --no-scores -o page.html {flags}"));
        ["Secret", "@example.org"].map(|text| folder.text("page.html").contains(text))
    };
    assert_eq!(held("--ignore name --method smoothed --dim 4"), [false, false]);
    assert_eq!(held("--model m.safetensors"), [false, false]);
    assert_eq!(held("--ignore name --method smoothed --dim 4 --show name"), [true, false]);
    assert_eq!(held("--model m.safetensors --show email"), [false, true]);
}

#[test]
fn a_page_of_ratings_has_kinds_genres_ratings_and_only_the_shown_column_of_the_edges() {
    let folder = Folder::new();
    let rating = |at: usize| {
        format!("u{},m{},{},note{at},secret{at}\n", at % 41, at % 41 % 2 + at % 13 * 2, 1 + at % 5)
    };
    let movie = |at: usize| format!("m{at},{}\n", ["Comedy|Drama", "Horror|Drama"][at % 2]);
    folder.write(
        "ratings.csv",
        format!("user,movie,rating,comment,address\n{}", String::from_iter((0..300).map(rating))),
    );
    folder.write("movies.csv", format!("movie,genres\n{}", String::from_iter((0..26).map(movie))));
    let command = "report ratings.csv --nodes movies.csv --method smoothed --dim 8 --no-scores -o page.html";
    folder.ok(&format!("{command} --show comment"));
    let page = folder.text("page.html");
    for wanted in [
        r#""kind","kind":"categories""#,
        r#""genres","kind":"tags""#,
        "mean rating",
        "note299",
        "favours horror",
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    assert!(!page.contains("secret"));
    folder.refuses(&format!("{command} --show nothing"), 1, "comment, address");
}

#[test]
fn suggestions_lead_the_way_that_the_edges_do() {
    let folder = Folder::new();
    let bought = |at: usize| format!("buyer{},thing{}\n", at % 41, at % 41 % 2 + at * 7 % 23 * 2);
    folder.write("edges.csv", format!("source,target\n{}", String::from_iter((0..300).map(bought))));
    folder.ok("report edges.csv --directed --dim 8 -o page.html");
    let map = &data(&folder)["map"];
    let is_buyer = |point: usize| map["ids"][point].as_str().unwrap().starts_with("buyer");
    for (point, suggested) in map["suggested"].as_array().unwrap().iter().enumerate() {
        let targets = Vec::from_iter(
            suggested.as_array().unwrap().iter().map(|pair| pair[0].as_u64().unwrap() as usize),
        );
        assert_eq!(targets.is_empty(), !is_buyer(point), "{}", map["ids"][point]);
        assert!(!targets.into_iter().any(is_buyer));
    }
}

#[test]
fn the_page_of_a_database_has_its_tables_and_groups_no_events() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shop")).unwrap();
    let customer = |at: usize| format!("{at},{},secret{}\n", ["north", "south"][at % 2], at % 3);
    folder.write(
        "shop/customers.csv",
        format!("customer_id,town,code\n{}", String::from_iter((0..60).map(customer))),
    );
    let order =
        |at: usize| format!("{at},{},2024-{:02}-{:02}\n", at * at / 700 % 60, 1 + at / 20, 1 + at % 20);
    folder.write(
        "shop/orders.csv",
        format!("order_id,customer_id,placed\n{}", String::from_iter((0..200).map(order))),
    );
    let line = |at: usize| format!("{},p{},{}\n", at / 2, at % 17, 1 + at % 9);
    folder.write(
        "shop/lines.csv",
        format!("order_id,product_id,price\n{}", String::from_iter((0..400).map(line))),
    );
    folder.ok("report shop --ignore customers.code --method smoothed --dim 8 --no-scores -o page.html");
    let page = data(&folder);
    assert_eq!(json!(each(&page["diagram"]["tables"], "name")[..3]), json!(["customers", "lines", "orders"]));
    let nouns = each(&page["map"]["groups"], "noun");
    assert!(nouns[0] == "customers" && nouns.iter().all(|&noun| noun != "orders"), "{nouns:?}");
    assert!(page["map"]["suggested"] == json!([]) && !page.to_string().contains("secret"));
}

#[test]
fn every_blank_gets_a_guess_with_reasons_in_the_page_alone() {
    let folder = Folder::planted();
    let blanked = |line: &str| match line.split_once("5,team") {
        Some((id, rest)) => format!("{id}5,{}\n", &rest[1..]),
        None => format!("{line}\n"),
    };
    folder.write("people.csv", String::from_iter(folder.text("people.csv").lines().map(blanked)));
    for command in
        ["predict --quick -o out.csv --report page.html", "report --method smoothed --dim 8 -o page.html"]
    {
        folder.ok(&format!("{command} {PEOPLE} --label team"));
        let list = &data(&folder)["list"];
        assert_eq!(
            json!(each(&list["columns"], "name")),
            json!(["id", "team", "chance that it is right", "why"])
        );
        assert_eq!(list["total"], 15, "{command}");
    }
    assert!(!folder.text("out.csv").contains("why"));
}
