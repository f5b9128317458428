//! `nettention predict`

use std::path::{Path, PathBuf};

use nettention_database::Column;
use nettention_events::notes::Wording;

use super::label_columns::{header, probability_cells, probability_names};
use super::page::PageArgs;
use super::{Console, GraphArgs, extension, predict_summary};
use crate::{
    LabelledRows, PredictOptions, Prediction, Predictor, ReportOptions, RowPredictor, RowSource, TargetKind,
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention predict shop/ --label payments.fraud --why --out guesses.csv
  nettention predict edges.csv --nodes accounts.csv --label banned --why --out guesses.csv
  nettention predict edges.csv --nodes shops.csv --label stars --as number --save stars.safetensors --out guesses.csv
  nettention predict new-edges.csv --nodes new-shops.csv --model stars.safetensors --out guesses.csv")]
pub struct Args {
    /// Where each node's label, or its guess, goes: .csv or .tsv
    #[arg(long, short, value_name = "GUESSES.csv")]
    out: PathBuf,
    /// What the label column holds [default: its values tell]
    #[arg(long = "as", value_name = "KIND")]
    kind: Option<Kind>,
    /// Train no network and fewer trees
    #[arg(long)]
    quick: bool,
    /// Add each row's three main reasons
    #[arg(long)]
    why: bool,
    /// Print the whole account of one answer
    #[arg(long, value_name = "ID")]
    of: Option<String>,
    /// Keep a column that seems to give the label away; there may be several
    #[arg(long, value_name = "COLUMN")]
    trust: Vec<String>,
    /// Also store the predictor, for --model
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Guess with a predictor of --save, without training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "kind", "quick", "seed", "trust"])]
    model: Option<PathBuf>,
    /// With --model, go on although a column that mattered is now blank or in other units
    #[arg(long, requires = "model")]
    allow_drift: bool,
    /// A column of the node table to copy into the output, such as a name
    #[arg(long, value_name = "COLUMN")]
    show: Option<String>,
    /// The same seed gives the same bytes [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print the score and the reasons as JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Class,
    Number,
    Tags,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    extension::check(&args.out, ["csv", "tsv"])?;
    let outputs: Vec<&Path> =
        [Some(&*args.out), args.save.as_deref(), args.page.path()?].into_iter().flatten().collect();
    args.graph.check_outputs(&outputs, args.model.as_deref().as_slice())?;
    console.stage("reading");
    let (source, reading) = (RowSource::Paths(args.graph.paths().into()), args.graph.options());
    match args.model.as_ref().map(RowPredictor::load).transpose()? {
        Some(Some(saved)) => {
            return args.of_rows(&LabelledRows::read_for(&saved, &source, &reading)?, Some(saved), console);
        }
        None if let Some(rows) = LabelledRows::read(&source, &reading)? => {
            return args.of_rows(&rows, None, console);
        }
        _ => {}
    }
    let saved = args.model.as_ref().map(Predictor::load).transpose()?;
    let reading = match &saved {
        Some(predictor) => predictor.read_options(args.graph.options()),
        None => PredictOptions::read_options(args.graph.options()),
    };
    let network = args.graph.load_with(&reading, console)?;
    let shown = args.show.as_deref().map(|column| network.names(column)).transpose()?;
    let (mut prediction, predictor) = match saved {
        Some(predictor) => (predictor.apply_with(&network, &args.options(), Some(console))?, predictor),
        None => {
            let (predictor, prediction) = Predictor::fit(&network, &args.options(), Some(console))?;
            (prediction, predictor)
        }
    };
    let about = ReportOptions { names: shown.clone(), ..ReportOptions::new(args.graph.name()) };
    let page = args.page.is_wanted().then(|| crate::report_prediction(&network, &prediction, &about));
    prediction.reasons.retain(|_| args.why);
    console.stage("writing");
    nettention_system::together(|| {
        let (graph, nodes) = (network.graph(), &prediction.nodes);
        let ids = network
            .row_ids(nodes)
            .unwrap_or_else(|| vec![Column::text("id", nodes.iter().map(|&node| graph.ids().name(node)))]);
        let shown = shown.map(|names| Column::text(names.column(), nodes.iter().map(|&node| names.of(node))));
        write(&args.out, &ids, &prediction, shown.as_ref(), console)?;
        args.page.write(page.as_deref())?;
        anyhow::Ok(args.save.as_ref().map(|path| predictor.save(path)).transpose()?)
    })?;
    args.show_prediction(&prediction, console)
}

