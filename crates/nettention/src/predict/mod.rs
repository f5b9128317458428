//! Filling in any column: vectors, then the learners of `nettention_predict`.

mod labelled_rows;
mod options;
mod predictor;
mod rows;

use std::ops::ControlFlow;

pub use labelled_rows::{LabelledRows, RowSource};
use ndarray::ArrayView2;
use nettention_models::{Event, Observer};
pub use nettention_predict::Prediction;
use nettention_predict::{Data, NumberColumn, Target};
pub use options::PredictOptions;
pub use predictor::Predictor;
pub use rows::{RowPredictor, predict_rows};

use crate::target::{kind_of, target_of};
use crate::{Error, Network};

/// Embeds the network without its labels, learns the label column from its known cells, and fills in the others.
///
/// ```no_run
/// use nettention::{Network, PredictOptions, ReadOptions};
///
/// let mut reading = PredictOptions::read_options(ReadOptions::default());
/// (reading.nodes, reading.label) = (vec!["accounts.csv".into()], Some("banned".into()));
/// let network = Network::load("edges.csv", &reading)?;
/// let found = nettention::predict(&network, &PredictOptions::default().why(true), None)?;
/// println!("{}, since {}", found.cell(0), found.reasons[0][0]);
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// If there are no labels or too few, if an option names no column or node, or if the observer stops it.
pub fn predict(
    network: &Network,
    options: &PredictOptions,
    observer: Option<&dyn Observer>,
) -> Result<Prediction, Error> {
    Ok(Predictor::fit(network, options, observer)?.1)
}

/// [`predict`] from ready-made vectors, a row for each node in the network's order.
///
/// The score is inflated if the labels, or a column that gives them away, were among the attributes of those vectors.
///
/// # Errors
/// Those of [`predict`], and if the vectors are not finite or not one for each node.
pub fn predict_vectors(
    network: &Network,
    vectors: ArrayView2<f32>,
    options: &PredictOptions,
    observer: Option<&dyn Observer>,
) -> Result<Prediction, Error> {
    let (target, options) = question(network, options)?;
    Ok(learn(network, vectors, &target, options, observer)?.1)
}

/// The label column, and the options of the learners.
fn question(
    network: &Network,
    options: &PredictOptions,
) -> Result<(Target, nettention_predict::Options), Error> {
    let labels = network.labels().ok_or(Error::NoLabels)?;
    let target = target_of(labels, options.kind.unwrap_or_else(|| kind_of(labels)), &[])?;
    Ok((target, options.of_learners(network, &labels.name)?))
}

fn learn(
    network: &Network,
    vectors: ArrayView2<f32>,
    target: &Target,
    options: nettention_predict::Options,
    observer: Option<&dyn Observer>,
) -> Result<(nettention_predict::Predictor, Prediction), Error> {
    network.as_data(Some(vectors), |data| {
        let label = options.label.clone();
        let (core, guesses) = nettention_predict::fit(data, target, options, &listener(observer))?;
        let prediction = core.prediction(&label, data, target, &guesses);
        Ok((core, prediction))
    })
}

impl Network {
    /// Lends all that the learners may read of it.
    #[doc(hidden)]
    pub fn as_data<T>(
        &self,
        vectors: Option<ArrayView2<f32>>,
        work: impl FnOnce(&Data) -> Result<T, nettention_predict::Error>,
    ) -> Result<T, Error> {
        let (columns, none) =
            (self.loaded.numbers.iter(), ndarray::Array2::zeros((self.graph().node_count(), 0)));
        let numbers = Vec::from_iter(
            columns.filter_map(|column| Some(NumberColumn::new(&column.name, column.as_numbers()?.into()))),
        );
        let data = Data::new(
            self.graph(),
            vectors.as_ref().map_or(none.view(), |vectors| vectors.view()),
            &numbers,
        )?;
        let rows = self.edge_rows();
        Ok(work(&data.encoded_by(self.encoding()).with_edges(&rows.edges, &rows.columns))?)
    }
}

fn listener(observer: Option<&dyn Observer>) -> impl Fn(Event) -> ControlFlow<()> + Sync {
    move |event| observer.map_or(ControlFlow::Continue(()), |observer| observer.observe(event))
}
