//! What the last release documents, and two programs written against 0.1.0. Never change what they expect.

use std::path::Path;

use nettention::{
    Checkpoint, Embedder, Error, Event, FieldKind, LinkRequest, Model, Network, ReadOptions, ReportOptions,
};
use serde_json::Value;

use crate::support::{Folder, PEOPLE, copy};

const DOCUMENTED: &str = include_str!("../released/0.2.0.md");

/// The lines in the blocks of one `language`.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language))
        .flat_map(str::lines)
}

/// Small files of the names and columns that the manual speaks of.
fn documented_files() -> Folder {
    let (folder, crate_folder) = (Folder::planted(), Path::new(env!("CARGO_MANIFEST_DIR")));
    hide_some_teams(&folder);
    let (edges, people) = (folder.text("edges.csv"), folder.text("people.csv"));
    for name in ["more-edges", "payments", "part-0", "part-1", "follows", "buys"] {
        folder.write(&format!("{name}.csv"), &edges);
    }
    for (name, label) in [("more-people", "team"), ("accounts", "banned"), ("papers", "topic")] {
        folder.write(&format!("{name}.csv"), people.replacen("team", label, 1));
    }
    let rating =
        |row: usize| format!("{},{},{}\n", row % 61 + 1, row * row % 53 * 7 + 7 * (row % 2), row % 5 + 1);
    folder.write(
        "ratings.csv",
        format!("userId,movieId,rating\n1,1,5\n{}", String::from_iter((1..600).map(rating))),
    );
    let movie = |movie: usize| format!("{movie},film {movie}\n");
    folder.write(
        "movies.csv",
        format!("movieId,title\n1,first\n{}", String::from_iter((7..400).step_by(7).map(movie))),
    );
    folder.write("asked.csv", "n1\nn2\n");
    // A folder wins over a model's name, so nothing is downloaded.
    copy(&crate_folder.join("../text/tests/tiny"), &folder.path("sentence-transformers/all-MiniLM-L6-v2"));
    for name in ["calls.csv", "customers.csv", "products.csv", "purchases.csv"] {
        copy(&crate_folder.join("../../example").join(name), &folder.path(name));
    }
    folder
}

/// With little training, which would take minutes for all commands together.
fn shortened(command: &str) -> String {
    let flags = match command.split(' ').next().unwrap() {
        "links" | "predict" if command.contains("--model") => "",
        _ if command.contains("--method") => "",
        "predict" if !command.contains("--save") => "--quick",
        "embed" if command.contains("--dim") => "--set steps=2",
        "embed" | "evaluate" | "links" | "clusters" | "report" => "--set steps=2 --dim 8",
        _ => "",
    };
    format!("{command} {flags}")
}

#[test]
fn the_documented_commands_run() {
    let (folder, mut ran) = (documented_files(), Vec::new());
    for command in blocks(DOCUMENTED, "sh").filter_map(|line| line.strip_prefix("nettention ")) {
        if command.contains("--model papers.safetensors") {
            folder.ok("embed edges.csv --nodes papers.csv -m smoothed -d 8 --out vectors.csv --model papers.safetensors");
        }
        // A smaller graph stands for Cora, and words that its nodes have for the phrase.
        let command = command.replace(" cora ", &format!(" {PEOPLE} --label team "));
        // Other pages mean other files by these names.
        let command =
            command.replace("--ask accounts", "--ask asked").replace("links tomorrow", "links payments");
        if !ran.contains(&command) {
            folder.ok(&shortened(&command.replace("\"protein folding\"", "word1")));
            ran.push(command);
        }
    }
    assert!(ran.len() > 30);
}

#[test]
fn the_documented_flags_exist() {
    let completions = Folder::new().ok("completions bash").out;
    let known = Vec::from_iter(completions.split([' ', '"', ')', '|', '\n']));
    let (kept, gone): (Vec<_>, Vec<_>) =
        blocks(DOCUMENTED, "flags").flat_map(str::split_whitespace).partition(|flag| known.contains(flag));
    assert!(kept.len() > 40 && gone.is_empty(), "{gone:?}");
}

