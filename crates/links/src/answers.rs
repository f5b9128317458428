//! Turns a request into sources and pairs to score, and their scores into the rows that it asked for.

use nettention_nearest::keep_first;

use crate::best::Best;
use crate::candidates::Asked;
use crate::scoring::{Depth, Scoring};
use crate::{Error, Link, Question};

/// The rows for `request`, with chances as scores, and the positions of its questions that got none.
pub fn answer(scoring: &Scoring, sources: &[u32]) -> Result<(Vec<Link>, Vec<usize>), Error> {
    let (mut links, unanswered) = match &scoring.request.questions {
        Some(questions) => in_turn(scoring, questions, scoring.request.top)?,
        None => (best_pairs(scoring, sources)?, Vec::new()),
    };
    links.iter_mut().for_each(|link| link.score = 1.0 / (1.0 + (-link.score).exp()));
    Ok((links, unanswered))
}

fn open((source, edge_type): (u32, u16)) -> Asked {
    Asked { source, edge_type, given: Vec::new() }
}

fn best_pairs(scoring: &Scoring, sources: &[u32]) -> Result<Vec<Link>, Error> {
    let request = scoring.request;
    let with_types =
        |&source: &u32| scoring.types_of(source).into_iter().map(move |edge_type| (source, edge_type));
    let asked: Vec<(u32, u16)> = sources.iter().flat_map(with_types).collect();
    let (top, symmetric) = (request.top, scoring.history.is_symmetric());
    let mut best = Best::new(if request.each { top * sources.len() } else { top }, symmetric);
    // Both of a pair's nodes may offer it.
    let depth =
        Depth { wanted: if request.each { top } else { (2 * top).div_ceil(asked.len().max(1)) }, kept: top };
    if request.each && asked.iter().any(|&(_, edge_type)| edge_type > 0) {
        let questions: Vec<Question> = sources.iter().map(|&source| Question::new(source)).collect();
        best.extend(in_turn(scoring, &questions, top)?.0);
    } else {
        scoring.links(asked.into_iter().map(open).collect(), depth, &mut |links| best.extend(links))?;
    }
    let mut links = best.finish();
    if symmetric && !request.each && request.of.is_empty() && !scoring.allowed.bars_any() {
        for link in links.iter_mut().filter(|link| link.reason.is_none_or(|reason| reason.is_mutual())) {
            (link.source, link.target) = (link.source.min(link.target), link.source.max(link.target));
        }
    }
    Ok(links)
}

fn in_turn(scoring: &Scoring, questions: &[Question], top: usize) -> Result<(Vec<Link>, Vec<usize>), Error> {
    let types = |question: &Question| match question.edge_type {
        Some(edge_type) => vec![edge_type],
        // A pair is always scored, if only as impossible.
        None => Some(scoring.types_of(question.source)).filter(|types| !types.is_empty()).unwrap_or(vec![0]),
    };
    let key = |link: &Link| (link.source, link.edge_type, link.target);
    let (mut asked, mut pairs) = (Vec::new(), Vec::new());
    for question in questions {
        for edge_type in types(question) {
            match question.target {
                Some(target) => pairs.push(Link::new(question.source, edge_type, target, 0.0)),
                None => asked.push((question.source, edge_type)),
            }
        }
    }
    asked.sort_unstable();
    asked.dedup();
    pairs.sort_unstable_by_key(key);
    pairs.dedup();

    let given = pairs.chunk_by(|a, b| (a.source, a.edge_type) == (b.source, b.edge_type));
    let given = given.map(|pairs| Asked {
        given: pairs.iter().map(|pair| pair.target).collect(),
        ..open((pairs[0].source, pairs[0].edge_type))
    });
    let (given, mut best, mut pairs) = (given.collect(), Vec::new(), Vec::new());
    scoring.links(asked.into_iter().map(open).collect(), Depth { wanted: top, kept: top }, &mut |links| {
        best.extend(links)
    })?;
    scoring.links(given, Depth { wanted: 0, kept: 0 }, &mut |links| pairs.extend(links))?;
    best.sort_unstable_by_key(key);
    pairs.sort_unstable_by_key(key);

    let (mut links, mut unanswered, mut own) = (Vec::new(), Vec::new(), Vec::<Link>::new());
    for (at, question) in questions.iter().enumerate() {
        let (from, (low, high)) =
            question.target.map_or((&best, (0, u32::MAX)), |target| (&pairs, (target, target)));
        for edge_type in types(question) {
            let rest = &from[from.partition_point(|link| key(link) < (question.source, edge_type, low))..];
            own.extend(rest.iter().take_while(|link| key(link) <= (question.source, edge_type, high)));
        }
        let count = if question.target.is_some() { 1 } else { top };
        keep_first(&mut own, count, |a, b| b.score.total_cmp(&a.score).then(key(a).cmp(&key(b))));
        unanswered.extend(own.is_empty().then_some(at));
        links.append(&mut own);
    }
    Ok((links, unanswered))
}
