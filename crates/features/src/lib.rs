#![doc = include_str!("../README.md")]

mod cell;
mod columns;
mod error;
mod giveaways;
mod guard;
mod history;
mod maker;
mod plan;
mod ranks;
mod reasons;
mod recipe;
mod rewritten;
mod route;
pub mod shards;
mod totals;
mod withheld;
mod words;

pub use cell::Labels;
pub use error::Error;
pub use giveaways::{Comparison, judge};
pub use guard::Guard;
pub use history::History;
pub use maker::{Maker, in_blocks, narrowed};
pub use plan::Purpose;
pub use reasons::{Account, Explainer, Influence, Reason, topics, why};
pub use recipe::Recipe;
pub use route::Route;
pub use withheld::{Leak, Withheld};
pub use words::{Description, Form, duration, rounded};
