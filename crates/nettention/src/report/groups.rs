//! The groups in plain words.

use nettention_clusters::{Cluster, Clusters, Verdict};
use nettention_report::{MOST_NODES, Report};

use super::words::{CONTENTS, TRUST, counted, grouped, listed, percent, sentence};

/// With fewer nodes, chance alone often gives groups as good.
const FEWEST_NODES: usize = 30;

pub fn add(page: &mut Report, found: &Clusters) {
    let (clusters, nodes) = (&found.clusters, found.of_nodes.len());
    if clusters.len() > 1 {
        page.add_fact("groups", grouped(clusters.len()));
        let share = |cluster: &Cluster| {
            format!("“{}” ({})", cluster.name, percent(cluster.size as f64 / nodes as f64))
        };
        let largest = listed(clusters.iter().take(2).map(share), 2);
        let joint = if clusters.len() > 2 { ". The largest are" } else { ":" };
        page.add_finding(
            CONTENTS,
            format!("They fall into {} groups{joint} {largest}.", grouped(clusters.len())),
        );
        page.add_finding(TRUST, trust(found));
    } else {
        page.add_finding(CONTENTS, sentence(Verdict::NoGroups));
    }
    if nodes > MOST_NODES {
        let sample = counted(MOST_NODES, "node");
        page.add_finding(
            CONTENTS,
            format!("The map shows a sample of {sample}. This summary and the groups cover all."),
        );
    }
}

fn trust(found: &Clusters) -> String {
    let ends = |of: fn(&Cluster) -> usize| found.clusters.iter().map(of).sum::<usize>() as f64;
    let inside = ends(|cluster| 2 * cluster.edges_inside);
    let inside = percent(inside / (inside + ends(|cluster| cluster.edges_outside)).max(1.0));
    match found.evidence.verdict {
        _ if found.of_nodes.len() < FEWEST_NODES => "With so few nodes, the groups could be chance.".into(),
        Verdict::Communities => {
            format!("The groups are real communities, and {inside} of the links stay inside one.")
        }
        verdict => sentence(verdict),
    }
}