impl Args {
    /// The same for a label that is a column of a table or of the edge list.
    fn of_rows(
        &self,
        rows: &LabelledRows,
        saved: Option<RowPredictor>,
        console: &Console,
    ) -> anyhow::Result<()> {
        self.graph.check_read(&rows.opened.files)?;
        console.note(format_args!("{}: {}", self.graph.name(), rows.opened.diagram.summary()));
        super::data::tell(&rows.opened.notes, console);
        let shown = self.show.as_deref().map(|column| rows.column(column)).transpose()?;
        let (mut prediction, predictor) = match saved {
            Some(predictor) => (predictor.apply(rows, &self.options(), Some(console))?, predictor),
            None => {
                crate::predict_rows(rows, &self.options(), Some(console)).map(|found| (found.1, found.0))?
            }
        };
        let about = ReportOptions::new(self.graph.name());
        let page =
            self.page.is_wanted().then(|| crate::report_rows(rows, &predictor, &prediction, shown, &about));
        prediction.reasons.retain(|_| self.why);
        console.stage("writing");
        nettention_system::together(|| {
            write(&self.out, &rows.ids(), &prediction, shown, console)?;
            self.page.write(page.as_deref())?;
            anyhow::Ok(self.save.as_ref().map(|path| predictor.save(path)).transpose()?)
        })?;
        self.show_prediction(&prediction, console)
    }

    fn options(&self) -> PredictOptions {
        let kind = self.kind.map(|kind| match kind {
            Kind::Class => TargetKind::Class,
            Kind::Number => TargetKind::Number,
            Kind::Tags => TargetKind::Tags,
        });
        let (&Self { quick, why, allow_drift, .. }, of, trust) = (self, self.of.clone(), self.trust.clone());
        let why = why || self.page.is_wanted();
        PredictOptions { kind, quick, seed: self.seed.unwrap_or(0), why, of, trust, allow_drift }
    }

    /// The notes and the warnings, and then the summary.
    fn show_prediction(&self, prediction: &Prediction, console: &Console) -> anyhow::Result<()> {
        console.clear();
        self.tell(prediction, console);
        self.page.tell(console);
        prediction
            .cautions(Wording::CommandLine)
            .iter()
            .for_each(|caution| console.warn(format_args!("warning: {caution}")));
        if self.json {
            console.print_json(&prediction.summary())
        } else {
            console.print(predict_summary::describe(prediction))
        }
    }

    fn tell(&self, prediction: &Prediction, console: &Console) {
        let guessed = prediction.summary().guessed;
        let Prediction { label, names, nodes, .. } = prediction;
        let are_numbers = names.len() > 2 && names.iter().all(|name| name.parse::<f64>().is_ok());
        let reading = match prediction.kind {
            TargetKind::Number => "a number; --as class takes each value as a class".into(),
            TargetKind::Tags => format!("{} tags", names.len()),
            _ if are_numbers => format!("{} classes; --as number takes them as amounts", names.len()),
            _ => format!("{} classes", names.len()),
        };
        match (&self.model, self.kind) {
            (Some(_), _) if prediction.outdated.is_none() => {
                console.note("note: the score and the reasons are from when the predictor was trained")
            }
            (None, None) => console.note(format_args!("note: {label} was learned as {reading}")),
            _ => {}
        }
        if self.why
            && let Some(rare) = &prediction.assessment.score.rare
        {
            console.note(format_args!("note: the effects in the column why are on p({})", rare.label));
        }
        console.note(format_args!(
            "wrote {} labels to {}, {guessed} of them guessed",
            nodes.len(),
            self.out.display()
        ));
        if let Some(path) = &self.save {
            console.note(format_args!("wrote the predictor to {}", path.display()));
        }
    }
}

/// The columns `ids` and `shown` have a cell for each row of `found`.
fn write(
    path: &Path,
    ids: &[Column],
    found: &Prediction,
    shown: Option<&Column>,
    console: &Console,
) -> anyhow::Result<()> {
    let own = match found.kind {
        TargetKind::Number => vec!["low".into(), "high".into()],
        _ => Vec::from_iter(probability_names(&found.names)),
    };
    let mut header = header(
        &found.label,
        own.into_iter().chain(["doubt".into()]).chain((!found.reasons.is_empty()).then(|| "why".into())),
    );
    header.splice(..1, ids.iter().map(|id| id.name.clone()));
    if let Some(name) = shown.map(|column| &*column.name) {
        header.push(if header.iter().any(|taken| taken == name) {
            format!("shown {name}")
        } else {
            name.into()
        });
    }
    let cells = |row: usize| {
        let mut cells = Vec::from_iter(ids.iter().map(|id| id.cell(row).into_owned()));
        cells.extend([found.cell(row), found.guessed[row].to_string()]);
        match found.probability(row) {
            Some(whole) => cells.extend(probability_cells(whole, found.probabilities.row(row))),
            None => cells
                .extend([found.numbers[row].low, found.numbers[row].high].map(|end| found.spelled(row, end))),
        }
        cells.push(found.doubts[row].map(|doubt| format!("{doubt:.4}")).unwrap_or_default());
        cells.extend(found.reasons.get(row).map(|reasons| nettention_predict::why(reasons)));
        cells.extend(shown.map(|column| column.cell(row).into_owned()));
        cells
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    console.write_table(path, &header, (0..found.nodes.len()).map(cells))
}
