//! The pages that hold one command's answers.

use nettention_models::Observer;
use nettention_report::{Map, Report};

use super::{add_columns, describe_reading, identify, watched};
use crate::target::kind_of;
use crate::{Clusters, Error, Forecast, Forecaster, Network, Opened, Prediction, ReportOptions, Vectors};

/// A page with the forecasts as a ranked list, the backtest in words and charts, and the tables with what was left
/// out. The list has reasons if [`ForecastOptions::why`](crate::ForecastOptions) asked for them.
///
/// ```no_run
/// use nettention::{ForecastOptions, Question, ReportOptions};
///
/// let shop = nettention::open_database("example/shop", &Default::default())?;
/// let mut options = ForecastOptions::default();
/// options.why = true;
/// let question = Question::new("customers", "count(orders.*) = 0", "90d");
/// let (forecaster, leaving) = nettention::forecast(&shop.database, &question, &options, None)?;
/// let page = nettention::report_forecast(&shop, &forecaster, &leaving, &ReportOptions::new("Who will leave"));
/// std::fs::write("leaving.html", page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn report_forecast(
    opened: &Opened,
    forecaster: &Forecaster,
    forecast: &Forecast,
    options: &ReportOptions,
) -> String {
    let (table, outcome) = (forecaster.table(), &forecaster.question().outcome);
    let question = format!("Forecast for {table}: {outcome} within {}", forecaster.window());
    let mut page = Report::without_map(&options.title, question);
    page.describe_forecast(&opened.database, forecaster, forecast);
    let notes = [&opened.notes[..], &forecaster.notes(), &forecast.notes].concat();
    page.describe_database(&opened.database, forecaster.leaks(), &notes, &opened.files);
    page.to_html()
}

/// A page with the guesses as a ranked list, their score, and what they rest on. The list has reasons if
/// [`PredictOptions::why`](crate::PredictOptions) asked for them.
pub fn report_prediction(network: &Network, found: &Prediction, options: &ReportOptions) -> String {
    let mut page = Report::without_map(&options.title, format!("Guesses of {}", found.label));
    page.describe_prediction(found, |list| {
        identify(list, network, found, options.names_in(network).as_ref())
    });
    describe_reading(&mut page, network);
    page.to_html()
}

/// The same for a column of a table, with the database's diagram and what was left out. `shown` is a column of the table.
pub fn report_rows(
    rows: &crate::LabelledRows,
    predictor: &crate::RowPredictor,
    found: &Prediction,
    shown: Option<&nettention_database::Column>,
    options: &ReportOptions,
) -> String {
    let (Opened { database, notes, files, .. }, ids) = (&rows.opened, rows.ids());
    let mut page =
        Report::without_map(&options.title, format!("Guesses of {} in {}", found.label, rows.rows().name()));
    // The database's part of the page tells of those columns.
    let mut found = found.clone();
    found.assessment.warnings.retain(|warning| warning.left_out().is_none());
    page.describe_prediction(&found, |list| {
        let columns = ids.iter().skip(usize::from(ids.len() > 1)).chain(shown);
        columns.for_each(|column| list.add_names(&column.name, |row| column.cell(row)));
        list.add_filters(rows.rows(), (predictor.leaks(), &found.label), |row| {
            Some(found.nodes[row] as usize)
        });
    });
    page.describe_database(database, predictor.leaks(), notes, files);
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
    network.labels().into_iter().for_each(|labels| map.add_labels(labels, kind_of(labels)));
    add_columns(&mut map, network, options);
    let mut page = Report::new(&options.title, format!("Groups of {}", found.noun()), map);
    page.describe_groups(std::slice::from_ref(found));
    describe_reading(&mut page, network);
    page.list_members(graph, found, names.as_ref().map(|names| &names.0));
    Ok(page.to_html())
}
