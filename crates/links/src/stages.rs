//! Gives each stage of a search the signals of its own rows, with the vectors, codes and ComplEx that it may know.

use ndarray::Array2;
use nettention_events::Watch;
use nettention_graph::Graph;

use crate::candidates::Finder;
use crate::detailed::{Codes, Complex, Snapshot, TargetFinder, codes};
use crate::history::History;
use crate::plain::PairFinder;
use crate::settings::Settings;
use crate::{Error, LinkRanker, VectorOrigin};

pub type Embed<'a> = &'a mut dyn FnMut(&Graph) -> Result<Array2<f32>, Error>;

pub struct Stages<'a, 'e> {
    pub history: &'a History<'a>,
    pub watch: &'a Watch<'a>,
    /// It has seen the rows of the stages so far, and no others.
    pub complex: Option<Complex>,
    embed: Embed<'e>,
    origin: VectorOrigin,
    settings: Settings,
    seed: u64,
    is_plain: bool,
    is_saved: bool,
    codes: Option<Array2<f32>>,
}

impl<'a, 'e> Stages<'a, 'e> {
    pub fn new(
        history: &'a History,
        ranker: &LinkRanker,
        is_saved: bool,
        embed: Embed<'e>,
        watch: &'a Watch,
    ) -> Self {
        let (&LinkRanker { vectors: origin, settings, seed, .. }, is_plain) =
            (ranker, ranker.shape.is_plain());
        let complex = ranker.complex_for(history.graph);
        Self { history, watch, complex, embed, origin, settings, seed, is_plain, is_saved, codes: None }
    }

    /// For a stage that has to find other rows. Ready-made vectors may have seen those, so it gets none.
    pub fn on_rows(&mut self, rows: &[u32]) -> Result<Box<dyn Finder + '_>, Error> {
        let needs_graph = self.is_plain || self.origin == VectorOrigin::Trained;
        let part = needs_graph.then(|| self.history.graph_of(rows));
        let vectors = match (self.origin, &part) {
            (VectorOrigin::Absent, _) => None,
            (VectorOrigin::Trained, Some(part)) => Some(self.embed(part)?),
            _ => Some(Array2::zeros((self.history.graph.node_count(), usize::from(self.is_plain)))),
        };
        Ok(self.finders(rows, part, vectors, false)?.remove(0))
    }

    /// For the answers. With `backwards`, a second finder follows the rows from target to source.
    pub fn on_all_rows(&mut self, backwards: bool) -> Result<Vec<Box<dyn Finder + '_>>, Error> {
        let (graph, rows) = (self.history.graph, Vec::from_iter(0..self.history.rows.len() as u32));
        let vectors = (self.origin != VectorOrigin::Absent).then(|| self.embed(graph)).transpose()?;
        self.finders(&rows, Some(graph.clone()), vectors, backwards)
    }

    fn embed(&mut self, graph: &Graph) -> Result<Array2<f32>, Error> {
        let (vectors, nodes) = ((self.embed)(graph)?, graph.node_count());
        if vectors.nrows() != nodes {
            return Err(nettention_nearest::Error::Rows { rows: vectors.nrows(), nodes }.into());
        }
        Ok(vectors)
    }

    fn finders(
        &mut self,
        rows: &[u32],
        part: Option<Graph>,
        vectors: Option<Array2<f32>>,
        backwards: bool,
    ) -> Result<Vec<Box<dyn Finder + '_>>, Error> {
        let Self { history, watch, settings, seed, .. } = *self;
        if self.is_plain {
            let (graph, vectors) = part.zip(vectors).ok_or(Error::NoVectors)?;
            return Ok(vec![Box::new(PairFinder::new(graph, vectors, settings, seed, watch)?)]);
        }
        drop(part);
        watch.stage("gathering signals", 0)?;
        let codes = match (vectors, self.codes.take()) {
            (Some(vectors), _) => codes::of_vectors(history.graph, vectors, &settings)?,
            (None, Some(codes)) => codes,
            (None, None) => codes::of_attributes(history.graph, &settings, seed)?,
        };
        let codes =
            Codes { rows: self.codes.insert(codes), saw_edges: self.origin == VectorOrigin::ReadyMade };
        let forwards = Snapshot::new(history, rows, false, settings);
        if !self.is_saved && forwards.types() > 1 {
            self.complex = Some(Complex::fit(self.complex.take(), &forwards, seed, watch)?);
        }
        let finder = |snapshot| {
            Ok(Box::new(TargetFinder::new(snapshot, codes, self.complex.as_ref(), seed, watch)?)
                as Box<dyn Finder>)
        };
        [forwards]
            .into_iter()
            .chain(backwards.then(|| Snapshot::new(history, rows, true, settings)))
            .map(finder)
            .collect()
    }
}
