//! Choosing the features of a table's rows, from the schema and the vocabularies of a view.

use nettention_database::{Clock, DAY, Database, Link, Rows, Values, View};

use crate::cell::{Cell, Reading};
use crate::columns::{Detail, cells, common_ids};
use crate::recipe::{Events, Family, Feature, Owned, Recipe, Statistic, Step, When, Window};
use crate::words::{Subject, describe, noun};
use crate::{Route, Withheld};

/// Families are added, the nearest first, until there are so many features.
const MOST_FEATURES: usize = 1000;
const ASKED_ROW: Detail = Detail { levels: 24, words: 48, cells: 400 };
const OWN_EVENTS: Detail = Detail { levels: 6, words: 0, cells: 36 };
const FARTHER: Detail = Detail { levels: 3, words: 0, cells: 16 };
/// The references of a row whose pairs get a history, and its categories that get one of their labels.
const MOST_ALIKE: usize = 4;
/// A season can be told from a trend only after this many years.
const YEARS_FOR_SEASONS: f64 = 2.2;

/// What the features are for.
#[derive(Clone, Debug, Default)]
pub struct Purpose {
    /// The position of the asked table.
    pub table: usize,
    /// The length of time that the question is about. Windows are a quarter of it, and 1, 4 and 16 times it.
    pub span: f64,
    /// What must not be read.
    pub withheld: Withheld,
    /// For a forecast, the way from the rows that make up its outcome.
    pub outcome: Option<Route>,
    /// For a column that is predicted, its name, and the position and name of each output whose history counts.
    pub label: Option<(String, Vec<(usize, String)>)>,
}

/// How many statistics a history gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Near,
    Far,
    /// Those that an export may keep as a column.
    Totals,
}

pub(crate) struct Planner<'a> {
    pub database: &'a Database,
    pub purpose: &'a Purpose,
    pub families: Vec<Family>,
}

impl Recipe {
    /// Chooses the features: the asked row's cells and those of the rows that it refers to, the histories of all these,
    /// and one step further down and sideways. The crate's page has an example.
    pub fn fit(view: &View, purpose: &Purpose) -> Self {
        let mut planner = Planner { database: view, purpose, families: Vec::new() };
        let asked = &view.tables()[purpose.table];
        let is_own_cut_off = purpose.label.is_some() && asked.is_dated();
        planner.asked_row(asked, is_own_cut_off);
        let mut routes = Route::all_to(view, purpose.table, 2);
        routes.extend(purpose.outcome.iter().filter(|route| route.references.len() > 2).cloned());
        routes.sort_by_key(|route| Some(route) != purpose.outcome.as_ref());
        let is_near = |route: &Route| route.references.len() == 1 || Some(route) == purpose.outcome.as_ref();
        for route in routes.iter().filter(|route| is_near(route)) {
            planner.own_history(route, Depth::Near, is_own_cut_off);
        }
        planner.parents(asked);
        planner.alike(asked);
        for route in routes.iter().filter(|route| !is_near(route)) {
            planner.own_history(route, Depth::Far, is_own_cut_off);
        }
        for route in routes.iter().filter(|route| route.references.len() == 1 && !is_own_cut_off) {
            planner.sideways(route);
        }
        planner.finish(is_own_cut_off)
    }
}

impl<'a> Planner<'a> {
    pub fn finish(self, is_own_cut_off: bool) -> Recipe {
        let table = self.database.tables()[self.purpose.table].name().into();
        Recipe { table, clock: self.database.clock(), is_own_cut_off, families: self.families }
    }

