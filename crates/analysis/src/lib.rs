#![doc = include_str!("../README.md")]

mod error;
mod index;
mod labels;
mod largest;
mod links;
mod nearest;
mod shape;

pub use error::Error;
pub use index::approximate_nearest;
pub use labels::{CrossValidation, LabelFiller};
pub use largest::Near;
pub use links::{
    Link, LinkRanker, LinkRequest, Precision, Question, Ranking, RankingRecall, Reason, Recall, Split,
    Suggestions, Teaching, VectorOrigin, rank_links, suggest_links,
};
pub use nearest::{find_node, nearest, nearest_among, nearest_to};
pub use shape::GraphShape;
pub use {ndarray, nettention_graph as graph};
