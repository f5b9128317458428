//! What a search learned, in a form that can be saved and used on tomorrow's graph.

use std::collections::{BTreeSet, HashMap};

use ndarray::Array2;
use nettention_events::listed;
use nettention_events::notes::Note;
use nettention_graph::{FieldKind, Graph};
use serde::{Deserialize, Serialize};

use crate::detailed::Complex;
use crate::history::History;
use crate::odds::Odds;
use crate::scorer::Scorer;
use crate::settings::Settings;
use crate::{Error, GraphShape, LinkRequest, Precision, Ranking, Recall, Targets, detailed, plain};

/// Where the vectors of a search come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VectorOrigin {
    /// There are none. Only a graph with direction, kinds, types, signs or times can do without.
    Absent,
    /// They know nothing but the graph that they are asked for, and smaller ones.
    Trained,
    /// They were made before the search, and may have seen the edges that it holds out. So training and the check
    /// leave them out, and they join the ranking with a fixed weight.
    ReadyMade,
}

/// A fitted ranking of links, with all that applying it depends on. `nettention-store` saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkRanker {
    pub(crate) shape: GraphShape,
    pub(crate) seed: u64,
    pub(crate) vectors: VectorOrigin,
    pub(crate) settings: Settings,
    /// The kinds of node that had attributes, where `""` stands for all nodes, and the columns that these came from.
    pub(crate) described: BTreeSet<String>,
    pub(crate) columns: Vec<String>,
    pub(crate) scorer: Scorer,
    pub(crate) odds: Odds,
    /// The ranking that is used, and its odds and scorer if that is not the learned one.
    pub(crate) used: Ranking,
    pub(crate) simple: Option<(Odds, Scorer)>,
    pub(crate) source_odds: Option<Odds>,
    /// Whether it learned when a source comes back to a target.
    pub(crate) again: bool,
    pub(crate) precision: Option<Precision>,
    pub(crate) recall: Option<Recall>,
    /// With the names of its nodes and types.
    pub(crate) complex: Option<(Complex, Vec<String>, Vec<String>)>,
}

impl LinkRanker {
    /// One that ranks by the fixed blend.
    pub(crate) fn unfitted(graph: &Graph, seed: u64, vectors: VectorOrigin) -> Self {
        let (described, columns) = attributes(graph);
        Self { described, columns, ..Self::of_shape(GraphShape::of(graph), seed, vectors) }
    }

    pub(crate) fn of_shape(shape: GraphShape, seed: u64, vectors: VectorOrigin) -> Self {
        let (scorer, odds) = if shape.is_plain() { plain::unfitted() } else { detailed::unfitted() };
        Self {
            shape,
            seed,
            vectors,
            settings: Settings::FITTED,
            described: BTreeSet::new(),
            columns: Vec::new(),
            scorer,
            odds,
            used: Ranking::Learned,
            simple: None,
            source_odds: None,
            again: false,
            precision: None,
            recall: None,
            complex: None,
        }
    }

    /// Which vectors it learned with. It must be given the same.
    pub fn vectors(&self) -> VectorOrigin {
        self.vectors
    }

    /// Refuses one that was loaded from a damaged file.
    ///
    /// # Errors
    /// [`Error::Damaged`], if its parts do not fit each other.
    pub fn check(&self) -> Result<(), Error> {
        let width = if self.shape.is_plain() { plain::COUNT } else { detailed::COUNT };
        let complex_fits = self.complex.as_ref().is_none_or(|(complex, nodes, types)| {
            let width = complex.nodes.ncols() / 2 * 2;
            self.shape.types
                && complex.nodes.dim() == (nodes.len(), width)
                && complex.types.dim() == (2 * types.len(), width)
        });
        let mut scorers = self.simple.iter().map(|simple| &simple.1).chain([&self.scorer]);
        let fits = complex_fits && scorers.all(|scorer| scorer.fits(width)) && self.settings.are_sound();
        if fits { Ok(()) } else { Err(Error::Damaged("its weights do not fit its kind of graph".into())) }
    }

