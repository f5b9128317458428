//! The targets that one set of defaults must reach.

use anyhow::Result;

use super::builder::Page;
use super::network;
use super::paper::{self, DATA_SETS};
use super::rows::{self, Row};
use super::sample::{NOT_RUN, Sample};
use super::table::Table;
use super::tables::{columns, scores};
use crate::cells::{CROSSED_DIM, Change, Data, F1_SCORES, Task};

const MICRO_10: &str = F1_SCORES[0];
const MICRO_50: &str = F1_SCORES[4];
/// Micro-F1 of gensim's DeepWalk on Cora's edges at each training share, less .02.
const STRUCTURE_FLOORS: [f64; 3] = [0.749, 0.783, 0.797];

struct Targets(Table);

impl Targets {
    fn add(&mut self, check: &str, target: &str, measured: Option<(String, bool)>) {
        let (value, met) =
            measured.map_or((NOT_RUN.into(), ""), |(value, met)| (value, if met { "yes" } else { "no ▼" }));
        self.0.push([check, target, &value, met]);
    }

    /// `sample` must reach `floor`; `beside` are named scores that give it context.
    fn at_least(&mut self, check: &str, sample: &Sample, floor: f64, beside: &[(&str, Sample)]) {
        let context =
            beside.iter().filter_map(|(name, sample)| Some(format!("; {name} {:.3}", sample.mean()?)));
        let text = sample.text(false) + &context.collect::<String>();
        self.add(check, &format!("{floor:.3} or more"), sample.mean().map(|mean| (text, mean >= floor)));
    }

    fn margin(&mut self, check: &str, margin: Option<f64>, floor: f64, detail: &str) {
        let measured = margin.map(|margin| (format!("{margin:+.3}{detail}"), margin >= floor));
        self.add(check, &format!("{floor:+.3} or more"), measured);
    }
}

pub fn targets(page: &mut Page) -> Result<()> {
    page.say("## Targets");
    page.say("What the methods must reach, each with one set of defaults. A check is of ours, the default, unless it names another. Margins pair the runs of each seed.");
    let mut targets = Targets(Table::new(["Check", "Target", "Measured", "Met"]));
    against_the_paper(page, &mut targets);
    against_smoothed(page, &mut targets);

    for (title, floors) in [("BlogCatalog", [0.925, 0.79]), ("Flickr", [0.87, 0.93])] {
        let data = Data::File(title.to_lowercase());
        let [ours, smoothed] = [Row::ours(), Row::smoothed()].map(|row| scores(page, &row.one_seed(), &data));
        for ((at, column), floor) in [(0, MICRO_10), (F1_SCORES.len(), "AUC")].into_iter().zip(floors) {
            targets.at_least(
                &format!("{title}: {column}"),
                &ours[at],
                floor,
                &[("smoothed", smoothed[at].clone())],
            );
        }
    }

    let unlinked =
        |row: Row| page.measure(&row.dim(CROSSED_DIM), &Data::Crossed, Task::UNLINKED).score("Micro-F1");
    let [ours, untrained, smoothed] = rows::references().map(unlinked);
    let beside = [("untrained", untrained), ("smoothed", smoothed)];
    targets.at_least("Crossed table: Micro-F1 at 10% among nodes without edges", &ours, 0.9, &beside);

    against_noise(page, &mut targets);
    from_structure_alone(page, &mut targets);

    let new_nodes =
        |row: Row| page.measure(&row.one_seed(), &Data::named("citeseer"), Task::NewNodes).score("Accuracy");
    let [ours, smoothed] = [Row::ours(), Row::smoothed()].map(new_nodes);
    targets.at_least(
        "Citeseer: accuracy on the last 20% of nodes, unseen in training",
        &ours,
        0.75,
        &[("smoothed", smoothed)],
    );
    other_methods(page, &mut targets);
    page.table("targets", &targets.0)?;
    changed_cora(page)
}

fn against_the_paper(page: &mut Page, targets: &mut Targets) {
    let mut count = |row: Row, among: &str, ending: &str, least: Option<usize>| {
        let measured = network::reached(page, &row).map(|mut cells| {
            cells.retain(|cell| cell.0.ends_with(ending));
            let missed = Vec::from_iter(cells.iter().filter(|cell| !cell.1).map(|cell| cell.0.as_str()));
            let which =
                if missed.is_empty() { String::new() } else { format!("; not {}", missed.join(", ")) };
            (format!("{}{which}", cells.len() - missed.len()), Some(cells.len() - missed.len()) >= least)
        });
        let check = format!("{}: {among} at or above the paper's", row.label);
        match least {
            Some(least) => targets.add(&check, &format!("{least} or more"), measured),
            None => targets.0.push([&check, "", &measured.map_or(NOT_RUN.into(), |found| found.0), ""]),
        }
    };
    count(Row::paper(), "of the 28 cells, those", "", Some(22));
    count(Row::paper(), "of the four AUCs, those", "AUC", Some(4));
    count(Row::paper_untrained(), "of the 28 cells, those", "", None);
    count(Row::ours(), "of the 28 cells, those", "", Some(28));
    let gain = network::gain(page, &Row::paper_untrained(), &DATA_SETS.map(|set| set.0)).mean();
    let measured = gain.map(|gain| (format!("{gain:+.4}"), gain > 0.0));
    targets.add("NETTENTION: the mean of the 28 cells, over its untrained start", "above 0", measured);
}

