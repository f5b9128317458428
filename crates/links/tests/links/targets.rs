//! Graphs with direction, kinds, types, signs or times.

use std::collections::HashSet;

use ndarray::Array2;
use nettention_links::graph::{Attributes, Edge, Graph, GraphBuilder, Ids, NodeKinds, Sparse};
use nettention_links::{
    Error, LinkRanker, LinkRequest, Question, RankBy, Ranking, Reason, Split, Suggestions, VectorOrigin,
    rank_links,
};
use nettention_random::stream;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::on_threads;

const USERS: u32 = 200;
const FILMS: u32 = 160;
const GENRES: u32 = 4;
const LEARN: RankBy = RankBy::Fitting { seed: 100, vectors: VectorOrigin::Absent };

fn graph_of(nodes: u32, directed: bool, types: &[&str], edges: impl IntoIterator<Item = Edge>) -> Graph {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(nodes as usize));
    builder.set_directed(directed);
    types.iter().for_each(|name| _ = builder.edge_type(name).unwrap());
    edges.into_iter().for_each(|edge| builder.add(edge).unwrap());
    builder.build().0
}

fn with_kinds(graph: Graph) -> Graph {
    let kinds = (0..graph.node_count() as u32).map(|node| u8::from(node >= USERS)).collect();
    graph.with_kinds(NodeKinds::new(vec!["user".into(), "film".into()], kinds, false).unwrap()).unwrap()
}

/// Each user rates 12 films of the genre `node % GENRES`, which is also each node's attribute. The first users and
/// the first films have no edges.
fn ratings(directed: bool) -> Graph {
    let (mut rng, mut edges) = (stream(100, "ratings", 0), Vec::new());
    for user in GENRES..USERS {
        let films: Vec<u32> =
            (USERS + GENRES..USERS + FILMS).filter(|film| film % GENRES == user % GENRES).collect();
        for &film in films.choose_multiple(&mut rng, 12) {
            edges.push(Edge::new(user, film).weighing(rng.gen_range(3.0..5.0)).at(rng.gen_range(0.0..1e9)));
        }
    }
    let nodes = USERS + FILMS;
    let genres = (0..nodes).map(|node| node % GENRES + GENRES * u32::from(node >= USERS)).collect();
    let (rows, width) = (nodes as usize, 2 * GENRES as usize);
    let matrix = Sparse::new((rows, width), (0..=rows).collect(), genres, vec![1.0; rows]);
    with_kinds(graph_of(nodes, directed, &[], edges))
        .with_attributes(Attributes::from_matrix(matrix).unwrap())
        .unwrap()
}

/// 12 groups of 10. `next` leads to the following group, and `same` stays within one.
fn facts() -> Graph {
    let mut rng = stream(100, "facts", 0);
    let fact = |_| {
        let (source, edge_type) = (rng.gen_range(0..120), rng.gen_range(0..2));
        Edge::new(source, (source / 10 + 1 - edge_type) % 12 * 10 + rng.gen_range(0..10))
            .of_type(edge_type as u16)
    };
    graph_of(120, true, &["next", "same"], (0..1200).map(fact).collect::<Vec<_>>())
}

fn search(graph: &Graph, request: &LinkRequest, by: RankBy) -> Result<(Suggestions, LinkRanker), Error> {
    rank_links(graph, request, by, |_| panic!("no vectors are wanted"), None)
}

/// Also checks what holds for every answer, and that each reason is true.
fn suggest(graph: &Graph, request: &LinkRequest) -> Suggestions {
    let mut request = request.clone();
    request.why = true;
    let found = search(graph, &request, LEARN).unwrap().0;
    let rows: Vec<Edge> = graph.rows().filter(|edge| edge.weight > 0.0).collect();
    let mut had: HashSet<_> = rows.iter().map(|edge| (edge.source, edge.edge_type, edge.target)).collect();
    had.extend(
        rows.iter().filter(|_| !graph.is_directed()).map(|edge| (edge.target, edge.edge_type, edge.source)),
    );
    let has = |a, b| (0..2).any(|edge_type| had.contains(&(a, edge_type, b)));
    let nodes = || 0..graph.node_count() as u32;
    let is_scored = request.questions.iter().flatten().any(|question| question.target.is_some());
    for link in &found.links {
        let (source, edge_type, target) = (link.source, link.edge_type, link.target);
        assert!((0.0..=1.0).contains(&link.score), "{link:?}");
        assert!(
            is_scored || (source != target && (request.again || !had.contains(&(source, edge_type, target))))
        );
        let is_true = match link.reason.unwrap() {
            Reason::Before { .. } => had.contains(&(source, edge_type, target)),
            Reason::Back => has(target, source),
            Reason::OtherType { edge_type } => had.contains(&(source, edge_type, target)),
            Reason::Common { count, .. } => {
                nodes().filter(|&node| graph.has_edge(node, source) && graph.has_edge(node, target)).count()
                    == count as usize
            }
            Reason::GoesWith { node } => {
                has(source, node) && nodes().any(|other| has(other, node) && has(other, target))
            }
            Reason::Popular { sources } => {
                nodes().filter(|&other| had.contains(&(other, edge_type, target))).count() == sources as usize
            }
            _ => true,
        };
        assert!(is_true, "{link:?}");
    }
    found
}

