//! `predict` on payments: the edges' columns, the reasons, giveaways, and tomorrow's files.

use std::fmt::Write;

use nettention_random::stream;
use rand::Rng;
use serde_json::Value;

use crate::predict::{guessed, number, parsed};
use crate::support::Folder;

const ACCOUNTS: usize = 400;
const FIT: &str = "predict payments.csv --directed --nodes accounts.csv --label y --quick --out out.csv";
const APPLY: &str = "predict payments.csv --nodes accounts.csv --model saved --out out.csv";

struct Account {
    age: u32,
    /// About what it pays.
    amount: u32,
    /// The day of 2024 of its last payment.
    last_day: u32,
    is_asked: bool,
}

/// Each account pays five others at random. `cells` gives the header `more` and `y`.
fn payments(more: &str, cells: impl Fn(&Account) -> String) -> (Folder, Vec<Account>) {
    let (folder, mut rng) = (Folder::new(), stream(100, "payments", 0));
    let (mut edges, mut table) = (String::from("source,target,day,fee\n"), format!("id,age,town,{more}y\n"));
    let account = |node: usize| {
        let (age, amount, last_day) =
            (rng.gen_range(18..80), rng.gen_range(10..500), rng.gen_range(100..330));
        let account = Account { age, amount, last_day, is_asked: node.is_multiple_of(4) };
        for payment in 0..5 {
            let day = if payment == 0 { last_day } else { rng.gen_range(0..last_day) };
            let (other, fee) = (rng.gen_range(0..ACCOUNTS), amount + rng.gen_range(0..10));
            writeln!(edges, "a{node},a{other},2024-{:02}-{:02},{fee}", 1 + day / 28, 1 + day % 28).unwrap();
        }
        writeln!(table, "a{node},{age},town{},{}", rng.gen_range(0..4), cells(&account)).unwrap();
        account
    };
    let accounts = (0..ACCOUNTS).map(account).collect();
    folder.write("payments.csv", edges);
    folder.write("accounts.csv", table);
    (folder, accounts)
}

fn label(account: &Account, is_yes: bool) -> String {
    if account.is_asked { String::new() } else { ["no", "yes"][usize::from(is_yes)].into() }
}

fn share_right(folder: &Folder, accounts: &[Account], is_yes: fn(&Account) -> bool) -> f64 {
    let rows = guessed(folder);
    let right = rows
        .iter()
        .filter(|row| (row["y"] == "yes") == is_yes(&accounts[row["id"][1..].parse::<usize>().unwrap()]));
    right.count() as f64 / rows.len() as f64
}

/// Rewrites one column of a file.
fn change(folder: &Folder, file: &str, column: usize, new: impl Fn(&str) -> String) {
    let line = |(row, line): (usize, &str)| {
        let cell = |(at, cell): (usize, &str)| if at == column && row > 0 { new(cell) } else { cell.into() };
        Vec::from_iter(line.split(',').enumerate().map(cell)).join(",") + "\n"
    };
    folder.write(file, String::from_iter(folder.text(file).lines().enumerate().map(line)));
}

fn first_reason(found: &Value) -> [&str; 2] {
    ["topic", "direction"].map(|key| found["reasons"][0][key].as_str().unwrap())
}

#[test]
fn a_cause_among_the_edges_columns_is_found_named_and_guarded() {
    let is_yes = |account: &Account| account.amount > 350;
    let (folder, accounts) = payments("", |account| label(account, is_yes(account)));
    let found = folder.json(&format!("{FIT} --json --save saved"));
    assert!(share_right(&folder, &accounts, is_yes) > 0.95);
    let [topic, direction] = first_reason(&found);
    assert!(topic == "fee of outgoing edges" && direction.starts_with("p(yes) higher where"), "{found}");
    assert!(folder.json(&format!("{FIT} --json --ignore fee"))["score"]["value"].as_f64() < Some(0.65));

    assert_eq!(folder.json(&format!("{APPLY} --json"))["score"], found["score"]);
    assert!(share_right(&folder, &accounts, is_yes) > 0.95);
    change(&folder, "payments.csv", 3, |euros| format!("{euros}00"));
    folder.refuses(APPLY, 1, "\"fee\", which now seems to be in other units");
}

#[test]
fn each_row_names_the_planted_cause_and_an_account_adds_up() {
    let (folder, accounts) = payments("", |account| label(account, account.age > 60));
    folder.ok(&format!("{FIT} --why --save saved --report page.html"));
    assert!(folder.text("page.html").contains("p(yes) higher where age is high"));
    let rows = parsed(&folder.text("out.csv"));
    for row in &rows {
        let age = accounts[row["id"][1..].parse::<usize>().unwrap()].age;
        let (fact, effect) = row["why"].split(';').next().unwrap().rsplit_once(": ").unwrap();
        if age.abs_diff(60) > 3 {
            assert!(
                fact.contains(&format!("age is {age} (usually ")) && effect.starts_with('+') == (age > 60),
                "{row:?}"
            );
        }
    }
    let account = &folder.json(&format!("{APPLY} --of a8 --json"))["account"];
    let effects: f64 =
        account["reasons"].as_array().unwrap().iter().map(|reason| reason["effect"].as_f64().unwrap()).sum();
    let written = number(rows.iter().find(|row| row["id"] == "a8").unwrap(), "p(yes)");
    assert!((account["usual"].as_f64().unwrap() + effects - written).abs() < 1e-4, "{account} {written}");
    assert!((account["usual"].as_f64().unwrap() - 0.3).abs() < 0.06, "{account}");
    assert!(folder.ok(&format!("{APPLY} --of a8")).out.contains("this answer"));
    folder.refuses(&format!("{APPLY} --of nobody"), 1, "nobody");
}

