//! The parts of the page, in its order.

use anyhow::Result;

use super::builder::Page;
use super::{ablations, avgae, checks, figures, tables};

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
    pub fn write(self, page: &mut Page, files: &[String]) -> Result<()> {
        match self {
            Self::Cora | Self::Citeseer | Self::Wiki | Self::Pubmed => tables::data_set(page, &self.name()),
            Self::Tables => tables::all(page),
            Self::Figures => figures::write(page),
            Self::Avgae => avgae::write(page),
            Self::Checks => checks::targets(page),
            Self::Ablations => ablations::write(page),
            Self::Graph => tables::other_graphs(page, files),
            Self::All => {
                [Self::Checks, Self::Tables, Self::Graph, Self::Ablations, Self::Figures, Self::Avgae]
                    .into_iter()
                    .try_for_each(|part| part.write(page, files))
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