fn each(top: usize) -> LinkRequest {
    let mut request = LinkRequest::new(top);
    request.each = true;
    request
}

fn asking(sources: impl IntoIterator<Item = u32>, top: usize) -> LinkRequest {
    LinkRequest::asking(sources.into_iter().map(Question::new).collect(), top)
}

#[test]
fn users_get_unseen_films_of_their_genre_even_without_edges() {
    let found = suggest(&ratings(true), &each(5));
    assert_eq!(found.links.len(), 5 * USERS as usize);
    assert!(found.links.iter().all(|link| link.source < USERS && link.target >= USERS));
    assert!(found.links.iter().all(|link| link.source % GENRES == link.target % GENRES));
    let recall = found.recall.unwrap();
    assert_eq!(recall.split, Split::OwnHistory);
    assert!(recall.rankings[0].recall > 3.0 * recall.chance, "{recall:?}");
}

#[test]
fn a_film_without_edges_is_placed_by_its_attributes() {
    let questions = (0..GENRES).map(|genre| Question::new(41).to(USERS + genre)).collect();
    let scores: Vec<f32> = suggest(&ratings(true), &LinkRequest::asking(questions, 1))
        .links
        .iter()
        .map(|link| link.score)
        .collect();
    assert!([0, 2, 3].iter().all(|&other| scores[1] > 2.0 * scores[other]), "{scores:?}");
}

#[test]
fn a_film_is_asked_for_users_only_without_direction() {
    let found = suggest(&ratings(false), &asking([USERS + 9], 3));
    assert!(
        found.links.len() == 3
            && found.links.iter().all(|link| link.target < USERS && link.target % GENRES == 1)
    );
    let found = suggest(&ratings(true), &asking([7, USERS + 9], 3));
    assert_eq!((found.links.len(), found.unanswered), (3, vec![1]));
}

#[test]
fn ratings_tell_apart_users_who_saw_the_same_films() {
    // All rate the first 8 films, half of them well. Each camp then goes on to films of its own.
    let (mut rng, mut edges) = (stream(100, "camps", 0), Vec::new());
    for user in 0..USERS {
        let rating = |film: u32| if film % 2 == user % 2 { 5.0 } else { 1.0 };
        edges.extend((USERS..USERS + 8).map(|film| Edge::new(user, film).weighing(rating(film)).at(0.0)));
        let films: Vec<u32> = (USERS + 8..USERS + 68).filter(|film| film % 2 == user % 2).collect();
        let later = films.choose_multiple(&mut rng, if user < 2 { 0 } else { 3 });
        edges.extend(later.zip(1..).map(|(&film, time)| Edge::new(user, film).weighing(4.0).at(time.into())));
    }
    let found = suggest(&with_kinds(graph_of(USERS + 68, true, &[], edges)), &asking([0, 1], 10));
    assert!(
        found.links.iter().filter(|link| link.source % 2 == link.target % 2).count() >= 18,
        "{:?}",
        found.links
    );
}

