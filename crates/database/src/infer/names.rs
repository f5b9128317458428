//! What the names of columns and tables say.

use nettention_table::fold;

/// A list of words with spaces between them.
#[derive(Clone, Copy)]
pub(super) struct Words(pub &'static str);

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.0.contains(word) && self.0.split(' ').any(|known| known == word)
    }

    /// Whether one of the words has this [`stem`].
    pub fn has_stem(self, wanted: &str) -> bool {
        let start = &wanted[..wanted.floor_char_boundary(2)];
        self.0.split(' ').any(|known| known.starts_with(start) && stem(known) == wanted)
    }
}

const STRONG_MARKS: Words = Words("id ids key uuid guid uid pk fk sk identifier");
const WEAK_MARKS: Words = Words("no nr num number nummer numero code codigo cd ref reference idx index hash");
/// Each is a mark, and says of what.
const NAMED_IDS: [(&str, &str); 12] = [
    ("uid", "user"),
    ("iid", "item"),
    ("pid", "pid"),
    ("cid", "cid"),
    ("sku", "product"),
    ("asin", "product"),
    ("upc", "product"),
    ("ean", "product"),
    ("gtin", "product"),
    ("isbn", "book"),
    ("iban", "account"),
    ("msisdn", "subscriber"),
];
/// Words that are written as one with what comes before them: `customerid`, `orderdate`.
const ENDINGS: Words = Words("uuid id key number nummer num code nr date datum timestamp time via");
/// They only look like a word and an ending.
const WHOLE_WORDS: Words = Words(
    "grid void avoid acid fluid liquid hybrid rapid solid covid android humid lipid medicaid madrid monkey turkey \
     hockey whiskey platinum maximum update candidate validate mandate lifetime overtime runtime downtime uptime \
     parttime fulltime airtime playtime barcode",
);
/// They say how a table is kept, and not what its rows are.
const TABLE_AFFIXES: Words = Words(
    "tbl tb table dim dimension fact fct dataset data df raw stg export master info list clean cleaned public dbo csv \
     desc lookup lkp meta metadata",
);
const MEASURES: Words = Words(
    "count cnt total sum avg average mean max min n of per days since rate ratio amount qty quantity share pct percent \
     is has sort",
);
/// Codes of these are categories or parts of a date, unless a table lists them.
const CATEGORIES: Words = Words(
    "type status state category class kind group level grade tier segment channel method mode reason gender sex \
     currency language color colour size phone telephone tel fax mobile area \
     country region flag priority stage error response result version house street floor year month week day quarter \
     hour date time period step",
);
const GENERIC: Words = Words("name title label description value text comment url slug row serial");
/// Kinds of thing, each with the words for it.
const PEOPLE: Words = Words("user member person profile account contact player participant");
const CUSTOMERS: Words = Words(
    "customer client buyer shopper subscriber guest consumer borrower cardholder visitor patient student donor \
     passenger rider reader listener viewer learner kunde kunden cliente usuario",
);
const STAFF: Words = Words(
    "employee staff rep representative salesperson salesman agent clerk cashier worker technician operator manager \
     supervisor assignee approver",
);
const ACTORS: Words = Words(
    "author owner creator editor reviewer seller host organizer sender receiver recipient payer payee follower \
     followee friend voter rater winner loser requester inviter invitee referrer",
);
const GOODS: Words =
    Words("product item article movie film book song track listing stock produkt artikel producto");
const THINGS: Words = Words(
    "order invoice basket cart receipt session device card merchant store shop vendor supplier company team course \
     loan policy vehicle machine sensor station household carrier",
);
/// They name another row of the same table.
const RELATIVES: Words = Words(
    "parent manager supervisor boss reports reportsto mgr superior mentor spouse referrer referred inviter invited \
     reply previous prev predecessor duplicate mother father",
);
/// The two ends of something, which are of one kind.
const ENDS: [(Words, Words); 14] = [
    (Words("source src origin orig from"), Words("target tgt dst dest destination to")),
    (Words("start pickup pu departure dep"), Words("end dropoff do arrival arr")),
    (Words("sender"), Words("receiver recipient beneficiary")),
    (Words("payer"), Words("payee")),
    (Words("caller"), Words("callee receiver")),
    (Words("follower"), Words("followee followed following")),
    (Words("winner"), Words("loser")),
    (Words("home"), Words("away visitor")),
    (Words("white"), Words("black")),
    (Words("rater truster trustor"), Words("ratee rated trustee")),
    (Words("citing"), Words("cited")),
    (Words("head subject left parent"), Words("tail object right child")),
    (Words("1"), Words("2")),
    (Words("a u"), Words("b v")),
];
/// The pairs from this one on, and the second, are also used of things that are no ids: `address_1`, `start_price`.
const FIRST_VAGUE_END: usize = 11;