    pub(crate) fn check_serves(&self, graph: &Graph) -> Result<(), Error> {
        self.check()?;
        let (learned, given) = (self.shape, GraphShape::of(graph));
        if !learned.serves(given) {
            return Err(Error::OtherShape { learned, given });
        }
        if let Some((.., known)) = &self.complex {
            let names = graph.edge_types();
            let is_new = Vec::from_iter(names.iter().map(|name| !known.iter().any(|known| known == name)));
            if 2 * graph.rows().filter(|edge| is_new[usize::from(edge.edge_type)]).count()
                > graph.rows().count()
            {
                let unknown = listed(names.iter().zip(is_new).filter(|of| of.1).map(|of| of.0));
                return Err(Error::UnknownTypes { unknown, known: listed(known) });
            }
        }
        let described = attributes(graph).0;
        let is_lost =
            |kind: &&String| if kind.is_empty() { described.is_empty() } else { !described.contains(*kind) };
        match self.described.iter().find(is_lost) {
            Some(kind) => Err(Error::NoAttributes { kind: kind.clone() }),
            None => Ok(()),
        }
    }

    pub(crate) fn keep_complex(&mut self, complex: Complex, graph: &Graph) {
        let types = graph.edge_types().into_iter().map(String::from).collect();
        self.complex = Some((complex, graph.ids().iter().map(String::from).collect(), types));
    }

    /// Its ComplEx in the order of the nodes and types of `graph`, with zeros for those that are new.
    pub(crate) fn complex_for(&self, graph: &Graph) -> Option<Complex> {
        let (complex, nodes, types) = self.complex.as_ref()?;
        let picked = |from: &Array2<f32>, known: &[String], wanted: Vec<&str>, each: usize| {
            let known: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
            let mut picked = Array2::zeros((each * wanted.len(), from.ncols()));
            for (at, mut row) in picked.rows_mut().into_iter().enumerate() {
                known
                    .get(wanted[at / each])
                    .into_iter()
                    .for_each(|old| row.assign(&from.row(each * old + at % each)));
            }
            picked.into()
        };
        Some(Complex {
            nodes: picked(&complex.nodes, nodes, graph.ids().iter().collect(), 1),
            types: picked(&complex.types, types, graph.edge_types(), 2),
        })
    }

    /// What a user should know of its answers to `request`.
    pub(crate) fn notes(
        &self,
        history: &History,
        request: &LinkRequest,
        unanswered: &[usize],
        is_saved: bool,
    ) -> Vec<Note> {
        let (graph, is_fitted) = (history.graph, self.scorer.network.is_some());
        let (is_checked, is_ready_made) =
            (self.precision.is_some() || self.recall.is_some(), self.vectors == VectorOrigin::ReadyMade);
        let columns = attributes(graph).1;
        let lost = Vec::from_iter(self.columns.iter().filter(|column| !columns.contains(column)));
        let questions = request.questions.as_deref().unwrap_or_default();
        let sources = Vec::from_iter(unanswered.iter().map(|&at| graph.ids().name(questions[at].source)));
        let warnings = [
            (!is_fitted).then(|| {
                "too few edges to learn a ranking or measure its precision; \
                 the pairs are ranked by similarity and common neighbours"
                    .into()
            }),
            (is_fitted && !is_checked).then(|| match is_saved && is_ready_made {
                true => "this ranker learned from vectors that may have seen its test edges, so it has no score; fit it again".into(),
                false => "no held-out edge leads to an allowed target, so the ranking has no score".into(),
            }),
            (!lost.is_empty()).then(|| format!("the ranker learned with columns that are missing here: {}", listed(&lost))),
            (!sources.is_empty()).then(|| {
                format!("no target is left or possible for {} of the questions: {}", sources.len(), listed(&sources))
            }),
        ];
        let statements = [
            (history.returns > 0).then(|| format!("{} negative rows are returns, and cancel their purchases", history.returns)),
            (is_checked && is_ready_made).then(|| {
                "the given vectors may have seen the held-out edges, so the scores are measured without them".into()
            }),
            (is_saved && request.again && !self.again).then(|| {
                "this ranker did not learn when a source comes back, so it scores old targets as new ones".into()
            }),
        ];
        let warnings = warnings.into_iter().flatten().map(Note::warning);
        let lists = request.only.iter().chain([&request.exclude]).filter_map(Targets::note);
        warnings.chain(lists).chain(statements.into_iter().flatten().map(Note::statement)).collect()
    }
}

/// The kinds that have attributes, and the table columns among those.
fn attributes(graph: &Graph) -> (BTreeSet<String>, Vec<String>) {
    let described = graph.attributes().matrix().outer_iterator().zip(0..).filter(|(row, _)| row.nnz() > 0);
    let kinds = BTreeSet::from_iter(described.map(|(_, node)| graph.kind_name(node).unwrap_or_default()));
    let columns = graph.attributes().fields().iter().filter(|field| field.kind != FieldKind::Block);
    (kinds.into_iter().map(String::from).collect(), columns.map(|field| field.name.clone()).collect())
}