    fn table(&self, name: &str) -> &'a Rows {
        self.database.named(name).expect("routes are of this database")
    }

    /// The references of a table that may be followed, each with the table that it leads to.
    fn links(&self, rows: &'a Rows) -> impl Iterator<Item = (&'a Link, &'a Rows)> + use<'a> {
        let (database, withheld) = (self.database, &self.purpose.withheld);
        let shown = rows.references().iter().filter(move |link| !withheld.hides(rows.name(), &link.name));
        shown.map(move |link| (link, &database.tables()[link.table]))
    }

    fn add(&mut self, mut family: Family, subject: &Subject, statistics: Vec<(Statistic, Window)>) {
        let clock = self.database.clock();
        let feature = |(statistic, window): (Statistic, Window)| {
            let cell = statistic.cell().map(|cell| &family.cells[cell]);
            Feature { statistic, window, description: describe(subject, cell, statistic, window, clock) }
        };
        family.features = statistics.into_iter().map(feature).collect();
        let width: usize = self.families.iter().map(|family| family.features.len()).sum();
        if !family.features.is_empty() && width < MOST_FEATURES {
            self.families.push(family);
        }
    }

    fn row(&mut self, way: Vec<Step>, whose: &str, cells: Vec<Cell>, others: &[Statistic]) {
        let statistics = (0..cells.len()).map(Statistic::Value).chain(others.iter().copied());
        let subject = Subject { whose: whose.into(), rows: String::new(), outputs: self.outputs() };
        let family = Family { way, events: None, cells, features: Vec::new() };
        self.add(family, &subject, statistics.map(|statistic| (statistic, Window::All)).collect());
    }

    fn outputs(&self) -> &'a [(usize, String)] {
        self.purpose.label.as_ref().map_or(&[], |label| &label.1)
    }

    fn label_cells(&self) -> Vec<Cell> {
        let Some((column, outputs)) = &self.purpose.label else { return Vec::new() };
        outputs
            .iter()
            .map(|output| Cell { via: None, column: column.clone(), reading: Reading::Label(output.0) })
            .collect()
    }

    fn asked_row(&mut self, asked: &'a Rows, is_own_cut_off: bool) {
        let mut own = cells(asked, &self.purpose.withheld, ASKED_ROW);
        for cell in own.iter_mut().filter(|_| self.purpose.label.is_some()) {
            if let Reading::Age { is_known_ahead } = &mut cell.reading {
                *is_known_ahead = true;
            }
        }
        for (link, _) in self.links(asked) {
            own.extend(common_ids(asked, &link.name, &link.parents, ASKED_ROW.levels));
        }
        let mut others = Vec::from_iter((asked.is_dated() && !is_own_cut_off).then_some(Statistic::Age));
        if self.database.clock() == Clock::Dates && (is_own_cut_off || self.purpose.outcome.is_some()) {
            let dated = self.purpose.outcome.as_ref().map_or(asked, |route| self.table(&route.table));
            if is_own_cut_off || self.purpose.span < 7.0 * DAY {
                others.extend([Statistic::Hour, Statistic::Weekday]);
            }
            others.extend((length(dated) > YEARS_FOR_SEASONS * 365.0 * DAY).then_some(Statistic::Month));
        }
        self.row(Vec::new(), "", own, &others);
    }

    /// The cells and histories of the rows that the asked one refers to, and the cells of theirs.
    fn parents(&mut self, asked: &'a Rows) {
        let (withheld, is_label) = (&self.purpose.withheld, self.purpose.label.is_some());
        for (link, parent) in self.links(asked) {
            let (way, whose) = (vec![Step::Up(link.name.clone())], format!("the {}'s ", noun(&link.name)));
            let mut own = cells(parent, withheld, OWN_EVENTS);
            if link.table == self.purpose.table {
                own.extend(self.label_cells());
            }
            self.row(way.clone(), &whose, own, if parent.is_dated() { &[Statistic::Age] } else { &[] });
            for (further, grandparent) in self.links(parent).filter(|pair| pair.0.table != self.purpose.table)
            {
                let way = vec![way[0].clone(), Step::Up(further.name.clone())];
                let whose = format!("{whose}{}'s ", noun(&further.name));
                let age = &[Statistic::Age][..usize::from(is_label && grandparent.is_dated())];
                self.row(way.clone(), &whose, cells(grandparent, withheld, FARTHER), age);
                // A payment's customer lies beyond its order.
                if is_label && parent.is_dated() {
                    let route = Route {
                        table: asked.name().into(),
                        references: vec![link.name.clone(), further.name.clone()],
                    };
                    self.labels(&way, Owned::Route(route.clone()), &whose, asked.name());
                    self.history(&way, Owned::Route(route), When::Happened, &whose, asked.name(), Depth::Far);
                }
            }
        }
        for (link, _) in self.links(asked) {
            let (way, whose) = (vec![Step::Up(link.name.clone())], format!("the {}'s ", noun(&link.name)));
            for route in Route::all_to(self.database, link.table, 1) {
                let (title, is_asked) = (route.title(self.database), route.table == asked.name());
                if is_asked && is_label {
                    self.labels(&way, Owned::Route(route.clone()), &whose, &title);
                }
                if self.table(&route.table).is_dated() || is_label {
                    let depth = if is_label { Depth::Near } else { Depth::Far };
                    self.history(&way, Owned::Route(route), When::Happened, &whose, &title, depth);
                }
            }
        }
    }

    /// For a predicted row, the earlier rows of the same pair, either way round, and the labels of its categories.
    fn alike(&mut self, asked: &'a Rows) {
        let links = Vec::from_iter(self.links(asked).map(|pair| pair.0).take(MOST_ALIKE));
        if self.purpose.label.is_none() {
            return;
        }
        for (at, first) in links.iter().enumerate() {
            for second in &links[at + 1..] {
                let (own, swapped) = ([&first.name, &second.name], [&second.name, &first.name]);
                for theirs in [own, swapped].into_iter().take(1 + usize::from(first.table == second.table)) {
                    let which = if theirs == own { "the same" } else { "the reverse" };
                    let title = format!("{} with {which} {} and {}", asked.name(), own[0], own[1]);
                    let owned = Owned::Alike {
                        own: own.map(String::clone).into(),
                        theirs: theirs.map(String::clone).into(),
                    };
                    self.labels(&[], owned.clone(), "", &title);
                    self.history(&[], owned, When::Happened, "", &title, Depth::Far);
                }
            }
        }
        let withheld = &self.purpose.withheld;
        let is_varied = |(_, name, values): &(usize, &str, &Values)| {
            matches!(values, Values::Categories(texts) if (ASKED_ROW.levels..asked.rows() / 4).contains(&texts.names.len()))
                && !withheld.hides(asked.name(), name)
        };
        for (_, name, _) in asked.attributes().filter(is_varied).take(MOST_ALIKE) {
            let owned = Owned::Alike { own: vec![name.into()], theirs: vec![name.into()] };
            self.labels(&[], owned, "", &format!("{} with the same {name}", asked.name()));
        }
    }

    fn own_history(&mut self, route: &Route, depth: Depth, is_own_cut_off: bool) {
        let (title, steps) = (route.title(self.database), route.steps(self.database).unwrap_or_default());
        // Nothing has happened to a row before its own time, but it comes with its parts.
        if is_own_cut_off && steps.iter().any(|step| step.0.time_column().is_some()) {
            return;
        }
        let when = if is_own_cut_off { When::WithOwner } else { When::Happened };
        self.history(&[], Owned::Route(route.clone()), when, "", &title, depth);
        if self.purpose.label.is_some() && route.table == self.database.tables()[self.purpose.table].name() {
            self.labels(&[], Owned::Route(route.clone()), "", &title);
        }
    }

    /// The histories of what the latest row of a route refers to, such as a driver's team.
    fn sideways(&mut self, route: &Route) {
        let (rows, title) = (self.table(&route.table), route.title(self.database));
        for (link, parent) in
            self.links(rows).filter(|pair| pair.0.name != route.references[0] && rows.is_dated())
        {
            let is_seen = |family: &Family| matches!(&family.way[..], [Step::Latest(_), Step::Up(name)] if *name == link.name);
            let is_peer = link.table == self.purpose.table;
            let has_own = parent.attributes().next().is_some() && parent.time_column().is_none();
            if !(is_peer || has_own) || self.families.iter().any(is_seen) {
                continue;
            }
            let way = [Step::Latest(route.clone()), Step::Up(link.name.clone())];
            let whose = format!("the latest {title}' {}'s ", noun(&link.name));
            for further in Route::all_to(self.database, link.table, 1) {
                if self.table(&further.table).is_dated() {
                    let title = further.title(self.database);
                    self.history(&way, Owned::Route(further), When::Happened, &whose, &title, Depth::Far);
                }
            }
        }
    }

    fn labels(&mut self, way: &[Step], owned: Owned, whose: &str, title: &str) {
        let (cells, span) = (self.label_cells(), self.purpose.span);
        let mut windows = vec![Window::All];
        if self.database.tables()[self.purpose.table].is_dated() {
            windows.extend([Window::Rows(1), Window::Rows(5), Window::Span(span), Window::Span(8.0 * span)]);
        }
        let mut statistics = vec![(Statistic::Count, Window::All)];
        for cell in 0..cells.len() {
            statistics.extend(windows.iter().map(|&window| (Statistic::Mean(cell), window)));
            statistics.push((Statistic::Sum(cell), Window::All));
        }
        let subject =
            Subject { whose: whose.into(), rows: format!("labelled {title}"), outputs: self.outputs() };
        let events = Some(Events { owned, when: When::Labelled });
        self.add(Family { way: way.into(), events, cells, features: Vec::new() }, &subject, statistics);
    }

    pub fn history(
        &mut self,
        way: &[Step],
        owned: Owned,
        when: When,
        whose: &str,
        title: &str,
        depth: Depth,
    ) {
        let withheld = &self.purpose.withheld;
        let (rows, followed, is_pair) = match &owned {
            Owned::Route(route) => {
                let steps = route.steps(self.database).unwrap_or_default();
                if steps.iter().any(|(rows, link)| withheld.hides(rows.name(), &link.name)) {
                    return;
                }
                (self.table(&route.table), &route.references[..1], false)
            }
            Owned::Alike { theirs, .. } => (&self.database.tables()[self.purpose.table], &theirs[..], true),
        };
        let mut own = cells(rows, withheld, if depth == Depth::Far { FARTHER } else { OWN_EVENTS });
        for (link, parent) in self.links(rows).filter(|pair| !followed.contains(&pair.0.name) && !is_pair) {
            own.push(Cell { via: None, column: link.name.clone(), reading: Reading::Novelty });
            if depth == Depth::Near && way.is_empty() {
                let through = |cell| Cell { via: Some(link.name.clone()), ..cell };
                own.extend(cells(parent, withheld, FARTHER).into_iter().map(through));
                own.extend(common_ids(rows, &link.name, &link.parents, OWN_EVENTS.levels));
            }
        }
        let is_dated = rows.is_dated() && when != When::WithOwner;
        let mut statistics = statistics(&own, depth, is_dated.then_some(self.purpose.span));
        // A window that is longer than the data would repeat the one over all time.
        let (all, length) = (statistics.clone(), length(rows));
        statistics.retain(|&(statistic, window)| {
            !matches!(window, Window::Span(span) if span > length) || !all.contains(&(statistic, Window::All))
        });
        let later = Vec::from_iter(
            own.iter().filter(|cell| is_dated && depth == Depth::Near && comes_later(rows, cell)).cloned(),
        );
        let mut subject = Subject { whose: whose.into(), rows: title.into(), outputs: &[] };
        let family = |cells, when| Family {
            way: way.into(),
            events: Some(Events { owned: owned.clone(), when }),
            cells,
            features: Vec::new(),
        };
        self.add(family(own, when), &subject, statistics);
        // A date that is filled in later, such as a delivery's, is an event of its own.
        for cell in later {
            subject.rows = format!("{title} by their {}", cell.column);
            let statistics = statistics_of_later_date(self.purpose.span);
            let when = When::Column(cell.column.clone());
            self.add(
                family(vec![Cell { reading: Reading::Age { is_known_ahead: true }, ..cell }], when),
                &subject,
                statistics,
            );
        }
    }
}