#[track_caller]
fn assert_has(json: &Value, pointers: &str) {
    for pointer in pointers.split_whitespace() {
        assert!(json.pointer(pointer).is_some(), "no {pointer} in {json}");
    }
}

/// Blanks the team of every tenth person.
fn hide_some_teams(folder: &Folder) {
    let blank = |(row, line): (usize, &str)| match Vec::from_iter(line.split(','))[..] {
        [id, _, words] if row % 10 == 9 => format!("{id},,{words}\n"),
        _ => format!("{line}\n"),
    };
    folder.write("people.csv", String::from_iter(folder.text("people.csv").lines().enumerate().map(blank)));
}

#[test]
fn a_script_keeps_its_flags_columns_and_keys() {
    let folder = Folder::planted();
    hide_some_teams(&folder);
    let header = |name: &str| folder.text(name).lines().next().unwrap().to_owned();
    let reading = "--id id --source source --target target --unweighted --encoding utf-8 --separator comma --header \
                   --skip-rows 0 --decimal point --date-order dmy --type words=text";
    let summary = folder.json(&format!("inspect edges.csv -n people.csv --label team {reading} --json"));
    assert_has(
        &summary,
        "/format /nodes /edges /isolated /nodes_without_attributes /weighted /self_loops /zero_weights \
         /repeated_edges /reversed_edges /label/name /label/classes /label/labelled /fields/0/name /fields/0/kind \
         /fields/0/width /dropped /notes",
    );
    assert_eq!((&summary["nodes"], &summary["label"]["classes"]), (&150.into(), &3.into()));

    folder.write("settings.toml", "dim = 8\nsteps = 2\n");
    let (graph, quick) = (format!("{PEOPLE} --label team"), "-m smoothed -d 8 --seed 1");
    folder.ok(&format!(
        "embed {PEOPLE} --ignore team --config settings.toml --set depth=2 -o v.csv --model m --checkpoint c \
         --checkpoint-every 5 --restart --threads 1 -q"
    ));
    folder.ok(&format!("apply {PEOPLE} --model m --out again.tsv"));
    assert_eq!(header("v.csv"), "id,0,1,2,3,4,5,6,7");
    assert_eq!(header("again.tsv"), header("v.csv").replace(',', "\t"));

    assert_has(
        &folder.json(&format!("evaluate {graph} {quick} --json"))["results"][0],
        "/name /dim /seed /classification/2/share /classification/2/micro_f1 /classification/2/macro_f1 /nmi \
         /links/auc /links/ap /links/inflated /notes",
    );
    assert_has(&folder.json("similar v.csv n1 -k 3 --json"), "/similar/2/id /similar/2/score");
    assert_has(
        &folder.json(&format!("links {graph} {quick} --of n1 --of n2 --each --top 2 --out pairs.csv --json")),
        "/pairs /precision/top /precision/nodes /precision/held_out /precision/learned /precision/adamic_adar \
         /precision/distance",
    );
    assert_eq!(header("pairs.csv"), "source,target,score");
    // A pair that both of its nodes choose appears once, so the number of rows depends on the fit.
    let pairs = folder.text("pairs.csv");
    let ends: Vec<&str> = pairs.lines().skip(1).flat_map(|line| line.split(',').take(2)).collect();
    let is_mutual = ends.chunks(2).any(|pair| pair.contains(&"n1") && pair.contains(&"n2"));
    assert_eq!(ends.len() / 2, 4 - usize::from(is_mutual), "{pairs}");
    assert_eq!(["n1", "n2"].map(|id| ends.iter().filter(|end| **end == id).count()), [2, 2], "{pairs}");
    assert_has(
        &folder.json(&format!("classify {graph} --vectors v.csv --out teams.csv --json")),
        "/guessed /score/folds /score/nodes /score/accuracy /score/macro_f1 /score/commonest",
    );
    assert_eq!(header("teams.csv"), "id,team,guessed,probability,p(team0),p(team1),p(team2)");
    folder.ok(&format!("report {graph} --model m --title Teams --no-scores --out page.html"));
    assert!(folder.text("page.html").contains("Teams"));
    assert!(
        folder.ok("methods").out.contains("deepwalk")
            && folder.ok("methods nettention").out.contains("steps")
    );
    assert!(folder.ok("completions bash").out.contains("nettention"));
    folder.run("embed absent.csv --out v.csv", 1);
    folder.run(&format!("embed {PEOPLE} --set nonsense=1 --out v.csv"), 2);
}

