//! A method with its settings, and what fitting it gives.

use ndarray::Array2;
use nettention_graph::{Graph, Vectors};
use nettention_models::{Method, Observer, Run, Settings};

use crate::resources::{check_memory, with_threads};
use crate::{Checkpoint, Error, Model, Network, Training};

/// A method and everything that it is told. One seed gives the same bytes at any thread count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Embedder {
    /// One of [`methods`](crate::methods); `nettention` by default.
    pub method: String,
    /// The width of the vectors, from 1 to 4,096; 300 by default.
    pub dim: usize,
    /// The root of every random stream; 0 by default.
    pub seed: u64,
    /// The number of threads; by default those of rayon's current pool, one a core.
    pub threads: Option<usize>,
    /// The method's own settings, where they differ from its defaults.
    pub settings: Settings,
}

/// What [`Embedder::fit`] learned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedding {
    /// One vector per node of the network, in its order.
    pub vectors: Vectors,
    /// What embeds other networks, if the method can: see [`Embedder::check_saves_model`].
    pub model: Option<Model>,
    /// The settings, the method's choices and the losses.
    pub training: Training,
}

impl Default for Embedder {
    fn default() -> Self {
        Self::new("nettention")
    }
}

impl Embedder {
    /// The method called `method`, with its defaults.
    pub fn new(method: impl Into<String>) -> Self {
        Self { method: method.into(), dim: 300, seed: 0, threads: None, settings: Settings::new() }
    }

    /// The same with vectors of this width.
    pub fn dim(self, dim: usize) -> Self {
        Self { dim, ..self }
    }

    /// The same with this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same on this many threads.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The same with one of the method's settings changed.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<serde_json::Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// Every setting of the method with its value, defaults included. It refuses what `fit` would refuse
    /// whatever the network.
    ///
    /// # Errors
    /// [`Error::Method`] for a wrong name, setting or width.
    pub fn checked_settings(&self) -> Result<Settings, Error> {
        Ok(self.configured()?.settings())
    }

    /// Refuses a method that cannot place new nodes, and so leaves [`Embedding::model`] empty.
    ///
    /// # Errors
    /// [`Error::NoModel`], which lists the methods that can; and those of [`Self::checked_settings`].
    pub fn check_saves_model(&self) -> Result<(), Error> {
        if self.configured()?.places_new_nodes() {
            return Ok(());
        }
        let saves = |name: &&str| Self::new(*name).configured().is_ok_and(|method| method.places_new_nodes());
        let able: Vec<&str> = crate::methods().iter().map(|info| info.name).filter(saves).collect();
        let settings = if able.contains(&self.method.as_str()) { " with these settings" } else { "" };
        Err(Error::NoModel { method: format!("{}{settings}", self.method), able: able.join(", ") })
    }

    /// Learns one vector per node. The network's labels take no part. The crate's front page has an example.
    ///
    /// # Errors
    /// [`Error::Method`] for a wrong name or setting, or a network that the method cannot work on; [`Error::Memory`].
    pub fn fit(&self, network: &Network) -> Result<Embedding, Error> {
        self.fit_with(network, None, None)
    }

    /// [`fit`](Self::fit) with an observer, which hears of progress and may stop it, and a checkpoint, from which
    /// a stopped fit resumes to the same bytes.
    ///
    /// # Errors
    /// Also [`Error::Interrupted`], and [`Error::Method`] if the checkpoint's file is not this run's.
    pub fn fit_with(
        &self,
        network: &Network,
        observer: Option<&dyn Observer>,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Embedding, Error> {
        let (graph, run) = (network.graph(), self.run(network.graph(), observer)?);
        let train = || nettention_models::train(&self.method, &self.settings, graph, &run, checkpoint);
        let (fitted, training) = with_threads(self.threads, train)??;
        let model = fitted.model.map(|core| Model::new(core, network, training.clone()));
        Ok(Embedding { vectors: Vectors::new(graph.ids().clone(), fitted.vectors)?, model, training })
    }

    /// The vectors of a bare graph, such as one side of an edge split.
    pub(crate) fn fit_graph(
        &self,
        graph: &Graph,
        observer: Option<&dyn Observer>,
    ) -> Result<Array2<f32>, Error> {
        let (method, run) = (self.configured()?, self.run(graph, observer)?);
        Ok(with_threads(self.threads, || method.fit(graph, &run))??.vectors)
    }

    fn run<'a>(&self, graph: &Graph, observer: Option<&'a dyn Observer>) -> Result<Run<'a>, Error> {
        self.configured()?;
        check_memory(graph.node_count(), self.dim)?;
        Ok(Run::new(self.dim, self.seed).watched(observer))
    }

    fn configured(&self) -> Result<Box<dyn Method>, Error> {
        Run::new(self.dim, self.seed).check()?;
        Ok(nettention_models::method(&self.method, &self.settings)?)
    }
}
