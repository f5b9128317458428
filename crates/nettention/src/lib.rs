#![doc = include_str!("../README.md")]

mod classify;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod clusters;
mod embedder;
mod error;
mod evaluate;
pub mod forecast;
pub mod links;
mod model;
mod names;
mod network;
mod predict;
mod report;
mod resources;
mod similar;
mod target;
#[cfg(feature = "text")]
mod text;
mod training;

pub use classify::{Classification, classify, classify_vectors};
pub use clusters::{ClusterOptions, clusters, clusters_vectors};
pub use embedder::{Embedder, Embedding};
pub use error::Error;
pub use evaluate::{evaluate, evaluate_vectors};
pub use forecast::forecast;
pub use links::{links, links_with};
pub use model::Model;
pub use names::NodeNames;
pub use network::Network;
pub use predict::{
    LabelledRows, PredictOptions, Prediction, Predictor, RowPredictor, RowSource, predict, predict_rows,
    predict_vectors,
};
pub use report::{
    ReportOptions, report, report_clusters, report_forecast, report_links, report_model, report_prediction,
    report_rows,
};
pub use resources::with_threads;
pub use similar::{similar, similar_to_all, similar_to_vector};
#[cfg(feature = "text")]
pub use text::with_text_model;

pub use nettention_clusters::Clusters;
pub use nettention_database::Database;
pub use nettention_eval::{Chance, ClassificationScore, LinkScore, Scores};
pub use nettention_forecast::{Forecast, Forecaster, Options as ForecastOptions, Question};
pub use nettention_graph::{FieldKind, Graph, Vectors};
pub use nettention_io::{Labels, ReadOptions, Summary, read_vectors, write_vectors};
pub use nettention_links::{Link, LinkRequest, Precision, Suggestions};
pub use nettention_models::{
    Checkpoint, Event, LossCurve, MethodInfo, Observer, Settings, Training, methods,
};
pub use nettention_predict::TargetKind;
pub use nettention_sources::{DatabaseOptions, Opened, open_database, open_tables};
pub use nettention_store::FormatError;
#[cfg(feature = "text")]
pub use nettention_text::TextModel;

#[cfg(all(doctest, feature = "text"))]
#[doc = include_str!("../tests/released/0.2.0.md")]
struct Released;
