//! `nettention predict` for a column of a table or of an edge list.

use crate::forecast::{assert_as_stored, shop};
use crate::predict::{guessed, number, parsed};
use crate::support::Folder;

const FRAUD: &str = "predict shop --label payments.fraud --quick --out out.csv";

#[test]
fn a_stored_predictor_gives_the_guesses_that_it_gave() {
    assert_as_stored("predict", "fraud-1");
}

#[test]
fn it_writes_the_rows_of_that_table_and_says_which_check_it_made() {
    let folder = shop();
    let printed = folder.ok(&format!("{FRAUD} --why --show method --save saved"));
    assert!(printed.out.contains("the latest, from 2025-"), "{}", printed.out);
    let text = folder.text("out.csv");
    assert!(text.starts_with(
        "row,payment_id,fraud,guessed,probability,p(no),p(yes),doubt,why,method\n1,1,no,false,"
    ));
    assert_eq!((parsed(&text).len(), guessed(&folder).len()), (1756, 95));

    let first = guessed(&folder);
    folder.ok("predict shop --model saved --why --show method --out out.csv");
    assert_eq!(guessed(&folder), first);
    let account = &folder.json(&format!("{FRAUD} --json --of {}", first[0]["payment_id"]))["account"];
    assert!((account["answer"].as_f64().unwrap() - number(&first[0], "p(yes)")).abs() < 1e-4);
    folder.refuses(&FRAUD.replace("fraud", "frod"), 1, "device_id");
    folder.refuses(&format!("{FRAUD} --of nobody"), 1, "payments has no row");
}

#[test]
fn a_cut_off_hides_later_rows_and_a_saved_score_is_not_repeated_for_them() {
    let folder = shop();
    folder.ok(&format!("{FRAUD} --at 2025-07-01 --save saved"));
    assert!((1000..1500).contains(&parsed(&folder.text("out.csv")).len()));
    let later = folder.ok("predict shop --model saved --out out.csv");
    assert!(later.err.contains("does not hold") && !later.out.contains("AUC"), "{}{}", later.err, later.out);
}

#[test]
fn a_column_of_an_edge_list_is_learned_with_the_columns_of_its_nodes() {
    let (folder, mut edges) = (Folder::planted(), String::from("source,target,time,RATING\n"));
    let team = |people: &[crate::predict::Row], node: usize| people[node]["team"].clone();
    let people = parsed(&folder.text("people.csv"));
    let stars = |row: usize| if team(&people, row * 7 % 150) == "team0" { 5 } else { 1 };
    for row in 0..400 {
        let rating = if row % 8 == 0 { String::new() } else { stars(row).to_string() };
        edges += &format!("n{},n{},{},{rating}\n", row * 11 % 149, row * 7 % 150, 1_700_000_000 + 3600 * row);
    }
    folder.write("edges.csv", edges);
    let all_right = || {
        guessed(&folder)
            .iter()
            .filter(|row| row["RATING"] == stars(number(row, "row") as usize - 1).to_string())
            .count()
    };
    folder.ok("predict edges.csv --nodes people.csv --label RATING --quick --out out.csv --save saved");
    assert_eq!(all_right(), 50);
    folder.ok("predict edges.csv --nodes people.csv --model saved --out out.csv");
    assert_eq!(all_right(), 50);

    folder.ok("predict edges.csv --label RATING --quick --out out.csv --save alone");
    std::fs::rename(folder.path("edges.csv"), folder.path("tomorrow.csv")).unwrap();
    folder.ok("predict tomorrow.csv --model alone --out out.csv");
    assert!((35..50).contains(&all_right()), "the first rating of a node has only the others to go by");
}

#[test]
fn linked_rows_without_times_are_nodes_and_come_back_as_rows() {
    let folder = Folder::planted();
    let blanked = folder
        .text("people.csv")
        .lines()
        .enumerate()
        .map(|(row, line)| match line.split(',').collect::<Vec<_>>()[..] {
            [id, team, _] => format!("{id},{}\n", if row % 5 == 1 { "" } else { team }),
            _ => unreachable!(),
        })
        .collect::<String>();
    std::fs::create_dir(folder.path("club")).unwrap();
    folder.write("club/people.csv", blanked);
    folder
        .write("club/friends.csv", folder.text("edges.csv").replace("source,target", "person_id,friend_id"));
    let score = &folder.json("predict club --label people.team --quick --json --out out.csv")["score"];
    assert!(score["value"].as_f64().unwrap() > 0.8, "{score}");
    assert!(
        folder.text("out.csv").starts_with("row,id,")
            && guessed(&folder)[1]["row"] == "6"
            && guessed(&folder)[1]["id"] == "n5"
    );
}
