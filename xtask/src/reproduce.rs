//! The `reproduce` and `results` commands.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use nettention_io::ReadOptions;
use nettention_models::{MethodInfo, Settings};

use crate::cells::{Budget, Runner, Sources, Store, defaults};
use crate::files::{repository, results_folder, save, show};
use crate::page::{self, Page, Part, Selection};
use crate::python::Python;
use crate::settings::combinations;

#[derive(clap::Args)]
pub struct Args {
    part: Part,
    /// The rows to run [default: our method and the paper's on one graph, otherwise all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,...", value_parser = method_names())]
    methods: Vec<String>,
    /// Run the chosen rows even where their cells are finished. One graph alone always does
    #[arg(long)]
    rerun: bool,
    /// Add the paper's network and its untrained start, as the paper's graphs do without --methods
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
    /// Where a run keeps its cells and tables [default: $XTASK_RESULTS, or results/ in the repository]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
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
    /// Where a run keeps its cells and tables [default: $XTASK_RESULTS, or results/ in the repository]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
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
            let has_it = |method: &MethodInfo| defaults(method.name).contains_key(key);
            ensure!(nettention_models::methods().iter().any(has_it), "no method has the setting {key}");
        }
        Ok(all.remove(0))
    }
}

fn method_names() -> PossibleValuesParser {
    ["all", "baselines"].into_iter().chain(page::names()).collect::<Vec<_>>().into()
}

pub fn run(args: &Args) -> Result<()> {
    let is_the_papers_graph = args.part.is_one_graph() && args.part != Part::Graph;
    ensure!(args.file.graph.is_none() || !is_the_papers_graph, "--graph goes with `reproduce graph`");
    let (selection, files) = (args.selection(), Vec::from_iter(args.file.name()?));
    let overrides = args.overrides.parse()?;
    let folder = results_folder(args.results.as_deref());
    let store = Store::open(&folder)?;
    let mut plan = Page::new(&store, Some(&selection), &overrides);
    args.part.write(&mut plan, &files)?;
    let mut wanted = plan.wanted;
    wanted.retain(|(_, cell)| match cell.experiment.data.file() {
        Some(name) => files.iter().any(|given| given == name),
        None => true,
    });
    ensure!(!wanted.is_empty(), "`{}` has none of the chosen methods", args.part.name());

    let sources = Sources { folder: args.data.clone(), file: args.file.source() };
    let forced = args.rerun || args.part.is_one_graph();
    let runner = Runner::plan(&wanted, &sources, &store, forced)?;
    eprintln!("{} of {} cells to run", runner.pending().count(), wanted.len());
    if args.dry_run {
        runner.pending().for_each(|cell| show(&format!("{cell}\n")));
        return Ok(());
    }
    let failed = runner.run(&args.budget, args.part.is_one_graph(), &args.python)?;

    let store = Store::open(&folder)?;
    let mut page = Page::new(&store, Some(&selection), &overrides);
    args.part.write(&mut page, &files)?;
    let name = match files.first() {
        Some(file) => format!("{}-{file}", args.part.name()),
        None => args.part.name(),
    };
    show(&page.markdown());
    page.save_files(&folder)?;
    save(&folder.join(format!("{name}.md")), &page.markdown())?;
    save(&folder.join(format!("{name}.json")), &serde_json::to_string_pretty(&page.used)?)?;
    eprintln!(
        "Figures in brackets are the paper's. Saved as {name}.md and {name}.json in {}",
        folder.display()
    );
    ensure!(failed == 0, "{failed} cells failed");
    Ok(())
}

pub fn write_page(args: &PageArgs) -> Result<()> {
    let (store, overrides) =
        (Store::open(&results_folder(args.results.as_deref()))?, args.overrides.parse()?);
    ensure!(
        overrides.is_empty() || args.docs.is_some(),
        "the published page is of the defaults; give --docs a folder for one with --set"
    );
    let mut page = Page::new(&store, None, &overrides);
    page::whole(&mut page, &store.files())?;

    let docs = args.docs.clone().unwrap_or_else(|| repository().join("docs"));
    page.save_files(&docs.join("results"))?;
    Store::publish(&page.used, &docs.join("results"))?;
    save(&docs.join("results.md"), &(page::INTRODUCTION.to_owned() + &page.markdown()))?;
    for entry in std::fs::read_dir(docs.join("results"))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !page.has_file(&name) && !name.ends_with(".jsonl") {
            eprintln!("the page no longer uses {}", path.display());
        }
    }
    eprintln!("wrote {}", docs.join("results.md").display());
    Ok(())
}

impl Args {
    fn selection(&self) -> Selection {
        let one_graph = self.part.is_one_graph();
        let named = |name: &str| self.methods.iter().any(|method| method == name);
        let with_paper = self.paper || self.methods.is_empty() && self.part != Part::Graph;
        let is_chosen = |name: &&str| {
            (self.methods.is_empty() && (!one_graph || page::QUICK.contains(name)))
                || named("all")
                || named(name)
                || (named("baselines") && page::baseline_names().any(|baseline| baseline == *name))
                || (with_paper && page::PAPERS.contains(name))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fresh_clone_rebuilds_the_page_and_loses_no_cell() {
        let folder = tempfile::tempdir().unwrap();
        let (results, docs) = (Some(folder.path().join("none")), Some(folder.path().into()));
        write_page(&PageArgs { overrides: Overrides { settings: Vec::new() }, results, docs }).unwrap();
        let read = |docs: &std::path::Path, name| std::fs::read_to_string(docs.join(name)).unwrap();
        let (rebuilt, published) = (folder.path(), &*repository().join("docs"));
        assert!(read(rebuilt, "results/cells.jsonl") == read(published, "results/cells.jsonl"));
        let rows = |docs| -> Vec<String> {
            read(docs, "results.md").lines().filter(|line| line.starts_with('|')).map(Into::into).collect()
        };
        assert_eq!(rows(rebuilt), rows(published));
    }
}