/// The time from a table's first row to its last.
fn length(rows: &Rows) -> f64 {
    let times = rows.times().iter().filter(|time| time.is_finite());
    let (first, last) = times.fold((f64::MAX, f64::MIN), |(a, b), &time| (a.min(time), b.max(time)));
    last - first
}

fn comes_later(rows: &Rows, cell: &Cell) -> bool {
    let dates = rows.attributes().find(|found| found.1 == cell.column).and_then(|found| found.2.as_numbers());
    cell.via.is_none()
        && cell.reading == (Reading::Age { is_known_ahead: false })
        && dates.is_some_and(|dates| dates.iter().zip(rows.times()).any(|(date, time)| date > time))
}

fn statistics_of_later_date(span: f64) -> Vec<(Statistic, Window)> {
    let each = |window| [(Statistic::Count, window), (Statistic::Mean(0), window)];
    let mut all = [Window::Span(span), Window::Span(4.0 * span), Window::All].map(each).concat();
    all.extend([(Statistic::SinceLast, Window::All), (Statistic::Mean(0), Window::Rows(1))]);
    all
}

/// `span` is `None` for rows that have no order in time.
fn statistics(cells: &[Cell], depth: Depth, span: Option<f64>) -> Vec<(Statistic, Window)> {
    use Statistic::*;
    let [quarter, one, four, sixteen] =
        [0.25, 1.0, 4.0, 16.0].map(|times| Window::Span(times * span.unwrap_or(0.0)));
    let (all, last, few) = (Window::All, Window::Rows(1), Window::Rows(5));
    let mut chosen = Vec::new();
    let mut add = |statistic, windows: &[Window]| {
        chosen.extend(
            windows
                .iter()
                .filter(|&&window| span.is_some() || window == all)
                .map(|&window| (statistic, window)),
        );
    };
    let counted =
        &if depth == Depth::Far { vec![one, four, all] } else { vec![quarter, one, four, sixteen, all] };
    add(Count, counted);
    if span.is_some() {
        add(SinceLast, &[all]);
        if depth != Depth::Far {
            add(Days, counted);
            [SinceFirst, Gap, Overdue].into_iter().for_each(|statistic| add(statistic, &[all]));
        }
    }
    for (at, cell) in cells.iter().enumerate() {
        let is_amount = matches!(cell.reading, Reading::Number | Reading::Times(_));
        match (depth, &cell.reading) {
            (Depth::Near, Reading::Novelty) => add(Sum(at), &[one, four, all]),
            (_, Reading::Novelty) => add(Sum(at), &[all]),
            (Depth::Totals, _) => {
                [Sum(at), Mean(at), Most(at)].into_iter().for_each(|total| add(total, &[all]))
            }
            (Depth::Far, _) if span.is_some() => add(Mean(at), &[one, four]),
            (Depth::Far, _) => add(Mean(at), &[all]),
            _ if cell.via.is_some() => add(Mean(at), &[last, all]),
            _ if is_amount => {
                add(Mean(at), &[last, few, one, four, sixteen, all]);
                add(Sum(at), &[one, four, all]);
                [Least(at), Most(at)].into_iter().for_each(|extreme| add(extreme, &[all]));
            }
            _ => add(Mean(at), &[last, one, four, sixteen, all]),
        }
    }
    chosen
}