/// How plainly a name says that its column holds ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Mark {
    #[default]
    None,
    /// `number`, `code`
    Weak,
    /// `id`, `key`
    Strong,
}

/// What kind of thing a name is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub(super) enum Sense {
    Person,
    Customer,
    Staff,
    /// A person by what they did.
    Actor,
    Goods,
    Thing,
    Category,
    #[default]
    Unknown,
}

impl Sense {
    fn of(word: &str) -> Self {
        let lists = [
            (PEOPLE, Self::Person),
            (CUSTOMERS, Self::Customer),
            (STAFF, Self::Staff),
            (ACTORS, Self::Actor),
            (GOODS, Self::Goods),
            (THINGS, Self::Thing),
            (CATEGORIES, Self::Category),
        ];
        let stem = stem(word);
        lists.iter().find(|pair| pair.0.has_stem(&stem)).map_or(Self::Unknown, |pair| pair.1)
    }

    pub fn is_entity(self) -> bool {
        !matches!(self, Self::Category | Self::Unknown)
    }

    /// How well a table of `other` things could be where ids of this kind belong: 0 for not at all.
    pub fn fit(self, other: Self) -> u8 {
        match (self, other) {
            (Self::Customer, Self::Customer) | (Self::Staff, Self::Staff) | (Self::Goods, Self::Goods) => 2,
            (Self::Actor, Self::Person) => 2,
            (Self::Customer | Self::Staff, Self::Person) | (Self::Person, Self::Customer) => 1,
            (Self::Actor, Self::Staff) => 1,
            _ => 0,
        }
    }
}

/// A name, taken apart.
#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    pub words: Vec<String>,
    /// The stems of the words that say what it is about: `owner`, `user` for `OwnerUserId`. None for `id`.
    pub noun: Vec<String>,
    /// The stem of those words written as one.
    joined: String,
    /// The noun without the words for an end: `user` for `user_id_from`.
    pub kind: Vec<String>,
    pub mark: Mark,
    pub sense: Sense,
    /// Whether it names a count or an amount, as `total_orders` and `orders` do.
    pub is_measure: bool,
    /// Whether it names another row of its own table, as `parent_id` and `ReportsTo` do.
    pub is_relative: bool,
    /// Whether it may mean another thing in each table, as `id` and `name` do.
    pub is_generic: bool,
    /// Whether one of its words names an end. Wide tables would else take long to pair.
    has_end: bool,
    /// Whether its table has no header, so that it is only a position. It then has no words.
    pub is_nameless: bool,
}

