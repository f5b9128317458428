//! `links` and `similar`. In the generated ratings, user `u` likes the films whose number is `u` modulo 5.

use std::collections::BTreeSet;

use crate::support::{Folder, fixture};

const RATINGS: &str = "ratings.csv.gz --nodes movies.csv.gz";
const CONTACTS: &str = "contacts.csv.gz --directed --signed";
const FRIENDS: &str = "friends.csv.gz --nodes teams.csv.gz";

fn folder() -> Folder {
    folder_of("rankers")
}

fn folder_of(fixtures: &str) -> Folder {
    let folder = Folder::new();
    for file in fixture(fixtures).read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

fn rows(folder: &Folder, name: &str) -> Vec<Vec<String>> {
    folder.text(name).lines().map(|line| line.splitn(6, ',').map(String::from).collect()).collect()
}

#[test]
fn questions_are_answered_in_turn_with_names_and_reasons() {
    let folder = folder();
    folder.write("ask.csv", "userId,movieId\n17,\nnobody,\n9,4.0\n9,5\n9,999\nuser:11,\n");
    let printed =
        folder.ok(&format!("links {RATINGS} --ask ask.csv -k 3 --show title --why -o out.csv --quiet"));
    assert!(
        printed.err.contains(r#"left out 2 of the 6 questions: 2 unknown ids, "nobody", "999""#),
        "{}",
        printed.err
    );
    for line in ["each source's own history", "recently popular", "chance"] {
        assert!(printed.out.contains(line), "{}", printed.out);
    }
    let rows = rows(&folder, "out.csv");
    assert_eq!(rows[0], ["source", "target", "score", "source_title", "target_title", "why"]);
    assert!(rows[1..].iter().map(|row| &row[0]).eq(["17", "17", "17", "9", "9", "11", "11", "11"]));
    assert!(rows[1..].iter().all(|row| row[4] == format!("Film {}", row[1]) && !row[5].is_empty()));
    assert!(rows[1..4].iter().all(|row| row[1].parse::<u32>().unwrap() % 5 == 2), "{rows:?}");
    assert!(rows[4][2].parse::<f32>().unwrap() > rows[5][2].parse().unwrap());
}

#[test]
fn a_list_of_ids_needs_no_header_and_bad_questions_are_refused() {
    let folder = folder();
    let command = format!("links {CONTACTS} --model contacts-1.safetensors --ask ask.csv -o out.csv");
    for (text, cause) in [
        ("source\n", "ask.csv"),
        ("source\nnobody\n", "no question can be answered: 1 unknown id"),
        ("source,type\na1,hugs\n", r#"1 unknown type, "hugs""#),
        ("who,whom\na1,a2\n", "needs a header with the column source"),
    ] {
        folder.write("ask.csv", text);
        folder.refuses(&command, 1, cause);
    }
    folder.write("ask.csv", "a1\na2\n");
    assert_eq!(folder.json(&format!("{command} --json"))["questions"]["answered"], 2);
    assert_eq!(rows(&folder, "out.csv")[0], ["source", "target", "score", "type"]);
    folder.refuses(&format!("links {RATINGS} --show name -o new.csv"), 1, "the columns are title, genre");
    folder.refuses(&format!("links {CONTACTS} --ask ask.csv -o ask.csv"), 1, "ask.csv");
    folder.refuses(&format!("links {FRIENDS} --model edges.csv -o new.csv"), 1, "not a nettention ranker");
}

#[test]
fn a_saved_ranker_gives_the_same_rows() {
    let folder = folder();
    let (smoothed, walks) = ("--method smoothed --dim 8", "--method deepwalk --dim 4");
    for (graph, training) in [(RATINGS, ""), (CONTACTS, "--dim 8"), (FRIENDS, smoothed), ("edges.csv", walks)]
    {
        folder.ok(&format!("links {graph} {training} --each -k 2 -o first.csv --save ranker.safetensors"));
        let again = folder
            .json(&format!("links {graph} --each -k 2 -o second.csv --model ranker.safetensors --json"));
        assert!(again["reused"] == true && folder.text("first.csv") == folder.text("second.csv"), "{graph}");
    }
}

#[test]
fn a_saved_ranker_serves_tomorrows_graph() {
    let folder = folder();
    folder.write("today.csv", "source,target,type,rating,time\nnew,a7,pays,3,1600000000\na7,a8,pays,2,1600000001\na1,a8,calls,2,1600000002\n");
    folder.ok("links today.csv --model contacts-1.safetensors --of new -k 1 -o out.csv");
    assert_eq!(rows(&folder, "out.csv")[1][..2], ["new", "a8"]);
}

#[test]
fn rankers_of_format_1_give_their_scores() {
    let folder = folder();
    for (name, graph) in [("ratings", RATINGS), ("contacts", CONTACTS), ("friends", FRIENDS)] {
        folder.ok(&format!("links {graph} --model {name}-1.safetensors --ask {name}-1.csv -o out.csv"));
        let (expected, found) = (rows(&folder, &format!("{name}-1.csv")), rows(&folder, "out.csv"));
        assert_eq!(expected.len(), found.len());
        for (expected, found) in expected.iter().zip(&found).skip(1) {
            let [a, b] = [expected, found].map(|row| row[2].parse::<f32>().unwrap());
            assert!(expected[..2] == found[..2] && (a - b).abs() <= 0.01 * a, "{expected:?} {found:?}");
        }
    }
}

#[test]
fn saved_rankers_give_their_suggestions_on_a_changed_graph() {
    let folder = folder_of("changed-graphs");
    for (name, key) in [("plain", "id"), ("typed", "id"), ("shop", "itemId")] {
        for version in [1, 2] {
            let scores = |file: &str| {
                let score = |mut row: Vec<String>| (row.remove(2).parse::<f32>().unwrap(), row);
                Vec::from_iter(rows(&folder, file).into_iter().skip(1).map(score))
            };
            let expected = scores(&format!("{name}-{version}.csv"));
            let sources = BTreeSet::from_iter(expected.iter().map(|row| format!("--of {} ", row.1[0])));
            folder.ok(&format!(
                "links {name}.csv.gz --nodes by-{key}.csv.gz --model {name}-{version}.safetensors {}\
                 --each --top 20 --again -o out.csv",
                String::from_iter(sources)
            ));
            let found = scores("out.csv");
            assert_eq!(expected.len(), found.len());
            // Another processor may order near ties otherwise.
            let is_close = |a: f32, b: f32| (a - b).abs() <= 0.002 * a;
            for ((score, pair), (same_place, _)) in expected.iter().zip(&found) {
                let same_pair = found.iter().find(|row| row.1 == *pair).map_or(*score, |row| row.0);
                assert!(
                    is_close(*score, *same_place) && is_close(*score, same_pair),
                    "{name}-{version}: {pair:?}"
                );
            }
        }
    }
}

#[test]
fn a_ranker_refuses_a_graph_without_its_node_table_or_its_types() {
    let folder = folder_of("changed-graphs");
    for version in [1, 2] {
        folder.refuses(
            &format!("links shop.csv.gz --model shop-{version}.safetensors -o out.csv"),
            1,
            "; --nodes gives it",
        );
        folder.refuses(
            &format!("links plain.csv.gz --model plain-{version}.safetensors -o out.csv"),
            1,
            "--nodes",
        );
    }
    folder.write(
        "other.csv",
        "source,target,type,rating,time\nn1,n2,hugs,1,1\nn2,n3,hugs,1,2\nn1,n3,pays,1,3\n",
    );
    folder.refuses(
        "links other.csv --nodes by-id.csv.gz --model typed-1.safetensors -o out.csv",
        1,
        "\"hugs\"",
    );
}

#[test]
fn ready_made_vectors_are_left_out_of_the_check() {
    let folder = folder();
    for graph in [FRIENDS, RATINGS] {
        folder.ok(&format!("embed {graph} --method smoothed --dim 8 -o v.csv --model m.safetensors"));
        folder.ok(&format!("embed {graph} --method smoothed --dim 2 -o poor.csv"));
        let [vectors, model, poor] =
            ["--vectors v.csv", "--model m.safetensors", "--vectors poor.csv"].map(|given| {
                (folder.json(&format!("links {graph} {given} -o out.csv --json")), folder.text("out.csv"))
            });
        assert!(vectors.0["pairs"] == 100 && vectors.0["recall"]["inflated"] == false, "{}", vectors.0);
        assert!(vectors.0 == model.0 && vectors.0 == poor.0 && vectors.1 != poor.1);
    }
    folder.refuses(&format!("links {FRIENDS} --vectors v.csv -o new.csv"), 1, "have a vector");
}

#[test]
fn asking_for_the_default_width_trains_as_any_other_does() {
    let folder = folder();
    let has_vectors = |flags: &str| {
        let result = folder.json(&format!("links {CONTACTS} {flags} -o out.csv --json"));
        result["recall"]["rankings"].as_array().unwrap().iter().any(|line| line["ranking"] == "distance")
    };
    assert_eq!(["", "--seed 1", "--dim 300"].map(has_vectors), [false, false, true]);
}

/// Each customer keeps to one of three shelves and pays postage. Every lamp comes back.
fn sales(folder: &Folder) {
    let mut text = String::from("customerId,productId,quantity,date\n");
    for row in 0..900 {
        let (customer, month) = (row % 90, row / 90 + 1);
        let product = match (row * 7 / 3 + month * month) % 13 {
            0 | 1 => "postage".into(),
            2 | 3 => "lamp".into(),
            number => format!("p{}", 3 * number + customer % 3),
        };
        text += &format!("c{customer},{product},2,2020-{month:02}-15\n");
        if product == "lamp" {
            text += &format!("c{customer},lamp,-2,2020-{month:02}-16\n");
        }
    }
    folder.write("sales.csv", text + "c0,late,1,2021-01-15\n");
}

#[test]
fn targets_can_be_excluded_listed_or_cut_off_and_returns_are_no_purchases() {
    let folder = Folder::new();
    sales(&folder);
    let targets = |flags: &str| {
        folder.ok(&format!("links sales.csv --each -o out.csv {flags}"));
        Vec::from_iter(rows(&folder, "out.csv").into_iter().skip(1).map(|row| row[1].clone()))
    };
    let count = |targets: &[String], name: &str| targets.iter().filter(|target| *target == name).count();
    for weights in ["", "--weight quantity"] {
        let found = targets(&format!("-k 3 --again {weights}"));
        assert!(count(&found, "postage") > 20 && count(&found, "lamp") == 0, "{found:?}");
    }
    folder.write("postage.csv", "postage\n");
    let found = targets("-k 3 --again --exclude postage.csv");
    assert_eq!((found.len(), count(&found, "postage")), (270, 0));
    folder.write("stock.csv", "productId,price\np12,1\nlate,2\np13,3\n");
    folder.write("seen.csv", "customerId,productId\nc1,p12\n");
    let found = targets("--again --only stock.csv --exclude seen.csv");
    assert_eq!((found.len(), count(&found, "p12"), count(&found, "late")), (269, 89, 90));
    assert_eq!(count(&targets("--again --only stock.csv --at 2021-01-01"), "late"), 0);
    folder.refuses("links sales.csv --only seen.csv -o new.csv", 1, "one list for all sources");
}

#[test]
fn measures_and_reasons_have_their_usual_names() {
    let folder = folder();
    let printed = folder.ok(&format!("links {RATINGS} --each --why -o out.csv")).out;
    assert!(printed.contains("precision  recall  capped recall"), "{printed}");
    let reasons = folder.text("out.csv");
    assert!(
        reasons.contains(" user") && !reasons.lines().skip(1).any(|line| line.contains("source")),
        "{reasons}"
    );
}

#[test]
fn similar_takes_several_ids_a_kind_and_names() {
    let folder = Folder::new();
    folder.write("v.csv", "id,x,y\nuser:1,1,0\nuser:2,1,1\nmovie:1,0,1\nmovie:2,1,0.9\nmovie:3,1,0\n");
    folder.write("movies.csv", "movieId,title\n1,North\n2,Between\n3,East\n");
    let best =
        |arguments: &str| folder.json(&format!("similar v.csv {arguments} --json"))["similar"][0].clone();
    assert_eq!(best("user:1 movie:1")["id"], "user:2");
    assert_eq!(best("3")["id"], "user:1");
    let film = best("user:1 movie:1 --kind movie --nodes movies.csv --show title");
    assert_eq!((&film["id"], &film["name"]), (&"movie:2".into(), &"Between".into()));
    folder.refuses("similar v.csv 1", 1, "write user:1 or movie:1");
    folder.refuses("similar v.csv 3 --kind book", 1, "the kinds are user, movie");
}

#[test]
fn users_are_the_sources_in_a_bare_list_of_two_kinds() {
    let folder = Folder::new();
    let pairs = (0..300).map(|row| format!("{},{}\n", row / 5, row * 7 % 31));
    folder.write("seen.csv", format!("userId,movieId\n{}", String::from_iter(pairs)));
    folder.write("ask.csv", "source\n4\n");
    for flags in ["--ask ask.csv", "--each"] {
        folder.ok(&format!("links seen.csv {flags} -k 2 -o out.csv"));
        let found = rows(&folder, "out.csv");
        assert!(
            found.len() == if flags == "--each" { 121 } else { 3 } && !folder.text("out.csv").contains(':'),
            "{found:?}"
        );
    }
}

#[test]
fn whole_ids_match_with_or_without_a_point() {
    let folder = Folder::new();
    folder.write("sales.csv", "customerId,productId\n15000.0,a\n15001.0,a\n15001.0,b\n");
    folder.write("ask.csv", "customerId\n15000\n");
    folder.ok("links sales.csv --ask ask.csv -o out.csv");
    assert_eq!(rows(&folder, "out.csv")[1][1], "b");
}

#[test]
fn the_report_offers_items_no_users_in_a_directed_graph() {
    let folder = folder();
    folder.ok(&format!("report {RATINGS} --directed --method smoothed --dim 8 --no-scores -o page.html"));
    let page = folder.text("page.html");
    let field = |name: &str| {
        let rest = page.split_once(&format!("\"{name}\":")).unwrap().1;
        serde_json::Deserializer::from_str(rest)
            .into_iter::<Vec<serde_json::Value>>()
            .next()
            .unwrap()
            .unwrap()
    };
    for (id, suggested) in field("ids").iter().zip(field("suggested")) {
        let wanted = if id.as_str().unwrap().starts_with("user:") { 3 } else { 0 };
        assert_eq!(suggested.as_array().unwrap().len(), wanted, "{id}");
    }
}

#[test]
fn the_page_lists_each_suggestion_with_its_name_and_reason() {
    let folder = folder();
    let command = format!("links {RATINGS} --model ratings-1.safetensors --of 17 --each -k 4");
    folder.ok(&format!("{command} --show title --why -o reasons.csv"));
    folder.ok(&format!("{command} -o out.csv --report page.html"));
    let (page, reasons) = (folder.text("page.html"), rows(&folder, "reasons.csv"));
    assert!(rows(&folder, "out.csv").iter().eq(reasons.iter().map(|row| &row[..3])));
    for row in &reasons[1..] {
        assert!(
            page.contains(&format!("\"{}\"", row[4])) && page.contains(row[5].trim_matches('"')),
            "{row:?}"
        );
    }
    folder.ok(&format!("links {RATINGS} --ignore title --each -o out.csv --report page.html"));
    let page = folder.text("page.html");
    assert!(page.contains("Precision at 10") && page.contains("Recall at 10") && !page.contains("Film 1"));
    folder.refuses(&format!("{command} -o new.csv --report page.txt"), 1, ".html");
}

#[test]
fn customers_get_products_through_their_orders_today_and_tomorrow() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shop")).unwrap();
    let table = |name: &str, header: &str, rows: u32, row: &dyn Fn(u32) -> String| {
        let rows = String::from_iter((1..=rows).map(|at| row(at) + "\n"));
        folder.write(&format!("shop/{name}.csv"), format!("{header}\n{rows}"));
    };
    // Customer `c` keeps to the products whose number is `c` modulo 3.
    let shop = |customers: u32| {
        let customer = |order: u32| if order <= 300 { 1 + order * 7 % 60 } else { customers };
        let orders = 300 + customers - 60;
        table("customers", "customer_id,town", customers, &|id| format!("{id},town {}", id % 2));
        table("products", "product_id,name", 45, &|id| format!("{id},thing {id}"));
        table("orders", "order_id,customer_id,placed", orders, &|id| {
            format!("{id},{},2024-{:02}-{:02}", customer(id), 1 + id / 28, 1 + id % 28)
        });
        table("lines", "order_id,product_id,quantity", 2 * orders, &|at| {
            let order = at.div_ceil(2);
            format!("{order},{},1", 1 + 3 * ((at * 4 + at / 120) % 15) + (customer(order) + 2) % 3)
        });
    };
    let fits = |row: &Vec<String>| row[0].parse::<u32>().unwrap() % 3 == row[1].parse::<u32>().unwrap() % 3;
    shop(60);
    folder.ok(
        "links shop --source customers.customer_id --target products.product_id --each -k 2 --show name --why \
         -o out.csv --save ranker.safetensors",
    );
    let found = rows(&folder, "out.csv");
    assert!(found.len() == 121 && found[1..].iter().all(fits), "{found:?}");
    assert!(found[1..].iter().all(|row| row[4] == format!("thing {}", row[1])), "{found:?}");
    table("stores", "store_id,town", 30, &|id| format!("{id},town {}", id % 2));
    table("stock", "store_id,product_id", 90, &|at| format!("{},{}", 1 + at % 30, 1 + at * 7 % 43));
    folder.refuses("links shop --each -o new.csv", 1, "--source and --target name the two");
    shop(61);
    folder.ok("links shop --model ranker.safetensors --of 61 -k 3 -o out.csv");
    let found = rows(&folder, "out.csv");
    assert!(found.len() == 4 && found[1..].iter().all(|row| row[0] == "61" && fits(row)), "{found:?}");
}
