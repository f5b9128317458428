//! DeepWalk (Perozzi, Al-Rfou and Skiena, 2014): skip-gram on random walks.

use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use super::skip_gram::SkipGram;
use crate::settings::Configure;
use crate::{Error, Fitted, Method, Run, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub struct DeepWalk {
    walks: usize,
    walk_length: usize,
    window: usize,
    negatives: usize,
    learning_rate: f64,
}

impl Default for DeepWalk {
    fn default() -> Self {
        let SkipGram { walks, walk_length, window, negatives, learning_rate } = SkipGram::DEFAULT;
        Self { walks, walk_length, window, negatives, learning_rate }
    }
}

impl DeepWalk {
    fn skip_gram(&self) -> SkipGram {
        let Self { walks, walk_length, window, negatives, learning_rate } = *self;
        SkipGram { walks, walk_length, window, negatives, learning_rate }
    }
}

impl Configure for DeepWalk {
    fn check(&self) -> Result<(), Error> {
        self.skip_gram().check()
    }
}

impl Method for DeepWalk {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        run.check()?;
        let vectors =
            self.skip_gram().fit("deepwalk", graph, run, &|root, walk, rng| graph.walk(root, walk, rng));
        vectors.map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }
}