fn against_smoothed(page: &mut Page, targets: &mut Targets) {
    // For each cell: its column, its name and the lead over `smoothed`.
    let mut cells = Vec::new();
    for (name, title) in DATA_SETS {
        let [ours, smoothed] =
            [Row::ours(), Row::smoothed()].map(|row| scores(page, &row, &Data::named(name)));
        for ((column, ours), smoothed) in columns().zip(ours).zip(smoothed) {
            cells.push((column, format!("{title} {column}"), ours.minus(&smoothed).mean()));
        }
    }
    for column in [MICRO_10, "AUC"] {
        let total: Option<f64> = cells.iter().filter(|cell| cell.0 == column).map(|cell| cell.2).sum();
        let mean = total.map(|total| total / DATA_SETS.len() as f64);
        targets.margin(&format!("{column} over smoothed, mean of the four data sets"), mean, 0.01, "");
    }
    let margins: Option<Vec<(f64, &String)>> =
        cells.iter().map(|(_, name, margin)| Some(((*margin)?, name))).collect();
    let worst = margins.and_then(|margins| margins.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)));
    let detail = worst.map_or(String::new(), |(_, name)| format!(", {name}"));
    targets.margin("The worst cell against smoothed", worst.map(|(margin, _)| margin), -0.005, &detail);
}

/// Micro-F1 at each training share, on Cora with `change`.
fn micro(page: &mut Page, row: Row, change: Option<Change>) -> [Sample; 3] {
    let outcomes = page.measure(
        &row.one_seed(),
        &change.into_iter().fold(Data::named("cora"), Data::changed),
        Task::Classify,
    );
    [0, 2, 4].map(|at| outcomes.score(F1_SCORES[at]))
}

fn against_noise(page: &mut Page, targets: &mut Targets) {
    let checks = [
        (
            "attributes, against no attributes",
            Change::NoiseAttributes,
            Row::ours(),
            Some(Change::NoAttributes),
        ),
        ("edges, against no edges", Change::NoiseEdges, Row::ours(), Some(Change::NoEdges)),
        ("edges, against LR on the attributes", Change::NoiseEdges, Row::new("attributes", "LR"), None),
    ];
    for (check, noise, reference, change) in checks {
        let (noisy, clean) = (micro(page, Row::ours(), Some(noise)), micro(page, reference, change));
        let margins: Option<Vec<f64>> =
            noisy.iter().zip(&clean).map(|(noisy, clean)| noisy.minus(clean).mean()).collect();
        let worst = margins.and_then(|margins| margins.into_iter().reduce(f64::min));
        targets.margin(&format!("Cora with noise for {check}: the worst Micro-F1"), worst, -0.03, "");
    }
}

fn from_structure_alone(page: &mut Page, targets: &mut Targets) {
    let ours = micro(page, Row::ours(), Some(Change::NoAttributes));
    for ((ours, floor), share) in ours.iter().zip(STRUCTURE_FLOORS).zip([10, 30, 50]) {
        targets.at_least(&format!("Cora without attributes: Micro-F1 {share}%"), ours, floor, &[]);
    }
}

fn other_methods(page: &mut Page, targets: &mut Targets) {
    let cora = Data::named("cora");
    let lead = |name: &'static str| {
        let ours = page.measure(&Row::baseline(name, name), &cora, Task::Classify).score(MICRO_50);
        Some((ours.mean()? - paper::nettention("cora", name, MICRO_50)?, name))
    };
    let leads: Vec<_> = rows::embedding_baselines().map(lead).collect();
    let worst = leads
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .and_then(|all| all.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)));
    let detail = worst.map_or(String::new(), |(_, name)| format!(", {name}"));
    let check = "The worst of ten baselines against its printed figure: Cora Micro-F1 50%";
    targets.margin(check, worst.map(|(lead, _)| lead), -0.03, &detail);

    for (check, name, task, score, floor) in [
        ("AVGAE: Cora AUC", "cora", Task::AvgaeLinks, "AUC", 0.92),
        ("AVGAE: Citeseer AUC", "citeseer", Task::AvgaeLinks, "AUC", 0.91),
        ("AVGAE: Cora Micro-F1 50%", "cora", Task::Classify, MICRO_50, 0.77),
    ] {
        targets.at_least(
            check,
            &page.measure(&Row::avgae(), &Data::named(name), task).score(score),
            floor,
            &[],
        );
    }
}

fn changed_cora(page: &mut Page) -> Result<()> {
    page.say("The default on Cora with one side missing or replaced by noise:");
    let mut table = Table::new(["Graph", "Seeds", F1_SCORES[0], F1_SCORES[2], F1_SCORES[4]]);
    for (label, change) in [
        ("Structure alone", Change::NoAttributes),
        ("Noise for attributes", Change::NoiseAttributes),
        ("Attributes alone", Change::NoEdges),
        ("Noise for edges", Change::NoiseEdges),
    ] {
        let samples = micro(page, Row::ours(), Some(change));
        let start = [label.to_owned(), samples[0].seeds().to_string()];
        table.push(start.into_iter().chain(samples.iter().map(|sample| sample.text(false))));
    }
    page.table("cora-changed", &table)
}