#[test]
fn a_column_that_is_filled_with_the_label_is_left_out_unless_it_is_trusted() {
    let is_yes = |account: &Account| account.age + account.last_day % 20 > 60;
    let (folder, accounts) = payments("closed_at,", |account| {
        let closed = if is_yes(account) && !account.is_asked {
            format!("2024-12-{}", 10 + account.amount % 19)
        } else {
            String::new()
        };
        format!("{closed},{}", label(account, is_yes(account)))
    });
    let said = folder.ok(&format!("{FIT} --save saved")).err;
    assert!(
        said.contains("\"closed_at\" is left out") && said.contains("--trust closed_at keeps it"),
        "{said}"
    );
    assert!(share_right(&folder, &accounts, is_yes) > 0.8);
    let kept = guessed(&folder);
    assert!(!folder.ok(&format!("{FIT} --trust closed_at")).err.contains("left out"));
    assert!(share_right(&folder, &accounts, is_yes) < 0.7);
    folder.refuses(&format!("{FIT} --trust shut_at"), 1, "no column \"shut_at\" to trust");

    folder.write("accounts.csv", folder.text("accounts.csv").replace("closed_at", "other"));
    folder.ok(APPLY);
    assert_eq!(guessed(&folder), kept);
}

#[test]
fn a_column_that_mattered_must_still_hold_what_it_held() {
    let (folder, _) = payments("", |account| label(account, account.age > 50));
    folder.ok(&format!("{FIT} --save saved"));
    let accounts = folder.text("accounts.csv");
    change(&folder, "accounts.csv", 2, |_| String::new());
    folder.ok(APPLY);
    change(&folder, "accounts.csv", 1, |_| String::new());
    folder.refuses(APPLY, 1, "\"age\", which now is blank");
    folder.write("accounts.csv", accounts);
    change(&folder, "accounts.csv", 1, |years| (12 * years.parse::<u32>().unwrap()).to_string());
    folder.refuses(APPLY, 1, "; --allow-drift goes on anyway");
    assert!(folder.json(&format!("{APPLY} --allow-drift --json"))["score"].is_null());
}

#[test]
fn later_rows_are_hidden_by_a_cut_off_and_get_no_old_score() {
    let (folder, _) = payments("", |account| label(account, account.last_day > 280));
    assert!(folder.ok(FIT).err.contains("`nettention forecast`"));
    let earlier = folder.json(&format!("{FIT} --at 2024-04-01 --save saved --json"));
    assert!(
        earlier["score"]["value"].as_f64() < Some(0.9) && earlier["warnings"][0]["kind"] != "recent_activity",
        "{earlier}"
    );
    assert!(folder.ok(&format!("{APPLY} --at 2024-04-01")).out.contains("AUC"));
    let printed = folder.ok(APPLY);
    assert!(
        !printed.out.contains("AUC")
            && printed.err.contains("later than any that the predictor learned from")
    );
}

#[test]
fn a_plain_predictor_refuses_edge_types() {
    let (folder, _) = payments("", |account| label(account, account.age > 50));
    change(&folder, "payments.csv", 3, |fee| ["card", "cash"][fee.len() % 2].into());
    folder.ok(&format!("{FIT} --save saved"));
    folder.refuses(&format!("{APPLY} --edge-type fee"), 1, "without types");
}

#[test]
fn the_table_answers_where_the_edges_only_add_noise() {
    let (folder, _) = payments("income,", |account| {
        let income = 20 + account.last_day * 23 % 61;
        format!("{income},{}", label(account, account.age + income + account.last_day * 13 % 40 > 135))
    });
    let found = folder.json(&format!("{FIT} --json --why"));
    assert!(
        found["answering"] == "table" && found["score"]["value"] == found["score"]["table_alone"],
        "{found}"
    );
    assert!(!folder.text("out.csv").contains("neighbours") && !folder.text("out.csv").contains("edges"));
}

#[test]
fn a_rare_class_is_judged_by_the_top_of_the_list() {
    let (folder, _) =
        payments("", |account| label(account, account.age > 72 && account.last_day.is_multiple_of(2)));
    let printed = folder.ok(FIT);
    let lines = Vec::from_iter(printed.out.lines().skip(1).map(str::trim));
    assert!(
        lines[0].starts_with("average precision for yes") && lines[1].starts_with("precision of the top"),
        "{lines:?}"
    );
    assert!(
        !printed.out.contains("accuracy") && !printed.err.contains("gives the answer away"),
        "{}",
        printed.err
    );
}