#[test]
fn direction_counts_and_a_foe_is_never_suggested() {
    // Each node links to some of the next ten, and distrusts the fifth.
    let mut rng = stream(100, "ring", 0);
    let mut edges: Vec<Edge> =
        (0..300).map(|node| Edge::new(node, (node + 5) % 300).weighing(-1.0)).collect();
    let ahead = (0..300)
        .flat_map(|node| (1..=10).filter(|&by| by != 5).map(move |by| Edge::new(node, (node + by) % 300)));
    edges.extend(ahead.filter(|_| rng.gen_bool(0.6)));
    let graph = graph_of(300, true, &[], edges);
    let found = suggest(&graph, &each(1));
    assert!(found.links.iter().filter(|link| (link.target + 300 - link.source) % 300 <= 12).count() > 270);

    let mut all = asking([20], 1000);
    all.again = true;
    let targets: HashSet<u32> = suggest(&graph, &all).links.iter().map(|link| link.target).collect();
    assert_eq!(targets, (0..300).filter(|node| ![15, 20, 25].contains(node)).collect());
    let foe = suggest(&graph, &LinkRequest::asking(vec![Question::new(20).to(25)], 1)).links[0];
    assert_eq!((foe.score, foe.reason), (0.0, Some(Reason::Foe)));
}

#[test]
fn what_is_popular_now_beats_what_was() {
    // Fashion moves through the nodes, twenty at a time.
    let mut rng = stream(100, "fashion", 0);
    let edge = |time: u32| Edge::new(rng.gen_range(0..400), time / 60 + rng.gen_range(0..20)).at(time.into());
    let found = suggest(&graph_of(400, true, &[], (0..4000).map(edge).collect::<Vec<_>>()), &each(3));
    assert!(found.links.iter().all(|link| (60..86).contains(&link.target)));
    let recall = found.recall.unwrap();
    let of = |ranking| recall.rankings.iter().find(|line| line.ranking == ranking).unwrap().recall;
    assert!(
        recall.split == Split::Moment && of(Ranking::RecentlyPopular) > of(Ranking::Popular) + 0.1,
        "{recall:?}"
    );
    assert!(recall.rankings.iter().all(|line| line.recall <= of(recall.used)));
}

#[test]
fn old_payees_return_only_when_asked() {
    let mut rng = stream(100, "payments", 0);
    let payment = |time: u32| {
        let payer = rng.gen_range(0..200);
        let payee = if rng.gen_bool(0.8) { (7 * payer + 1) % 200 } else { rng.gen_range(0..200) };
        Edge::new(payer, payee).at(time.into())
    };
    let (graph, mut request) =
        (graph_of(200, true, &[], (0..3000).map(payment).collect::<Vec<_>>()), each(1));
    let usual = |found: Suggestions| {
        found.links.iter().filter(|link| link.target == (7 * link.source + 1) % 200).count()
    };
    assert_eq!(usual(suggest(&graph, &request)), 0);
    request.again = true;
    assert!(usual(suggest(&graph, &request)) >= 190);
}

#[test]
fn each_type_has_targets_of_its_own() {
    let questions =
        (0..120).flat_map(|source| [0, 1].map(|edge_type| Question::new(source).of_type(edge_type)));
    let found = suggest(&facts(), &LinkRequest::asking(questions.collect(), 1));
    let right = found
        .links
        .iter()
        .filter(|link| link.target / 10 == (link.source / 10 + 1 - u32::from(link.edge_type)) % 12);
    assert!(right.count() >= 230);
    assert!(
        found
            .recall
            .unwrap()
            .rankings
            .iter()
            .any(|line| line.ranking == Ranking::Complex && line.recall > 0.7)
    );
}

#[test]
fn on_random_rows_no_ranking_beats_chance_even_with_vectors_that_memorise() {
    for timed in [false, true] {
        let mut rng = stream(100, "noise", 0);
        let edge = |time: u32| {
            let edge = Edge::new(rng.gen_range(0..300), rng.gen_range(0..300)).of_type(rng.gen_range(0..2));
            if timed { edge.at(time.into()) } else { edge }
        };
        let graph = graph_of(300, true, &["a", "b"], (0..3000).map(edge).collect::<Vec<_>>());
        let memorised =
            |part: &Graph| Ok::<_, Error>(part.adjacency().to_dense() + Array2::<f32>::eye(300) * 3.0);
        let by = RankBy::Fitting { seed: 100, vectors: VectorOrigin::Trained };
        let recall = rank_links(&graph, &each(1), by, memorised, None).unwrap().0.recall.unwrap();
        assert!((recall.chance - 10.0 / 295.0).abs() < 0.002, "{recall:?}");
        assert!(recall.rankings.iter().all(|line| line.recall < 2.2 * recall.chance), "{recall:?}");
    }
}

