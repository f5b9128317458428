//! Counting the paths of two and three edges from one node, in bounded time.

use nettention_graph::Graph;

use crate::lists::Tally;
use crate::settings::Settings;

/// The paths from a source to one target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paths {
    /// Common neighbours.
    pub common: f32,
    /// Their sum of `1 / ln(degree)`.
    pub adamic_adar: f32,
    /// Their sum of `1 / degree`.
    pub resource: f32,
    /// Paths of three edges, which shrink with the degrees along them. They alone join two sides of a bipartite graph.
    pub three_edges: f32,
}

/// How far to follow paths in one graph.
pub struct Bounds {
    /// A path through a hub goes on to the neighbours within this many places of the source in the hub's list, so
    /// both ends of a pair count the same common neighbours.
    window: usize,
    third_edges: usize,
}

impl Bounds {
    pub fn new(graph: &Graph, settings: &Settings) -> Self {
        let steps = settings.two_edge_paths.0.max(settings.two_edge_paths.1 * 2 * graph.edge_count());
        let degrees = || (0..graph.node_count() as u32).map(|node| graph.degree(node));
        let cost = |window: usize| degrees().map(|degree| degree * degree.min(2 * window)).sum::<usize>();
        let mut window = degrees().max().unwrap_or(0).min(settings.hub_window);
        while cost(window) > steps {
            window = window * 7 / 8;
        }
        Self { window, third_edges: settings.third_edges.of(graph.node_count()) }
    }
}

/// The paths from the latest source. Each thread reuses one.
pub struct Counter {
    /// The source and its neighbours, then the targets.
    reached: Tally<Paths>,
    linked: usize,
    onward: Vec<(f32, u32)>,
}

impl Counter {
    pub fn new(nodes: usize) -> Self {
        Self { reached: Tally::new(nodes), linked: 0, onward: Vec::new() }
    }

    /// Every node that a path reached, other than the source and its neighbours.
    pub fn targets(&self) -> &[(u32, Paths)] {
        &self.reached.entries()[self.linked..]
    }

    pub fn to(&self, target: u32) -> Paths {
        self.reached.get(target).copied().unwrap_or_default()
    }

    pub fn count(&mut self, graph: &Graph, bounds: &Bounds, source: u32) {
        self.reached.clear();
        for &node in [source].iter().chain(graph.neighbours(source)) {
            self.reached.entry(node);
        }
        self.linked = self.reached.entries().len();
        for &middle in graph.neighbours(source) {
            let mut ends = graph.neighbours(middle);
            let degree = ends.len().max(2) as f32;
            let (rarity, share) = (degree.ln().recip(), degree.recip());
            if ends.len() > bounds.window {
                let place = ends.partition_point(|&end| end < source);
                ends = &ends[place.saturating_sub(bounds.window)..ends.len().min(place + bounds.window + 1)];
            }
            for &end in ends {
                let paths = self.reached.entry(end);
                paths.common += 1.0;
                paths.adamic_adar += rarity;
                paths.resource += share;
            }
        }
        self.add_third_edges(graph, bounds.third_edges);
    }

    /// Goes on from the nodes that the most two-edge paths reached, until `steps` are used up.
    fn add_third_edges(&mut self, graph: &Graph, mut steps: usize) {
        let mut onward = std::mem::take(&mut self.onward);
        onward.clear();
        onward.extend(
            self.reached.entries()[1..]
                .iter()
                .map(|(node, paths)| (paths.resource, *node))
                .filter(|way| way.0 > 0.0),
        );
        let most = steps / (2 * graph.edge_count() / graph.node_count()).max(1);
        nettention_nearest::keep_first(&mut onward, most, |a, b| b.0.total_cmp(&a.0));
        for &(weight, node) in &onward {
            let ends = graph.neighbours(node);
            let Some(left) = steps.checked_sub(ends.len()) else { continue };
            steps = left;
            let share = weight / ends.len() as f32;
            ends.iter().for_each(|&end| self.reached.entry(end).three_edges += share);
        }
        self.onward = onward;
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    fn hubs() -> Graph {
        let mut planted = Planted::default();
        (planted.nodes, planted.edges, planted.hubs) = (80, 400, true);
        planted.generate(100).0
    }

    #[test]
    fn counts_follow_their_definitions() {
        let graph = hubs();
        let (bounds, mut counter) = (Bounds::new(&graph, &Settings::FITTED), Counter::new(80));
        let degree = |node| graph.degree(node) as f32;
        let common =
            |a, b| graph.neighbours(a).iter().copied().filter(|&w| graph.has_edge(w, b)).collect::<Vec<_>>();
        for (a, b) in graph.non_edges(300, 100).unwrap() {
            counter.count(&graph, &bounds, a);
            let resource = |end| common(a, end).into_iter().map(|w| 1.0 / degree(w)).sum::<f32>();
            let adamic_adar: f32 = common(a, b).into_iter().map(|w| 1.0 / degree(w).ln()).sum();
            let three_edges: f32 = graph.neighbours(b).iter().map(|&x| resource(x) / degree(x)).sum();
            let paths = counter.to(b);
            assert_eq!(paths.common, common(a, b).len() as f32);
            assert!(
                (paths.adamic_adar - adamic_adar).abs() < 1e-5 && (paths.resource - resource(b)).abs() < 1e-5
            );
            assert!((paths.three_edges - three_edges).abs() < 1e-5);
            assert!(counter.targets().iter().all(|&(node, _)| node != a && !graph.has_edge(a, node)));
        }
    }

    #[test]
    fn bounded_counts_keep_to_the_budget_and_agree_from_both_ends() {
        let graph = hubs();
        let (bounds, mut counter) = (
            Bounds::new(&graph, &Settings { two_edge_paths: (5000, 1), ..Settings::FITTED }),
            Counter::new(80),
        );
        let mut row = |a, bounds| {
            counter.count(&graph, bounds, a);
            (0..80).map(|b| if a == b { 0.0 } else { counter.to(b).common }).collect::<Vec<f32>>()
        };
        let exact = Bounds::new(&graph, &Settings::FITTED);
        assert!((0..80).flat_map(|a| row(a, &exact)).sum::<f32>() > 5000.0);
        let common: Vec<Vec<f32>> = (0..80).map(|a| row(a, &bounds)).collect();
        assert!((2500.0..=5000.0).contains(&common.iter().flatten().sum::<f32>()));
        assert!((0..80).all(|a| (0..80).all(|b| common[a][b] == common[b][a])));
    }
}
