use crate::support::{Folder, PEOPLE};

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
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    assert!(!page.contains(&nodes.display().to_string()));
}

#[test]
fn too_few_cases_get_no_score() {
    let folder = Folder::new();
    folder.ok(&format!("report {PEOPLE} --label team --method smoothed --dim 4 -o page.html"));
    let page = folder.text("page.html");
    assert!(page.contains("“team” gets no score") && page.contains("\"scores\":[]"));
}
