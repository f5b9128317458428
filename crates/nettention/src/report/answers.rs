//! The pages that hold one command's answers.

use nettention_models::Observer;
use nettention_report::{Map, Report};

use super::{add_columns, label, watched};
use crate::{Clusters, Error, Network, Prediction, ReportOptions, Vectors};

/// A page with the guesses as a ranked list, their score, and what they rest on.
pub fn report_prediction(network: &Network, found: &Prediction, options: &ReportOptions) -> String {
    let mut page = Report::without_map(&options.title, format!("Guesses of {}", found.label));
    page.describe_reading(&network.loaded);
    page.describe_label(&found.label, &found.assessment);
    label::guesses(network, found, options.names_in(network).as_ref())
        .into_iter()
        .for_each(|list| page.set_list(list));
    page.to_html()
}

/// A page with a map of the clustered nodes, each cluster's description, and a list of the members. `vectors` are
/// those that were clustered.
///
/// # Errors
/// If a node has no vector, or the observer stops it.
pub fn report_clusters(
    network: &Network,
    vectors: &Vectors,
    found: &Clusters,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    let (graph, names) = (network.graph(), options.names_in(network));
    let vectors = crate::clusters::of_nodes(network, vectors)?;
    let mut map = watched(observer, |progress| Map::of_clusters(graph, found, vectors.view(), 0, progress))?;
    network.labels().into_iter().for_each(|labels| label::colour(&mut map, labels));
    add_columns(&mut map, network, options);
    let mut page = Report::new(&options.title, format!("Groups of {}", found.noun()), map);
    page.describe_reading(&network.loaded);
    page.describe_groups(std::slice::from_ref(found));
    page.list_members(graph, found, names.as_ref().map(|names| &names.0));
    Ok(page.to_html())
}
