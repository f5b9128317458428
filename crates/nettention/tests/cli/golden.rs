//! What each command gives on a plain, a typed, a dated and a two-mode graph. `golden/README.md` says how to renew it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::support::Folder;

const GRAPHS: [&str; 4] = ["plain.csv", "typed.csv --directed", "dated.csv --directed", "two-mode.csv"];
const PEOPLE: &str = "--nodes people.csv --label team";
/// Processors differ in the last digits, and training magnifies that.
const TOLERANCE: f64 = 0.02;
/// The share of lines that may differ where a last digit can tip a choice, such as a tree's split or a rank.
const TIPPED: f64 = 0.1;

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)
}

fn with_graphs() -> Folder {
    let folder = Folder::new();
    for file in golden("graphs").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

/// The same words and whole numbers, and fractions within the tolerance.
fn is_close(expected: &str, found: &str) -> bool {
    let words = |line| str::split(line, [' ', ',', '(', ')', '%']).filter(|word| !word.is_empty());
    let agree = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) if a.contains('.') => (x - y).abs() <= TOLERANCE * x.abs().max(1.0),
        _ => a == b,
    };
    words(expected).count() == words(found).count() && words(expected).zip(words(found)).all(agree)
}

/// The lines of `one` that `other` lacks, in any order.
fn lacking<'a>(one: &'a str, other: &str) -> Vec<&'a str> {
    let mut left = Vec::from_iter(other.lines());
    let is_lacking =
        |line: &&str| left.iter().position(|other| is_close(line, other)).map(|at| left.remove(at)).is_none();
    one.lines().filter(is_lacking).collect()
}

/// Compares what `output` gives for each graph with `golden/NAME.txt`. `slack` is the share of lines that may differ.
#[track_caller]
fn check(name: &str, slack: f64, output: impl Fn(&Folder, &str) -> String) {
    let (folder, path) = (with_graphs(), golden(&format!("{name}.txt")));
    let section = |graph| format!("## {graph}\n{}\n", output(&folder, &format!("{graph} {PEOPLE}")));
    let found = GRAPHS.map(section).concat();
    assert!(!found.contains("NaN"), "{found}");
    if std::env::var_os("RENEW_GOLDEN").is_some() {
        return std::fs::write(path, found).unwrap();
    }
    let expected = std::fs::read_to_string(path).unwrap();
    assert_eq!(expected.matches("## ").count(), GRAPHS.len());
    for (expected, found) in expected.split("## ").zip(found.split("## ")) {
        let (gone, new) = (lacking(expected, found), lacking(found, expected));
        assert!(
            gone.len().max(new.len()) as f64 <= slack * expected.lines().count() as f64,
            "{name} {} changed; if that is meant, run this test with RENEW_GOLDEN=1\n- {}\n+ {}",
            found.lines().next().unwrap_or_default(),
            gone.join("\n- "),
            new.join("\n+ ")
        );
    }
}

/// What is printed, then the header and every so many of the sorted rows of `out.csv`.
fn with_rows(folder: &Folder, command: &str, every: usize) -> String {
    let printed = folder.ok(&format!("{command} --out out.csv")).out;
    let file = folder.text("out.csv");
    let mut lines = Vec::from_iter(file.lines());
    lines[1..].sort_unstable();
    lines.iter().step_by(every).fold(printed, |text, line| text + line + "\n")
}

/// Some inner products of the vectors in `v.csv`. Unlike the columns, they do not turn with a last digit.
fn products(folder: &Folder, name: &str) -> String {
    let vectors = folder.vectors("v.csv");
    let mut ids = Vec::from_iter(vectors.ids().iter());
    ids.sort_unstable();
    let mut text = format!("{name}: {:?}", vectors.values().dim());
    for pair in ids.windows(2).step_by(12) {
        write!(text, " {:.3}", vectors.get(pair[0]).unwrap().dot(&vectors.get(pair[1]).unwrap())).unwrap();
    }
    text + "\n"
}

#[test]
fn inspect() {
    check("inspect", 0.0, |folder, graph| folder.ok(&format!("inspect {graph}")).out);
}

#[test]
fn embed() {
    check("embed", 0.0, |folder, graph| {
        let methods =
            ["nettention", "nettention --set preset=paper --set steps=3", "smoothed", "avgae --set epochs=5"];
        String::from_iter(methods.map(|method| {
            folder.ok(&format!("embed {graph} --dim 8 --method {method} --out v.csv"));
            products(folder, method)
        }))
    });
}

