//! The best pairs of a stream.

use nettention_graph::Pair;

use crate::largest::keep_first;

/// A suggested edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The node that was asked about, or else the earlier one.
    pub source: u32,
    /// The other node.
    pub target: u32,
    /// From 0 to 1: the estimated chance that the pair is an edge, were a tenth of all edges missing.
    pub score: f32,
}

/// Keeps the `count` highest-scoring pairs. A pair that comes from both sides keeps its higher score.
pub struct Best {
    count: usize,
    links: Vec<Link>,
    /// Nothing below this can be among the best.
    floor: f32,
}

pub fn pair(link: &Link) -> Pair {
    (link.source.min(link.target), link.source.max(link.target))
}

impl Best {
    pub fn new(count: usize) -> Self {
        Self { count, links: Vec::new(), floor: f32::NEG_INFINITY }
    }

    pub fn extend(&mut self, links: impl IntoIterator<Item = Link>) {
        self.links.extend(links.into_iter().filter(|link| link.score >= self.floor));
        if self.links.len() > 3 * self.count {
            self.trim();
        }
    }

    /// Best first.
    pub fn finish(mut self) -> Vec<Link> {
        self.trim();
        self.links
    }

    fn trim(&mut self) {
        self.links.sort_by(|a, b| pair(a).cmp(&pair(b)).then(b.score.total_cmp(&a.score)));
        self.links.dedup_by_key(|link| pair(link));
        keep_first(&mut self.links, self.count, |a, b| {
            b.score.total_cmp(&a.score).then(pair(a).cmp(&pair(b)))
        });
        if let Some(last) = self.links.last().filter(|_| self.links.len() == self.count) {
            self.floor = last.score;
        }
    }
}
