//! The page that holds suggested links.

use nettention_events::notes::{Level, Wording};
use nettention_report::{List, Report};

use crate::links::LinkIds;
use crate::{LinkRequest, Network, NodeNames, ReportOptions, Suggestions};

/// A page with the answers to `request` as a ranked list, and their check. With [`LinkRequest::why`], each has its
/// reason.
///
/// ```
/// use nettention::{Embedder, LinkRequest, Network, ReportOptions};
/// use nettention_graph::generate::Planted;
///
/// let network = Network::from_graph(Planted::default().generate(0).0, None)?;
/// let mut request = LinkRequest::new(5);
/// request.why = true;
/// let found = nettention::links(&network, &Embedder::new("smoothed").dim(16), &request, None)?;
/// let page = nettention::report_links(&network, &request, &found, &ReportOptions::new("Who might meet"));
/// assert!(page.contains("Who might meet"));
/// # Ok::<(), nettention::Error>(())
/// ```
pub fn report_links(
    network: &Network,
    request: &LinkRequest,
    found: &Suggestions,
    options: &ReportOptions,
) -> String {
    let (graph, names, links) = (network.graph(), options.names_in(network), &found.links);
    let (ids, types) = (LinkIds::new(graph, links), graph.edge_types());
    let name = |node| NodeNames::or_id(names.as_ref(), graph, node);

    let mut list = List::new("Suggestions", 0..links.len());
    for (end, header) in ids.headers(links).into_iter().enumerate() {
        let node = |row: usize| [links[row].source, links[row].target][end];
        list.add_names(header, |row| ids.of(&links[row])[end]);
        if let Some(names) =
            names.as_ref().filter(|names| (0..links.len()).any(|row| !names.of(node(row)).is_empty()))
        {
            list.add_names(&format!("{header} {}", names.column()), |row| names.of(node(row)));
        }
    }
    if types.len() > 1 {
        list.add_categories("type", |row| types[usize::from(links[row].edge_type)]);
    }
    list.add_chances("score", |row| Some(links[row].score.into()));
    if request.why {
        list.add_reasons("why", |row| links[row].why(graph, &name));
    }

    let mut page = Report::without_map(&options.title, "Suggested links");
    page.describe_reading(&network.loaded);
    network.database().iter().for_each(|opened| page.set_database(&opened.database, &[]));
    page.describe_links(found, request, &name);
    let warnings = found.notes.iter().filter(|note| note.level == Level::Warning);
    warnings.for_each(|note| page.add_check(note.message.worded(Wording::CommandLine) + "."));
    page.set_list(list);
    page.to_html()
}