#[test]
fn apply() {
    check("apply", 0.0, |folder, graph| {
        let (name, flags) = graph.split_once(' ').unwrap();
        folder.write("earlier.csv", Vec::from_iter(folder.text(name).lines().take(300)).join("\n"));
        folder.ok(&format!("embed earlier.csv {flags} --dim 8 --set steps=5 --out v.csv --model m"));
        folder.ok(&format!("apply {graph} --model m --out v.csv"));
        products(folder, "nettention")
    });
}

#[test]
fn evaluate() {
    check("evaluate", 0.0, |folder, graph| {
        folder.ok(&format!("evaluate {graph} --dim 8 -m nettention -m smoothed")).out
    });
}

#[test]
fn similar() {
    check("similar", TIPPED, |folder, graph| {
        folder.ok(&format!("embed {graph} --dim 8 --method smoothed --out v.csv"));
        let first = folder.vectors("v.csv").ids().name(0).to_owned();
        folder.ok(&format!("similar v.csv {first} --top 10")).out
    });
}

#[test]
fn links() {
    check("links", TIPPED, |folder, graph| with_rows(folder, &format!("links {graph} --dim 8 --top 20"), 1));
}

#[test]
fn predict() {
    check("predict", TIPPED, |folder, graph| with_rows(folder, &format!("predict {graph}"), 7));
}

#[test]
fn classify() {
    check("classify", TIPPED, |folder, graph| with_rows(folder, &format!("classify {graph} --dim 8"), 7));
}

#[test]
fn clusters() {
    check("clusters", TIPPED, |folder, graph| with_rows(folder, &format!("clusters {graph} --dim 8"), 7));
}

#[test]
fn report() {
    check("report", TIPPED, |folder, graph| {
        folder.ok(&format!("report {graph} --dim 8 --method smoothed --out page.html"));
        let page = folder.text("page.html");
        let data =
            page.split_once(r#"type="application/json">"#).unwrap().1.split_once("</script>").unwrap().0;
        let data: serde_json::Value = serde_json::from_str(data).unwrap();
        let items = ["facts", "summary", "scores"].into_iter().flat_map(|key| data[key].as_array().unwrap());
        items.map(|item| item.to_string().replace(['"', '[', ']', '{', '}'], " ") + "\n").collect()
    });
}

#[test]
fn methods() {
    let folder = Folder::new();
    let settings = |method: &nettention::MethodInfo| folder.ok(&format!("methods {}", method.name)).out;
    let found = folder.ok("methods").out + &String::from_iter(nettention::methods().iter().map(settings));
    if std::env::var_os("RENEW_GOLDEN").is_some() {
        std::fs::write(golden("methods.txt"), &found).unwrap();
    }
    assert!(found.lines().eq(std::fs::read_to_string(golden("methods.txt")).unwrap().lines()), "{found}");
}

#[test]
fn lines_differ_by_a_word_a_count_or_a_clear_gap() {
    let expected = "p1,red,0.50\nnodes 120\np2,red,0.90\np3,blue,0.10";
    let found = "p3,blue,0.11\np1,green,0.50\nnodes 121\np2,red,0.85";
    assert_eq!(lacking(expected, found), ["p1,red,0.50", "nodes 120", "p2,red,0.90"]);
}

#[test]
fn no_command_writes_nan_for_the_largest_weights() {
    let folder = with_graphs();
    let typed = folder.text("typed.csv");
    let all = typed.lines().skip(1).map(|line| format!("{},3e38\n", line.rsplit_once(',').unwrap().0));
    folder.write("all.csv", format!("source,target,type,weight\n{}", String::from_iter(all).repeat(2)));
    folder.write("some.csv", typed.replace(",5\n", ",3e38\n"));
    for graph in ["all.csv --directed --repeats sum", "some.csv"] {
        for command in
            ["embed -d 8", "embed -d 8 -m smoothed", "links -d 8", "predict --quick", "clusters -d 8"]
        {
            let written = with_rows(&folder, &format!("{command} {graph} {PEOPLE}"), 1).to_lowercase();
            let mut words = written.split(|c: char| !c.is_alphabetic());
            assert!(!words.any(|word| word == "nan" || word == "inf"), "{command} {graph}\n{written}");
        }
    }
}