impl Name {
    /// The names of a table's columns. A prefix that all of them have, as in `o_orderkey`, says nothing.
    pub fn of_columns<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut names = Vec::from_iter(names.map(split));
        if names
            .iter()
            .all(|words| matches!(&words[..], [word, at] if word == "column" && at.parse::<u32>().is_ok()))
        {
            return vec![Self { is_nameless: true, is_generic: true, ..Self::default() }; names.len()];
        }
        if names.len() > 2
            && names.iter().all(|words| {
                words.len() > 1
                    && words[1].starts_with(char::is_alphabetic)
                    && words[0].len() <= 2
                    && words[0] == names[0][0]
            })
        {
            names.iter_mut().for_each(|words| drop(words.remove(0)));
        }
        names.into_iter().map(Self::new).collect()
    }

    /// The names of tables, without the words that all of them start or end with.
    pub fn of_tables<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut names = Vec::from_iter(names.map(split));
        for words in &mut names {
            let says = |word: &String| !TABLE_AFFIXES.has(word) && !word.starts_with(char::is_numeric);
            if words.iter().any(says) {
                words.retain(says);
            }
        }
        let all_share = |names: &[Vec<String>], word: fn(&[String]) -> Option<&String>| {
            names.len() > 1 && names.iter().all(|words| words.len() > 1 && word(words) == word(&names[0]))
        };
        while all_share(&names, <[_]>::first) {
            names.iter_mut().for_each(|words| drop(words.remove(0)));
        }
        while all_share(&names, <[_]>::last) {
            names.iter_mut().for_each(|words| drop(words.pop()));
        }
        names.into_iter().map(Self::new).collect()
    }

    fn new(words: Vec<String>) -> Self {
        let named_id = |word: &str| NAMED_IDS.iter().find(|pair| pair.0 == word).map(|pair| pair.1);
        let mark_of = |at: usize| match &*words[at] {
            word if STRONG_MARKS.has(word) || named_id(word).is_some() => Mark::Strong,
            // In front, `num` and `no` count things.
            word if WEAK_MARKS.has(word) && (at > 0 || words.len() == 1 || word.starts_with('c')) => {
                Mark::Weak
            }
            _ => Mark::None,
        };
        let mut about =
            Vec::from_iter((0..words.len()).filter(|&at| mark_of(at) == Mark::None).map(|at| &*words[at]));
        if about.is_empty() {
            about.extend(words.iter().find_map(|word| named_id(word)));
        }
        let mark = (0..words.len()).map(mark_of).max().unwrap_or(Mark::None);
        let head =
            about.iter().rfind(|word| !is_end(word) || Sense::of(word).is_entity()).copied().unwrap_or("");
        let is_plural =
            head.ends_with('s') && !head.ends_with("ss") && !head.ends_with("us") && !RELATIVES.has(head);
        let is_by = about.len() > 1 && about.last() == Some(&"by") || about == ["assigned", "to"];
        // `days_id_publish` and `num_user_ids`, but not `rate_id`.
        let is_counted =
            about.len() > 1 && words[0] == about[0] && Words("days count n num total").has(about[0]);
        let is_postal = words.concat().contains("postcode");
        Self {
            noun: about.iter().map(|word| stem(word)).collect(),
            joined: stem(&about.concat()),
            kind: about.iter().filter(|word| !is_end(word)).map(|word| stem(word)).collect(),
            sense: match Sense::of(head) {
                _ if is_postal || about.iter().any(|word| ["zip", "postal"].contains(word)) => {
                    Sense::Category
                }
                _ if is_by => Sense::Actor,
                Sense::Unknown if head.ends_with("rep") => Sense::Staff,
                sense => sense,
            },
            is_measure: (mark != Mark::Strong || is_counted)
                && (is_plural && mark == Mark::None
                    || about.iter().any(|word| MEASURES.has(word) || WEAK_MARKS.has(word))),
            is_relative: about.iter().any(|word| RELATIVES.has(word)),
            is_generic: about.iter().all(|word| GENERIC.has(word)),
            has_end: words.iter().any(|word| is_end(word)),
            is_nameless: false,
            mark,
            words,
        }
    }

    pub fn has(&self, list: Words) -> bool {
        self.words.iter().any(|word| list.has(word))
    }

    /// Whether both are about the same thing, however their words are joined.
    pub fn is_about(&self, other: &Self) -> bool {
        !self.noun.is_empty() && (self.noun == other.noun || self.joined == other.joined)
    }

    /// Whether it is a short form of `other`, or its start: `cust` of `customers`, `qualify` of `qualifying`.
    pub fn abbreviates(&self, other: &Self) -> bool {
        let fits = |(short, long): (&String, &String)| {
            let short = short.strip_suffix('i').unwrap_or(short);
            short.chars().count() >= 3 && long.starts_with(short)
        };
        !self.noun.is_empty()
            && self.noun.len() == other.noun.len()
            && self.noun.iter().zip(&other.noun).all(fits)
    }

    /// Whether it is about one of `other` in some role: `OwnerUserId` and `user_id_from` of `users`.
    pub fn qualifies(&self, other: &Self) -> bool {
        let wanted = &other.noun;
        let is_run_together = matches!((&self.noun[..], &wanted[..]), ([own], [word]) if word.len() >= 4 && own.len() >= word.len() + 4 && own.ends_with(&**word));
        !wanted.is_empty() && (self.noun.ends_with(wanted) || self.kind.ends_with(wanted) || is_run_together)
    }

    /// Whether the two name the ends of something, such as `from_account` and `to_account`.
    pub fn pairs_with(&self, other: &Self) -> bool {
        if !(self.has_end && other.has_end) {
            return false;
        }
        let differing = Vec::from_iter(self.words.iter().zip(&other.words).filter(|pair| pair.0 != pair.1));
        let [(own, others)] = differing[..] else { return false };
        let is_pair = |(first, second): &(Words, Words)| {
            first.has(own) && second.has(others) || first.has(others) && second.has(own)
        };
        let is_of_ids = self.mark == Mark::Strong
            || self.sense.is_entity() && !self.is_measure
            || self.has(Words("node vertex"));
        let is_bare =
            self.words.len() == 1 || self.has(Words("name address addr email wallet ip airport port"));
        self.words.len() == other.words.len()
            && ENDS.iter().position(is_pair).is_some_and(|at| {
                is_of_ids || at != 1 && at < FIRST_VAGUE_END && (is_bare || self.mark == Mark::Weak)
            })
    }
}

