//! The best pairs of a stream.

use crate::Link;
use nettention_nearest::keep_first;

/// Keeps the `count` highest-scoring pairs. A pair that comes twice keeps its higher score.
pub struct Best {
    count: usize,
    /// Whether `a` to `b` is the same pair as `b` to `a`.
    symmetric: bool,
    links: Vec<Link>,
    /// Nothing below this can be among the best.
    floor: f32,
}

impl Best {
    pub fn new(count: usize, symmetric: bool) -> Self {
        Self { count, symmetric, links: Vec::new(), floor: f32::NEG_INFINITY }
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
        let symmetric = self.symmetric;
        let pair = |&Link { source, target, edge_type, .. }: &Link| {
            if symmetric && source > target {
                (target, source, edge_type)
            } else {
                (source, target, edge_type)
            }
        };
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