#[test]
fn an_answer_depends_neither_on_the_threads_nor_on_the_other_questions() {
    for graph in [ratings(true), facts()] {
        let [one, three] =
            [1, 3].map(|threads| on_threads(threads, || search(&graph, &asking(0..100, 4), LEARN).unwrap()));
        assert_eq!(one.0, three.0);
        let format = nettention_store::Format { kind: "ranker", version: 1 };
        let stored: LinkRanker = format.decode(&format.encode(&one.1, &Default::default())).unwrap().0;
        let best = one.0.links[4 * 57 + 2];
        let questions = vec![Question::new(57).of_type(best.edge_type).to(best.target), Question::new(57)];
        let again = search(&graph, &LinkRequest::asking(questions, 4), RankBy::Saved(&stored)).unwrap().0;
        assert_eq!((again.links[0], &again.links[1..]), (best, &one.0.links[4 * 57..][..4]));
    }
}

#[test]
fn the_measures_are_those_of_their_names() {
    // Everyone ends with the same 12 films, after 68 of a few shelves.
    let film = |user: u32, time: u32| USERS + if time < 68 { 12 + user % 3 * 68 + time } else { time - 68 };
    let edges = (0..USERS).flat_map(|user| (0..80).map(move |time| (user, time)));
    let mut edges =
        Vec::from_iter(edges.map(|(user, time)| Edge::new(user, film(user, time)).at(time.into())));
    // One user had them first, which makes them known.
    edges.iter_mut().take(80).for_each(|edge| edge.time = edge.time.map(|time| -time));
    let mut request = each(1);
    request.only = Some(Default::default());
    request.only.as_mut().unwrap().nodes = (USERS..USERS + 12).collect();
    let recall = suggest(&with_kinds(graph_of(USERS + 216, true, &[], edges)), &request).recall.unwrap();
    let line = recall.rankings[0];
    assert_eq!(
        (recall.questions, recall.held_out, line.precision, line.recall),
        (199, 199 * 12, Some(1.0), 1.0)
    );
    assert!((line.uncapped_recall.unwrap() - 10.0 / 12.0).abs() < 1e-9, "{recall:?}");
}

#[test]
fn a_return_cancels_its_purchase_and_a_dislike_stays_a_foe() {
    let rows = |rows: &[(u32, f32)]| {
        let edges = rows
            .iter()
            .zip(0..)
            .map(|(&(film, weight), time)| Edge::new(0, USERS + film).weighing(weight).at(time.into()));
        let graph = with_kinds(graph_of(USERS + 4, true, &[], edges));
        let links = search(&graph, &asking([0], 9), LEARN).unwrap().0.links;
        HashSet::<u32>::from_iter(links.iter().map(|link| link.target - USERS))
    };
    assert_eq!(
        rows(&[(0, 2.0), (0, 1.0), (0, -3.0), (1, 3.0), (1, -1.0), (2, -1.0), (2, 1.0)]),
        [0, 3].into()
    );
    assert_eq!(rows(&[(0, 2.0), (1, -1.0), (2, -1.0)]), [3].into());
}

#[test]
fn a_ranker_refuses_another_kind_of_graph() {
    let ranker = search(&graph_of(3, true, &[], [Edge::new(0, 1)]), &each(1), LEARN).unwrap().1;
    let refusal =
        search(&graph_of(3, false, &[], [Edge::new(0, 1)]), &each(1), RankBy::Saved(&ranker)).unwrap_err();
    assert!(refusal.to_string().contains("a graph with direction, and this one has plain edges"));
}

#[test]
fn small_and_odd_graphs_give_every_pair_that_they_lack() {
    let complete = |nodes: u32| (0..nodes * nodes).map(move |at| Edge::new(at / nodes, at % nodes));
    let graphs = [
        (graph_of(0, true, &[], []), 0),
        (graph_of(4, true, &[], []), 12),
        (graph_of(3, true, &[], [Edge::new(0, 1).weighing(f32::MAX), Edge::new(0, 2).weighing(1e-40)]), 4),
        (graph_of(3, false, &[], [Edge::new(0, 1).weighing(-1.0)]), 2),
        (graph_of(3, true, &["a", "unused"], [Edge::new(0, 1)]), 5),
        (graph_of(20, true, &[], complete(20)), 0),
        (graph_of(20, true, &[], complete(20).skip(2).map(|edge| edge.at(5.0))), 1),
        (graph_of(210, true, &[], (1..210).map(|leaf| Edge::new(0, leaf).at(leaf.into()))), 209 * 209),
    ];
    for (graph, lacking) in graphs {
        assert_eq!(search(&graph, &LinkRequest::new(100_000), LEARN).unwrap().0.links.len(), lacking);
    }
}
