//! The nodes that one pass of the network reads: the whole graph, or a sample around a few nodes.

use std::borrow::Cow;
use std::collections::HashMap;

use ndarray::{CowArray, Ix2};
use nettention_random::Stream;
use nettention_tensor::Sparse;
use nettention_tensor::SparseOperand;

use super::NetworkInputs;
use crate::known::Known;
use crate::matrix::{entries, rows_of, sparse};
use crate::tuned::network::FAN_OUT;

pub(super) struct Batch<'a> {
    pub inputs: CowArray<'a, f32, Ix2>,
    pub means: Cow<'a, [SparseOperand]>,
    /// The node of each row, unless the batch is the whole graph.
    nodes: Option<Vec<u32>>,
}

impl<'a> Batch<'a> {
    pub fn whole(inputs: NetworkInputs<'a>) -> Self {
        Self { inputs: inputs.values.into(), means: inputs.relations.into(), nodes: None }
    }

    /// The distinct `centres` in the first rows, then some of their neighbours up to `rounds` edges away.
    pub fn around(inputs: NetworkInputs, centres: &[u32], rounds: usize, rng: &mut Stream) -> Self {
        let relations = inputs.relations;
        let (mut nodes, kept) = (centres.to_vec(), (FAN_OUT / relations.len().max(1)).max(3));
        let mut rows: HashMap<u32, u32> = nodes.iter().copied().zip(0..).collect();
        let mut lists: Vec<Vec<Vec<(u32, f32)>>> = vec![Vec::new(); relations.len()];
        for _ in 0..rounds {
            for at in lists.first().map_or(nodes.len(), Vec::len)..nodes.len() {
                for (relation, lists) in relations.iter().zip(&mut lists) {
                    let (others, weights) = entries(relation.matrix(), nodes[at] as usize);
                    let drawn = rand::seq::index::sample(rng, others.len(), kept.min(others.len()));
                    let total = drawn.iter().map(|at| weights[at]).sum::<f32>().max(f32::MIN_POSITIVE);
                    let entry = |at: usize| {
                        let row = rows.entry(others[at]).or_insert_with(|| {
                            nodes.push(others[at]);
                            nodes.len() as u32 - 1
                        });
                        (*row, weights[at] / total)
                    };
                    let mut list: Vec<_> = drawn.iter().map(entry).collect();
                    list.sort_unstable_by_key(|entry| entry.0);
                    lists.push(list);
                }
            }
        }
        let mean = |mut lists: Vec<Vec<_>>| {
            lists.resize(nodes.len(), Vec::new());
            SparseOperand::new(sparse(nodes.len(), lists.into_iter()))
        };
        let means = lists.into_iter().map(mean).collect();
        Self { inputs: rows_of(inputs.values, &nodes).into(), means, nodes: Some(nodes) }
    }

    /// The rows of the nodes that the batch was made for.
    pub fn rows_of(&self, centres: &[u32]) -> Vec<u32> {
        if self.nodes.is_some() { (0..centres.len() as u32).collect() } else { centres.to_vec() }
    }

    /// The node of each row.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.nrows()).map(|row| self.nodes.as_ref().map_or(row, |nodes| nodes[row] as usize))
    }
}

/// Known labels as inputs of the network.
pub(super) struct Shown {
    /// `[labels, outputs + 1]`: a node's outputs, and a 1 that says that they are known.
    codes: Sparse,
    /// Each node's position among the labels.
    places: Vec<Option<u32>>,
}

impl Shown {
    pub fn new(known: &Known, nodes: usize) -> Self {
        let mut places = vec![None; nodes];
        known.nodes.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = Some(place));
        let rows = known.truth.rows().into_iter().map(|row| (0..).zip(row.into_iter().copied().chain([1.0])));
        Self {
            codes: sparse(known.outputs() + 1, rows.map(|row| row.filter(|entry| entry.1 != 0.0))),
            places,
        }
    }

    /// An empty row for each of so many nodes.
    pub fn nothing(nodes: usize, outputs: usize) -> SparseOperand {
        SparseOperand::new(Sparse::zero((nodes, outputs + 1)))
    }

    /// A row for each node, which is empty unless its label is known and at a position that is shown.
    pub fn for_nodes(
        &self,
        nodes: impl Iterator<Item = usize>,
        is_shown: impl Fn(usize) -> bool,
    ) -> SparseOperand {
        let row = |node: usize| {
            let place = self.places[node].map(|place| place as usize).filter(|&place| is_shown(place));
            let (outputs, values) = place.map_or((&[][..], &[][..]), |place| entries(&self.codes, place));
            outputs.iter().copied().zip(values.iter().copied())
        };
        SparseOperand::new(sparse(self.codes.cols(), nodes.map(row)))
    }
}