#[test]
fn a_rust_program_keeps_its_functions_and_fields() -> Result<(), Error> {
    let folder = Folder::planted();
    hide_some_teams(&folder);
    let mut options = ReadOptions::default();
    options.nodes = vec![folder.path("people.csv")];
    (options.label, options.keep_table) = (Some("team".into()), true);
    options.types = vec![("words".into(), FieldKind::Text)];
    let network = Network::load(folder.path("edges.csv"), &options)?;
    let notes: &Vec<String> = &network.summary().notes;
    assert_eq!((network.summary().nodes, network.graph().node_count()), (150, 150), "{notes:?}");
    let classes: &Vec<Option<u32>> = &network.labels().unwrap().classes;
    assert_eq!(classes.iter().flatten().count(), 135);

    let observer = |_: Event| std::ops::ControlFlow::Continue(());
    let (embedder, checkpoint) =
        (Embedder::default().dim(8).seed(1).threads(1), Checkpoint::new(folder.path("c")));
    let embedding = embedder.set("steps", 2).fit_with(&network, Some(&observer), Some(&checkpoint))?;
    checkpoint.remove()?;
    assert_eq!((embedding.training.method.as_str(), embedding.training.dim), ("nettention", 8));
    nettention::write_vectors(&folder.path("v.npz"), &embedding.vectors)?;
    let vectors = nettention::read_vectors(&folder.path("v.npz"))?;
    embedding.model.unwrap().save(folder.path("m"))?;
    let model = Model::load(folder.path("m"))?;
    let tomorrow = Network::load(folder.path("edges.csv"), &model.read_options(options))?;
    assert!(crate::support::largest_difference(&model.apply(&tomorrow, None)?, &vectors) < 1e-5);

    let quick = Embedder::new("smoothed").dim(8);
    let scores = nettention::evaluate(&network, &quick, None)?;
    assert!(
        scores.classification[2].micro_f1 > 0.9 && scores.nmi.is_some() && !scores.links.unwrap().inflated
    );
    assert!(nettention::evaluate_vectors(&network, &vectors, 0, None)?.links.unwrap().auc > 0.6);
    let nearest: Vec<(&str, f32)> = nettention::similar(&vectors, "n1", 3)?;
    assert_eq!(nearest.len(), 3);
    let mut request = LinkRequest::new(4);
    request.of = vec![network.node("n1")?];
    let links = nettention::links(&network, &quick, &request, None)?.links;
    assert!(links.len() == 4 && links.iter().all(|link| !network.graph().has_edge(link.source, link.target)));
    let filled = nettention::classify(&network, &quick, None)?;
    assert!(filled.score.accuracy > 0.9 && filled.probabilities.dim() == (150, filled.names.len()));
    let mut page = ReportOptions::new("Teams");
    page.scores = false;
    assert!(nettention::report_model(&tomorrow, &model, &page, None)?.contains("Teams"));
    assert!(nettention::methods().iter().any(|method| method.name == "avgae"));
    assert!(Embedder::new("absent").fit(&network).unwrap_err().is_usage());
    Ok(())
}
