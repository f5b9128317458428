//! `predict`, and what `classify` shares with it.

use std::collections::HashMap;
use std::fmt::Write;

use crate::support::{Folder, PEOPLE, fixture};

pub type Row = HashMap<String, String>;

/// The planted teams, with every fourth `y` blank and the others made from the node and its team.
pub fn labelled(label: impl Fn(usize, usize) -> String) -> (Folder, HashMap<String, String>) {
    let (folder, mut truths) = (Folder::planted(), HashMap::new());
    let mut people = String::from("id,words,size,y\n");
    for (node, line) in folder.text("people.csv").lines().skip(1).enumerate() {
        let [id, team, words] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let truth = label(node, team[4..].parse().unwrap());
        writeln!(people, "{id},{words},{}.5,{}", node % 7, if node % 4 == 0 { "" } else { &truth }).unwrap();
        truths.insert(id.into(), truth);
    }
    folder.write("people.csv", people);
    (folder, truths)
}

fn teams() -> (Folder, HashMap<String, String>) {
    labelled(|_, team| format!("team{team}"))
}

pub fn parsed(text: &str) -> Vec<Row> {
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

pub fn guessed(folder: &Folder) -> Vec<Row> {
    parsed(&folder.text("out.csv")).into_iter().filter(|row| row["guessed"] == "true").collect()
}

fn header(folder: &Folder) -> String {
    folder.text("out.csv").lines().next().unwrap().into()
}

fn share_right(folder: &Folder, truths: &HashMap<String, String>) -> f64 {
    let rows = guessed(folder);
    rows.iter().filter(|row| row["y"] == truths[&row["id"]]).count() as f64 / rows.len() as f64
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn quickly(flags: &str) -> String {
    format!("predict {PEOPLE} --label y --quick --out out.csv {flags}")
}

#[test]
fn a_class_is_filled_in_and_scored_beside_its_baselines() {
    let (folder, truths) = teams();
    let printed = folder.ok(&quickly("--show size")).out;
    assert_eq!(header(&folder), "id,y,guessed,probability,p(team0),p(team1),p(team2),doubt,size");
    assert!(guessed(&folder).len() == 38 && share_right(&folder, &truths) > 0.9);
    for row in parsed(&folder.text("out.csv")).iter().filter(|row| row["guessed"] == "false") {
        assert!(
            row["y"] == truths[&row["id"]] && row["probability"] == "1.0000" && number(row, "doubt") <= 1.0
        );
    }
    assert!(
        printed.contains("of the table alone") && printed.contains("of the commonest label"),
        "{printed}"
    );
    let score = &folder.json(&quickly("--json"))["score"];
    assert!(
        score["measure"] == "accuracy" && score["value"].as_f64() > Some(0.9) && score["nodes"] == 112,
        "{score}"
    );
}

#[test]
fn the_values_tell_a_number_from_a_class_unless_a_flag_does() {
    let (folder, truths) = labelled(|node, team| format!("${}.25", 100 * team + 10 * (node % 7)));
    assert_eq!(folder.json(&quickly("--json"))["score"]["measure"], "r2");
    assert_eq!(header(&folder), "id,y,guessed,low,high,doubt");
    let rows = guessed(&folder);
    assert!(
        rows.iter()
            .all(|row| number(row, "low") <= number(row, "y") && number(row, "y") <= number(row, "high"))
    );
    let miss = |row: &Row| (number(row, "y") - truths[&row["id"]][1..].parse::<f64>().unwrap()).abs();
    assert!(rows.iter().map(miss).sum::<f64>() < 30.0 * rows.len() as f64);

    let (folder, _) = labelled(|_, team| team.to_string());
    assert!(folder.ok(&quickly("")).err.contains("3 classes; --as number"));
    assert_eq!(folder.json(&quickly("--json --as number"))["score"]["measure"], "r2");
    let (folder, _) = labelled(|_, team| (team == 0).to_string());
    let score = &folder.json(&quickly("--json"))["score"];
    assert!(score["measure"] == "auc" && score["rare"]["label"] == "true", "{score}");
}

#[test]
fn several_labels_are_learned_apart_by_both_commands() {
    let (folder, truths) = labelled(|_, team| ["a|b", "b|c", "c"][team].into());
    assert_eq!(folder.json(&quickly("--json"))["score"]["measure"], "micro_f1");
    assert_eq!(header(&folder), "id,y,guessed,probability,p(a),p(b),p(c),doubt");
    assert!(share_right(&folder, &truths) > 0.85);
    folder.ok(&quickly("--as class"));
    assert_eq!(header(&folder), "id,y,guessed,probability,p(a|b),p(b|c),p(c),doubt");

    let printed =
        folder.ok(&format!("classify {PEOPLE} --label y --method smoothed --dim 16 --out out.csv")).out;
    assert_eq!(header(&folder), "id,y,guessed,probability,p(a),p(b),p(c)");
    assert!(
        share_right(&folder, &truths) > 0.85 && printed.contains("Micro-F1 of the commonest label"),
        "{printed}"
    );
}

#[test]
fn only_nodes_of_the_labelled_kind_get_a_row() {
    let (folder, mut ratings, mut users) =
        (Folder::new(), String::from("userId,movieId\n"), String::from("userId,y\n"));
    for user in 0..60 {
        (0..4).for_each(|at| writeln!(ratings, "{user},{}", user % 2 + 2 * ((user / 2 + at) % 10)).unwrap());
        writeln!(users, "{user},{}", if user < 40 { ["even", "odd"][user % 2] } else { "" }).unwrap();
    }
    folder.write("edges.csv", ratings);
    folder.write("people.csv", users);
    folder.ok(&quickly(""));
    let truths = (0..60).map(|user| (format!("user:{user}"), ["even", "odd"][user % 2].into())).collect();
    assert_eq!((parsed(&folder.text("out.csv")).len(), share_right(&folder, &truths)), (60, 1.0));
}

#[test]
fn a_saved_predictor_repeats_its_guesses_and_takes_new_nodes_and_labels() {
    let (folder, mut truths) = teams();
    folder.ok(&quickly("--save saved"));
    let (first, apply) = (guessed(&folder), format!("predict {PEOPLE} --model saved --out out.csv"));
    folder.ok(&apply);
    assert_eq!(guessed(&folder), first);

    let friends = truths.iter().filter(|pair| pair.1 == "team1").map(|pair| format!("new,{}\n", pair.0));
    folder.write("edges.csv", folder.text("edges.csv") + &friends.collect::<String>());
    folder.write("people.csv", folder.text("people.csv") + "new,,1.5,\nodd,,2.5,team9\n");
    assert!(folder.ok(&apply).err.contains("never learned"));
    let rows = parsed(&folder.text("out.csv"));
    let cells =
        |id: &str| rows.iter().find(|row| row["id"] == id).map(|row| (&row["y"][..], &row["doubt"][..]));
    assert_eq!((cells("new"), cells("odd")), (Some(("team1", "")), Some(("team9", "1.0000"))));

    let people = folder.text("people.csv");
    folder.write(
        "people.csv",
        Vec::from_iter(people.lines().map(|line| line.rsplit_once(',').unwrap().0)).join("\n"),
    );
    truths.extend([("new".into(), "team1".into()), ("odd".into(), "team9".into())]);
    assert!(
        folder.ok(&apply).err.contains("no node has a known \"y\"") && share_right(&folder, &truths) > 0.85
    );
}

#[test]
fn what_cannot_be_learned_or_written_is_refused_before_any_file_changes() {
    let (folder, _) = labelled(|node, _| if node == 5 { "12 kg".into() } else { format!("{node}.5") });
    folder.refuses(&quickly(""), 1, "\"12 kg\" is none; mend or empty that cell; --as class");
    labelled(|_, _| "same".into()).0.refuses(&quickly(""), 1, "every known label is \"same\"");
    labelled(|node, team| if node < 8 { team.to_string() } else { String::new() }).0.refuses(
        &quickly(""),
        1,
        "only 6 nodes",
    );
    let (folder, _) = teams();
    folder.refuses(&format!("predict {PEOPLE} --out out.csv"), 1, "--label");
    folder.refuses(&quickly("--show nothing"), 1, "nothing");
    folder.refuses(&quickly("--save people.csv"), 1, "may not replace an input");
    folder.refuses(&quickly("--save out.csv"), 1, "share one file");
    folder.refuses(&quickly("--model saved"), 2, "cannot be used with");
    std::fs::copy(fixture("smoothed-1.safetensors"), folder.path("model")).unwrap();
    folder.refuses(&format!("predict {PEOPLE} --model model --out out.csv"), 1, "a model, not a predictor");
}

#[test]
fn a_full_column_is_still_scored() {
    let printed =
        Folder::planted().ok(&format!("predict {PEOPLE} --label team --quick --quiet --out out.csv"));
    assert!(
        printed.err.contains("every node has a label already") && printed.out.contains("150 known labels")
    );
}

#[test]
fn codes_that_are_called_categorical_are_classes() {
    let (folder, _) = labelled(|node, _| (1000 + 137 * (node % 15)).to_string());
    assert_eq!(folder.json(&quickly("--json"))["kind"], "number");
    assert_eq!(folder.json(&quickly("--json --type y=categorical"))["kind"], "class");
}

#[test]
fn a_long_tail_is_learned_by_its_logarithm_and_scored_as_it_is() {
    let (folder, truths) =
        labelled(|node, team| (0.03271 * 40_f64.powi(team as i32) * 2_f64.powi(node as i32 % 7)).to_string());
    let score = &folder.json(&quickly("--json"))["score"];
    assert!(
        score["log_r2"].as_f64() > Some(0.8) && score["log_r2"].as_f64() > score["value"].as_f64(),
        "{score}"
    );
    let ratios = Vec::from_iter(
        guessed(&folder).iter().map(|row| number(row, "y") / truths[&row["id"]].parse::<f64>().unwrap()),
    );
    assert!(ratios.iter().filter(|ratio| (0.25..4.0).contains(*ratio)).count() >= 32, "{ratios:?}");
    assert!(guessed(&folder).iter().all(|row| number(row, "low") >= 0.03271));
}
