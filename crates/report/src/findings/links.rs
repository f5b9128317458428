//! Suggested links, and how many such suggestions came true.

use nettention_links::{LinkRequest, Precision, Ranking, Recall, Split, Suggestions};

use super::TRUST;
use crate::Report;
use crate::words::{counted, percent};

const HEADING: &str = "What is suggested";
const MOST_TARGETS: usize = 10;

/// One measure, for each ranking and for chance.
struct Measure {
    name: String,
    rankings: Vec<(Ranking, f64)>,
    chance: Option<f64>,
}

impl Report {
    /// Tells what was suggested, and how the ranking did on held-out links. `name` is what to call a node.
    pub fn describe_links(
        &mut self,
        found: &Suggestions,
        request: &LinkRequest,
        name: &dyn Fn(u32) -> String,
    ) {
        self.add_fact("suggested", crate::words::grouped(found.links.len()));
        self.describe_targets(found, name);
        match (found.precision.filter(|_| !request.is_for_each_source()), &found.recall) {
            (Some(precision), _) => self.describe_best_pairs(precision),
            (None, Some(recall)) => self.describe_lists(recall),
            (None, None) => self.add_finding(TRUST, "The ranking has no score."),
        }
    }

    /// What is suggested to everyone, such as postage, is often no product at all.
    fn describe_targets(&mut self, found: &Suggestions, name: &dyn Fn(u32) -> String) {
        let mut targets = Vec::from_iter(found.links.iter().map(|link| link.target));
        targets.sort_unstable();
        let mut counts = Vec::from_iter(targets.chunk_by(u32::eq).map(|same| (same[0], same.len())));
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let Some(&(commonest, times @ 2..)) = counts.first() else { return };
        let (all, different) = (counted(targets.len(), "suggestion"), counted(counts.len(), "target"));
        let commonest = crate::column::label(&name(commonest));
        self.add_finding(
            HEADING,
            format!(
                "The {all} lead to {different}, most often to “{commonest}”: {}.",
                counted(times, "time")
            ),
        );
        let rows =
            counts.iter().take(MOST_TARGETS).map(|&(node, count)| vec![name(node), counted(count, "time")]);
        self.add_table("Suggested most often", rows.collect(), Vec::new());
    }

    fn describe_best_pairs(&mut self, check: Precision) {
        let Precision { top, held_out, learned, adamic_adar, distance, chance, used, .. } = check;
        let mut rankings = vec![(Ranking::Learned, learned), (Ranking::AdamicAdar, adamic_adar)];
        rankings.extend(distance.map(|share| (Ranking::Distance, share)));
        let measure = Measure { name: format!("Precision of the top {top}"), rankings, chance: Some(chance) };
        let hidden = format!("With {} hidden at random", counted(held_out, "link"));
        self.describe_measures(
            &hidden,
            &format!("the {} that were ranked first", counted(top, "pair")),
            used,
            &[measure],
        );
    }

    fn describe_lists(&mut self, check: &Recall) {
        let (top, lines) = (check.top, check.rankings.iter());
        let precision = Measure {
            name: format!("Precision at {top}"),
            rankings: lines.clone().filter_map(|line| Some((line.ranking, line.precision?))).collect(),
            chance: check.chance_precision,
        };
        let recall = Measure {
            name: format!("Recall at {top}"),
            rankings: lines.filter_map(|line| Some((line.ranking, line.uncapped_recall?))).collect(),
            chance: check.chance_uncapped_recall,
        };
        let links = counted(check.held_out, "link");
        let hidden = match check.split {
            Split::Moment => format!("With the latest {links} hidden"),
            Split::OwnHistory => format!("With the end of each one's own history hidden, {links} in all"),
            _ => format!("With {links} hidden at random"),
        };
        self.describe_measures(
            &hidden,
            &format!("the first {top} suggestions to those who had one"),
            check.used,
            &[precision, recall],
        );
        self.add_score_note(format!(
            "Recall is the share of each one's hidden links that were found. Both are means over the {} for which a link \
             was hidden.",
            counted(check.questions, "list")
        ));
    }

    /// The ranking in use stands beside the best other one. The first measure is a precision.
    fn describe_measures(&mut self, hidden: &str, suggestions: &str, used: Ranking, measures: &[Measure]) {
        let others = measures[0].rankings.iter().filter(|other| other.0 != used);
        let own = measures[0].rankings.iter().find(|own| own.0 == used);
        let (Some(&(_, own)), Some(&(rival, best))) = (own, others.max_by(|a, b| a.1.total_cmp(&b.1))) else {
            return self
                .add_finding(TRUST, "The ranker was saved without its precision; fit it again for a score.");
        };
        let [own, best, chance] = [own, best, measures[0].chance.unwrap_or(0.0)].map(percent);
        self.add_finding(TRUST, format!(
            "{hidden}, {own} of {suggestions} were such a link. The ranking “{rival}” gets {best}, and chance {chance}."
        ));
        if used != Ranking::Learned {
            self.add_finding(
                TRUST,
                format!("The simple ranking “{used}” beat the learned one, so it ranks the list."),
            );
        }
        for Measure { name, rankings, chance } in measures {
            for shown in [used, rival] {
                let value = rankings.iter().filter(|ranking| ranking.0 == shown);
                value.for_each(|&(_, value)| self.add_score(shown.to_string(), name, value));
            }
            chance.iter().for_each(|&chance| self.add_chance(name, chance));
        }
        self.add_score_note("Precision is the share of the suggestions that were a hidden link.");
    }
}
