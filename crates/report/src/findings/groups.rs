//! The groups in plain words.

use nettention_clusters::{Cluster, Clusters, Verdict};
use nettention_graph::Graph;
use nettention_table::Column;

use super::{CONTENTS, TRUST};
use crate::words::{grouped, listed, percent, sentence};
use crate::{List, Report};

/// With fewer nodes, chance alone often gives groups as good.
const FEWEST_NODES: usize = 30;

impl Report {
    /// Tells of the groups among each kind of node, and of how real they are.
    pub fn describe_groups(&mut self, kinds: &[Clusters]) {
        let (real, whole): (Vec<_>, Vec<_>) = kinds.iter().partition(|found| found.clusters.len() > 1);
        if !real.is_empty() {
            self.add_fact("groups", grouped(real.iter().map(|found| found.clusters.len()).sum()));
        }
        for found in real {
            let (clusters, noun) = (&found.clusters, found.noun());
            let share = |cluster: &Cluster| {
                format!("“{}” ({})", cluster.name, percent(cluster.size as f64 / found.nodes.len() as f64))
            };
            let (count, largest) = (grouped(clusters.len()), listed(clusters.iter().take(2).map(share), 2));
            let joint = if clusters.len() > 2 { ". The largest are" } else { ":" };
            self.add_finding(CONTENTS, format!("The {noun} fall into {count} groups{joint} {largest}."));
            self.add_finding(TRUST, trust(found));
        }
        for found in whole.into_iter().filter(|found| found.evidence.verdict == Verdict::NoGroups) {
            self.add_finding(CONTENTS, about(found, Verdict::NoGroups));
        }
    }

    /// Lists the clustered nodes, those that fit best first. `names` has a row for each node of `graph`.
    pub fn list_members(&mut self, graph: &Graph, found: &Clusters, names: Option<&Column>) {
        let (node, fit) = (|row: usize| found.nodes[row], |row: usize| f64::from(found.fit[row]));
        let mut list = List::ranked("Members", 0..found.nodes.len(), fit);
        list.set_note("A member's fit is 1 at the centre of its group, and 0 on the border with another.");
        list.set_nodes(node);
        list.add_names("id", |row| graph.given_id(node(row)));
        names.into_iter().for_each(|names| list.add_names(&names.name, |row| names.cell(node(row) as usize)));
        list.add_categories("group", |row| &found.clusters[found.of_nodes[row] as usize].name);
        list.add_scale("fit", |row| format!("{:.2}", fit(row)), |row| Some(fit(row)));
        self.set_list(list);
    }
}

fn trust(found: &Clusters) -> String {
    let ends = |of: fn(&Cluster) -> usize| found.clusters.iter().map(of).sum::<usize>() as f64;
    let inside = ends(|cluster| 2 * cluster.edges_inside);
    let share = percent(inside / (inside + ends(|cluster| cluster.edges_outside)).max(1.0));
    match found.evidence.verdict {
        _ if found.nodes.len() < FEWEST_NODES => {
            format!("With so few {}, the groups could be chance.", found.noun())
        }
        Verdict::Communities if found.entity.is_none() => {
            format!("The groups are real communities, and {share} of the links stay inside one.")
        }
        verdict => about(found, verdict),
    }
}

fn about(found: &Clusters, verdict: Verdict) -> String {
    sentence(
        found
            .entity
            .as_ref()
            .map_or(verdict.to_string(), |_| format!("among the {}, {verdict}", found.noun())),
    )
}
