//! The `reproduce` and `results` commands.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use nettention_io::ReadOptions;
use nettention_models::{MethodInfo, Settings};

use crate::cells::{Budget, Data, Runner, Sources, Store};
use crate::page::{self, Part, Selection, Sheet};
use crate::python::Python;
use crate::settings::combinations;
use crate::{repository, save, show};

#[derive(clap::Args)]
pub struct Args {
    part: Part,
    /// The rows to run [default: nettention, untrained and smoothed on one graph, otherwise all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,...", value_parser = method_names())]
    methods: Vec<String>,
    /// Add NETTENTION's `paper` preset
    #[arg(long)]
    paper: bool,
    /// The number of seeds [default: 1 on one graph, otherwise 5 for main results and 1 for the rest]
    #[arg(long, value_parser = value_parser!(u64).range(1..=100))]
    seeds: Option<u64>,
    /// The first seed. Tune from 100 up; the results page reads 0 to 4
    #[arg(long, default_value_t = 0, value_name = "SEED")]
    first_seed: u32,
    /// A folder that holds Wiki, in place of a download
    #[arg(long, visible_alias = "data-dir", value_name = "FOLDER")]
    data: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    budget: Budget,
    /// List the cells that would run, and stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    file: GraphFile,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For `graph`")]
struct GraphFile {
    /// The graph, in any format that `nettention embed` reads
    #[arg(long, value_name = "FILE", required_if_eq("part", "graph"))]
    graph: Option<PathBuf>,
    /// Its name on the results page [default: the file's, up to the first dot]
    #[arg(long, requires = "graph")]
    name: Option<String>,
    /// An attribute table; may be repeated
    #[arg(long, value_name = "FILE", requires = "graph")]
    nodes: Vec<PathBuf>,
    /// The table's key column
    #[arg(long, value_name = "COLUMN", requires = "graph")]
    id: Option<String>,
    /// The column to score against
    #[arg(long, value_name = "COLUMN", requires = "graph")]
    label: Option<String>,
    /// A column to leave out; may be repeated
    #[arg(long, value_name = "COLUMN", requires = "graph")]
    ignore: Vec<String>,
}

#[derive(clap::Args)]
pub struct PageArgs {
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    store: Store,
    /// Where results.md and results/ go [default: docs/ in the repository]
    #[arg(long, value_name = "FOLDER")]
    docs: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Overrides {
    /// A setting for every method that has it, except where a row fixes it; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

impl Overrides {
    fn parse(&self) -> Result<Settings> {
        let mut all = combinations(&self.settings)?;
        ensure!(all.len() == 1, "--set takes one value here; `cargo xtask score` compares several");
        for key in all[0].keys() {
            let has_it = |method: &MethodInfo| page::defaults(method.name).contains_key(key);
            ensure!(nettention_models::methods().iter().any(has_it), "no method has the setting {key}");
        }
        Ok(all.remove(0))
    }
}

fn method_names() -> PossibleValuesParser {
    ["all", "baselines"].into_iter().chain(page::names()).collect::<Vec<_>>().into()
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.file.graph.is_none() || args.part == Part::Graph, "--graph goes with `reproduce graph`");
    let (selection, files) = (args.selection(), Vec::from_iter(args.file.name()?));
    let overrides = args.overrides.parse()?;
    let written = || {
        let mut sheet = Sheet::new(&args.store, Some(&selection), &overrides);
        args.part.write(&mut sheet, &files).map(|()| sheet)
    };
    let mut wanted = written()?.wanted;
    wanted.retain(|(_, cell)| args.part == Part::Graph || !matches!(cell.data, Data::File(_)));
    ensure!(!wanted.is_empty(), "`{}` has none of the chosen methods", args.part.name());

    let sources = Sources { folder: args.data.clone(), file: args.file.source() };
    let runner = Runner::plan(&wanted, &sources, &args.store)?;
    eprintln!("{} of {} cells to run", runner.pending().count(), wanted.len());
    if args.dry_run {
        runner.pending().for_each(|cell| show(&format!("{cell}\n")));
        return Ok(());
    }
    crate::create_folder(&args.store.folder())?;
    let failed = runner.run(&args.budget, args.part.is_one_graph(), &args.python)?;

    let (sheet, folder) = (written()?, args.store.folder());
    let name = files.first().map_or(args.part.name(), |name| format!("graph-{name}"));
    show(&sheet.markdown());
    sheet.save_files(&folder)?;
    save(&folder.join(format!("{name}.md")), &sheet.markdown())?;
    save(&folder.join(format!("{name}.json")), &serde_json::to_string_pretty(&sheet.used)?)?;
    eprintln!(
        "Figures in brackets are the paper's. Saved as {name}.md and {name}.json in {}",
        folder.display()
    );
    ensure!(failed == 0, "{failed} cells failed");
    Ok(())
}

pub fn write_page(args: &PageArgs) -> Result<()> {
    let records = args.store.all();
    if records.is_empty() {
        bail!(
            "{} has no cell of this code; run `cargo xtask reproduce all` first",
            args.store.folder().display()
        );
    }
    let file = |data| if let Data::File(name) = data { Some(name) } else { None };
    let files: BTreeSet<String> = records.into_iter().filter_map(|record| file(record.cell.data)).collect();
    let overrides = args.overrides.parse()?;
    let mut sheet = Sheet::new(&args.store, None, &overrides);
    Part::All.write(&mut sheet, &Vec::from_iter(files))?;

    let docs = args.docs.clone().unwrap_or_else(|| repository().join("docs"));
    sheet.save_files(&docs.join("results"))?;
    save(&docs.join("results.md"), &(page::INTRODUCTION.to_owned() + &sheet.markdown()))?;
    for entry in std::fs::read_dir(docs.join("results"))? {
        let entry = entry?;
        if !sheet.has_file(&entry.file_name().to_string_lossy()) {
            eprintln!("the page no longer uses {}", entry.path().display());
        }
    }
    eprintln!("wrote {} from {} cells", docs.join("results.md").display(), sheet.used.len());
    Ok(())
}

impl Args {
    fn selection(&self) -> Selection {
        let one_graph = self.part.is_one_graph();
        let named = |name: &str| self.methods.iter().any(|method| method == name);
        let is_chosen = |name: &&str| {
            (self.methods.is_empty() && (!one_graph || page::QUICK.contains(name)))
                || named("all")
                || named(name)
                || (named("baselines") && page::baseline_names().any(|baseline| baseline == *name))
                || (self.paper && *name == "nettention-paper")
        };
        Selection {
            methods: page::names().into_iter().filter(is_chosen).collect(),
            first_seed: self.first_seed.into(),
            seeds: self.seeds.or(one_graph.then_some(1)),
        }
    }
}

impl GraphFile {
    /// It becomes part of file names.
    fn name(&self) -> Result<Option<String>> {
        let Some(path) = &self.graph else { return Ok(None) };
        let stem = path.file_prefix().map(|stem| stem.to_string_lossy().into_owned());
        let is_plain = |name: &String| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c))
        };
        let name = self.name.clone().or(stem).filter(is_plain);
        Ok(Some(name.context("give the graph a --name of letters, digits, spaces, - and _")?.to_lowercase()))
    }

    fn source(&self) -> Option<(PathBuf, ReadOptions)> {
        let mut options = ReadOptions::default();
        options.nodes.clone_from(&self.nodes);
        options.id.clone_from(&self.id);
        options.label.clone_from(&self.label);
        options.ignore.clone_from(&self.ignore);
        Some((self.graph.clone()?, options))
    }
}