fn is_end(word: &str) -> bool {
    ENDS.iter().any(|(first, second)| first.has(word) || second.has(word))
}

/// The same for a word's singular and its plural.
pub(super) fn stem(word: &str) -> String {
    fn without_s(word: &str) -> &str {
        word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word)
    }
    let word = without_s(if word == "people" { "person" } else { word });
    let word = without_s(word.strip_suffix('e').filter(|rest| rest.len() > 2).unwrap_or(word));
    word.strip_suffix('y').map_or(word.into(), |rest| format!("{rest}i"))
}

/// `user`, `id` for `userId`, `USERID`, `User ID` and `user_id:token`.
fn split(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.split(':').next().unwrap_or(name).chars());
    let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
    let mut words = Vec::<String>::new();
    for (at, &c) in letters.iter().enumerate().filter(|pair| pair.1.is_alphanumeric()) {
        let before = at.checked_sub(1).map_or(' ', |at| letters[at]);
        let starts_word =
            letters.get(at + 1..at + 3).is_some_and(|next| next.iter().all(|c| c.is_lowercase()));
        let goes_on = before.is_alphanumeric()
            && before.is_numeric() == c.is_numeric()
            && is_cased(before) == is_cased(c)
            && !(c.is_uppercase() && (before.is_lowercase() || starts_word));
        match words.last_mut() {
            Some(word) if goes_on => word.push(c),
            _ => words.push(c.into()),
        }
    }
    let apart = |word: String| {
        let word = fold(&word).into_owned();
        let is_whole = WHOLE_WORDS.has(&word) || word.ends_with("paid") || word.ends_with("valid");
        let start = |ending| word.strip_suffix(ending).filter(|start| start.len() >= 3 && !is_whole);
        match ENDINGS.0.split(' ').find_map(start) {
            Some(start) => vec![start.into(), word[start.len()..].into()],
            None => vec![word],
        }
    };
    words.into_iter().flat_map(apart).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        Name::new(split(text))
    }

    #[test]
    fn a_column_names_its_table_in_any_spelling() {
        for (column, table) in [
            ("customerid", "Customers"),
            ("CATEGORY_ID", "categories"),
            ("movieId", "movies"),
            ("id_status", "statuses"),
            ("Address No.", "addresses"),
            ("mediatypeid", "media_types"),
            ("invoicelineid", "InvoiceLine"),
            ("PersonKey", "people"),
            ("客户ID", "客户"),
        ] {
            assert!(name(column).is_about(&name(table)) && name(column).mark > Mark::None, "{column}");
        }
        assert!(
            !name("PostTypeId").qualifies(&name("Posts")) && name("OwnerUserId").qualifies(&name("Users"))
        );
    }

    #[test]
    fn counts_and_plain_words_are_no_ids() {
        assert!(
            ["num_orders", "orders", "total_order", "number of orders"]
                .into_iter()
                .all(|text| name(text).is_measure)
        );
        assert!(["paid", "is_valid", "grid", "humid"].into_iter().all(|text| name(text).mark == Mark::None));
    }

    #[test]
    fn two_ends() {
        let pair = |a, b| name(a).pairs_with(&name(b));
        assert!(pair("source", "target") && pair("nameOrig", "nameDest") && pair("user1", "user2"));
        assert!(
            !pair("address1", "address2")
                && !pair("start_price", "end_price")
                && !pair("home_goals", "away_goals")
        );
    }
}
