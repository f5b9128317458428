//! The parts of the page, in its order.

use anyhow::Result;
use clap::ValueEnum;

use super::builder::Page;
use super::{ablations, avgae, checks, databases, figures, ladder, network, one_view, tables, tasks};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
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
    /// Nodes without edges, and nodes without attributes
    OneView,
    /// The gain from each part of the paper's network and of the default
    Ablations,
    /// From the paper's network to the default, a change at a time
    Ladder,
    /// The graph given by --graph, beside `untrained` and `smoothed`
    Graph,
    /// Everything but `graph`
    All,
}

impl Part {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no part is hidden").get_name().into()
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
            Self::OneView => one_view::write(page),
            Self::Ablations => network::write(page).and_then(|()| ablations::write(page)),
            Self::Ladder => ladder::write(page),
            Self::Graph => tables::other_graphs(page, files),
            Self::All => [
                Self::Checks,
                Self::Tables,
                Self::Figures,
                Self::Ablations,
                Self::Ladder,
                Self::OneView,
                Self::Graph,
                Self::Avgae,
            ]
            .into_iter()
            .try_for_each(|part| part.write(page, files)),
        }
    }
}

/// The results page: the parts that `reproduce` runs, and the tasks.
pub fn whole(page: &mut Page, files: &[String]) -> Result<()> {
    Part::All.write(page, files)?;
    tasks::write(page)?;
    databases::write(page)
}

pub const INTRODUCTION: &str = "\
# Results

`cargo xtask results` writes this page; [Reproducing the papers](reproduce.md) gives the commands and the
protocol. Every table and figure has a CSV file in [results/](results/).

A score is the mean ± the standard deviation over seeds counted from 0, or one seed's value. A figure in brackets
is the paper's, and ▼ marks a score under it. Bold marks the best measured score of a column.

";
