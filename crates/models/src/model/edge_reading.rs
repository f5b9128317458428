//! How a model reads a graph's edges: it damps very large weights, and tells some relations apart.

use std::collections::HashSet;

use nettention_graph::{Direction, Graph, GraphBuilder, Relation};
use serde::{Deserialize, Serialize};

use super::rounds::Along;
use crate::{Error, Run};

/// Weights count in full up to this multiple of the median, and by their logarithm from there.
const KNEE: f32 = 10.0;
/// Rare edge types share a relation, so that there are never more.
const MOST_RELATIONS: usize = 16;
/// Typical weights outside this range are rescaled, so that their sums and products stay within an `f32`.
const ORDINARY: std::ops::RangeInclusive<f32> = 1e-18..=1e18;
/// No edge weighs more after that. Beside an ordinary one, it would be all that counts anyway.
const HEAVIEST: f32 = 1e30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EdgeReading {
    knee: Option<f32>,
    /// The factor on every weight after damping, which formats 1 and 2 did not have.
    scale: Option<f32>,
    relations: Vec<Relation>,
}

impl EdgeReading {
    /// That of format 1: weights as they are, and no relations.
    pub const PLAIN: Self = Self { knee: None, scale: None, relations: Vec::new() };

    /// Weights as they are, for a graph with this `typical` one. Only their ratios count, and a power of four changes
    /// no digit of those or of their roots.
    pub fn in_units_of(typical: f32) -> Self {
        let power = (-typical.log(4.0)).round().clamp(-63.0, 63.0) as i32;
        Self { scale: (!ORDINARY.contains(&typical)).then(|| 4f32.powi(power)), ..Self::PLAIN }
    }

    /// Without relations.
    pub fn fit(graph: &Graph) -> Self {
        let mut weights: Vec<f32> = Vec::new();
        if graph.is_weighted() {
            weights.extend(graph.weighted_edges().map(|edge| edge.2));
        }
        let median = match weights.len() {
            0 => 1.0,
            count => *weights.select_nth_unstable_by((count - 1) / 2, f32::total_cmp).1,
        };
        Self { knee: Some((KNEE * median).min(f32::MAX)), ..Self::in_units_of(median) }
    }

    /// The same with a relation for each direction, sign and type of `graph`.
    pub fn with_relations(self, graph: &Graph) -> Self {
        let ways = Direction::all(graph.is_directed());
        let signs: &[bool] = if graph.is_signed() { &[false, true] } else { &[false] };
        let mut relations = Vec::new();
        for &negative in signs {
            for types in type_groups(graph, negative, MOST_RELATIONS / (ways.len() * signs.len())) {
                let relation = |&direction| Relation { types: types.clone(), negative, direction };
                relations.extend(ways.iter().map(relation));
            }
        }
        Self { relations, ..self }
    }

    /// Refuses stored values that no fit gives.
    pub fn checked(self) -> Result<Self, Error> {
        if !self.knee.iter().chain(&self.scale).all(|&value| value > 0.0 && value.is_finite())
            || self.relations.len() > 256
        {
            return Err(Error::Damaged("its reading of edges is out of range".into()));
        }
        Ok(self)
    }

    pub fn relation_count(&self) -> usize {
        self.relations.len()
    }

    pub fn damped(&self, weight: f32) -> f32 {
        let damped = match self.knee {
            Some(knee) if weight > knee => (knee * (1.0 + weight.ln() - knee.ln())).min(weight),
            _ => weight,
        };
        (damped * self.scale.unwrap_or(1.0)).min(HEAVIEST)
    }

    /// A graph whose undirected view has the damped weights. Read nothing else of its edges.
    pub fn view(&self, graph: &Graph) -> Result<Graph, Error> {
        if graph.weighted_edges().all(|(_, _, weight)| self.damped(weight) == weight) {
            return Ok(graph.clone());
        }
        let mut builder = GraphBuilder::with_ids(graph.ids().clone());
        graph.weighted_edges().try_for_each(|(a, b, weight)| builder.edge(a, b, self.damped(weight)))?;
        Ok(builder.build().0.with_attributes(graph.attributes().clone())?)
    }

    /// The relations, for a caller that finds their edges itself.
    pub fn described(&self) -> serde_json::Value {
        serde_json::json!(self.relations)
    }

    /// Each relation in `graph`.
    pub fn in_graph(&self, graph: &Graph) -> Vec<Along> {
        self.relations.iter().map(|relation| self.along(relation, graph)).collect()
    }

    fn along(&self, relation: &Relation, graph: &Graph) -> Along {
        let is_either_way = relation.direction == Direction::Both || !graph.is_directed();
        if relation.types.is_none() && !relation.negative && is_either_way {
            return Along::View;
        }
        let mut matrix = graph.relation_matrix(relation);
        if relation.types.is_some() && matrix.nnz() == 0 {
            return Along::Nothing;
        }
        matrix.map_inplace(|&weight| self.damped(weight));
        Along::Matrix(matrix)
    }

    /// Notes what `graph` lacks or adds, since either moves its vectors.
    pub fn note_differences(&self, graph: &Graph, run: &Run) -> Result<(), Error> {
        if !graph.is_directed() && self.relations.iter().any(|relation| relation.direction != Direction::Both)
        {
            run.note(
                "the model was fitted on directed edges, and this graph's are taken in both directions",
            )?;
        }
        let known = self.relations.iter().flat_map(|relation| relation.types.iter().flatten());
        let (known, given): (HashSet<&str>, _) = (known.map(String::as_str).collect(), graph.edge_types());
        let unknown: Vec<_> = given.iter().filter(|name| !known.contains(*name)).collect();
        match unknown.first() {
            _ if known.is_empty() => Ok(()),
            None if given.is_empty() => run.note("the model was fitted on edge types, and this graph has none"),
            None => Ok(()),
            Some(first) => run.note(&format!(
                "the model does not know {} of the edge types, such as {first:?}; those count only as plain edges",
                unknown.len()
            )),
        }
    }
}

/// The types that have edges of one sign, in at most `most` groups. Each joins the group with the fewest edges so
/// far, the commonest first, so the common ones stay alone.
fn type_groups(graph: &Graph, negative: bool, most: usize) -> Vec<Option<Vec<String>>> {
    let names = graph.edge_types();
    if names.is_empty() {
        return vec![None];
    }
    let mut types: Vec<(usize, &str)> = names.into_iter().map(|name| (0, name)).collect();
    let rows = graph.rows().filter(|edge| (edge.weight < 0.0) == negative);
    rows.for_each(|edge| types[usize::from(edge.edge_type)].0 += 1);
    types.retain(|&(rows, _)| rows > 0);
    types.sort_unstable_by_key(|&(rows, name)| (std::cmp::Reverse(rows), name));
    let mut groups = vec![(0, Vec::new()); most.min(types.len())];
    for (rows, name) in types {
        let group = groups.iter_mut().min_by_key(|group| group.0).expect("there is a group for a type");
        group.0 += rows;
        group.1.push(name.to_owned());
    }
    groups.into_iter().map(|(_, names)| Some(names)).collect()
}
