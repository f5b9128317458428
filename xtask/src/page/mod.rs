//! The parts of the results page. Each is written once, as a function that asks a [`Sheet`] for scores:
//! the same function plans the cells, prints the tables of a run, and writes docs/results.md.

mod ablations;
mod avgae;
mod checks;
mod figures;
pub mod paper;
mod plot;
mod rows;
mod sheet;
mod table;
mod tables;

use anyhow::Result;
pub use rows::{QUICK, baseline_names, defaults, names};
pub use sheet::{Selection, Sheet};
pub use table::{Entry, Sample, Table};

/// The paper's data sets, by name and title.
const DATA_SETS: [(&str, &str); 4] =
    [("cora", "Cora"), ("citeseer", "Citeseer"), ("wiki", "Wiki"), ("pubmed", "PubMed")];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// Tables II and III on Cora
    Cora,
    /// Tables II and III on Citeseer
    Citeseer,
    /// Tables II and III on Wiki, which is downloaded or found under --data
    Wiki,
    /// Tables II and III on PubMed
    Pubmed,
    /// NETTENTION's Tables I to III
    Tables,
    /// NETTENTION's Figure 4
    Figures,
    /// AVGAE's Table 1 and its plots of AP by epoch
    Avgae,
    /// The targets that the default must reach
    Checks,
    /// The gain from attention, locality and the critic
    Ablations,
    /// The graph given by --graph, beside `untrained` and `smoothed`
    Graph,
    /// Everything but `graph`
    All,
}

impl Part {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_one_graph(self) -> bool {
        matches!(self, Self::Cora | Self::Citeseer | Self::Wiki | Self::Pubmed | Self::Graph)
    }

    /// `files` names the graphs that were given by path.
    pub fn write(self, sheet: &mut Sheet, files: &[String]) -> Result<()> {
        match self {
            Self::Cora | Self::Citeseer | Self::Wiki | Self::Pubmed => tables::data_set(sheet, &self.name()),
            Self::Tables => tables::all(sheet),
            Self::Figures => figures::write(sheet),
            Self::Avgae => avgae::write(sheet),
            Self::Checks => checks::targets(sheet),
            Self::Ablations => ablations::write(sheet),
            Self::Graph => tables::other_graphs(sheet, files),
            Self::All => {
                [Self::Checks, Self::Tables, Self::Graph, Self::Ablations, Self::Figures, Self::Avgae]
                    .into_iter()
                    .try_for_each(|part| part.write(sheet, files))
            }
        }
    }
}

pub const INTRODUCTION: &str = "\
# Results

`cargo xtask results` writes this page; [Reproducing the papers](reproduce.md) gives the commands and the
protocol. Every table and figure has a CSV file in [results/](results/).

A score is the mean ± the standard deviation over seeds counted from 0, or one seed's value. A figure in brackets
is the paper's, and ▼ marks a score under it. Bold marks the best measured score of a column.

";
