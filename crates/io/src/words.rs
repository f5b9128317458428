//! The words of headers and file names, and what they stand for.

use crate::names::without_unit;

/// A list of words with spaces between them.
#[derive(Clone, Copy)]
pub(crate) struct Words(pub &'static str);

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|known| known == word)
    }
}

/// They say that a column identifies something, and not what.
pub(crate) const KEYS: Words =
    Words("id ids key idx index no nr num number code name uid uuid guid pk symbol");
const PEOPLE: Words = Words(
    "user customer client member person people author actor actress student pupil patient employee worker player \
     buyer seller shopper reviewer rater reader listener viewer visitor voter donor investor director teacher doctor \
     account subscriber learner participant attendee developer contributor editor guest consumer borrower lender \
     kunde nutzer benutzer usuario cliente utilisateur",
);
const THINGS: Words = Words(
    "item movie film product book song track album artist business paper publication course event group tag page \
     article repo repository project game venue place location poi drug compound disease gene protein pathway show \
     video anime recipe ingredient restaurant hotel shop store merchant supplier vendor company firm organization \
     organisation board club team school skill job topic keyword word term document doc post question news ad app \
     playlist channel subreddit community forum category genre brand order basket invoice session device joke plant \
     pollinator species site symptom diagnosis bill committee country listing offer service stock fund patent \
     produkt artikel producto pelicula produit",
);
/// They name one end by its relation to the other, so both are the same kind of thing.
const RELATIVES: Words = Words(
    "source target src dst dest destination from to origin head tail start end subject object ego alter node vertex \
     friend buddy follower followee followed following follows manager boss supervisor mentor parent child spouse \
     neighbor neighbour contact partner peer colleague coauthor collaborator opponent sender receiver recipient caller \
     callee payer payee referrer referred referee inviter invitee trustor truster trustee trusted rated ratee citing \
     cited citation reference related similar other linked connected connection reply replied retweeted mentioned \
     next previous prev winner loser bait prey interactor regulator tf dependency left right entity also",
);
/// They gather the rows of a log, and are not what anybody chose.
pub(crate) const OCCASIONS: Words = Words("order basket invoice session user_session device");
/// Each row is one of these, so their ids are no ends.
pub(crate) const RECORDS: Words = Words(
    "edge link row record review rating transaction tx interaction message call trip payment relationship entry",
);
pub(crate) const TYPES: Words = Words(
    "type types edgetype etype linktype relation relations relationship relationtype relationshiptype reltype rel \
     predicate interaction interactiontype kind layer metaedge r typ",
);
/// In a log, they say what was done.
pub(crate) const ACTIONS: Words =
    Words("event action behavior behaviour activity verb operation aktion accion");
/// What people do to things, in a log's column without a name.
pub(crate) const DEEDS: Words = Words(
    "view viewed pv pageview impression click clicked cart addtocart buy bought purchase purchased fav favorite like \
     liked play played skip share download listen watch read",
);
/// A negative one takes a purchase back.
pub(crate) const QUANTITIES: Words = Words("quantity qty units menge cantidad");
pub(crate) const TIMES: Words = Words(
    "time timestamp ts t date datetime day year when created createdat unixtime epoch datum zeit fecha",
);
pub(crate) const RATINGS: Words = Words("rating ratings stars star bewertung");
pub(crate) const SIGNS: Words = Words("sign signed polarity sentiment valence vote trust score");
/// They say whether a row is an edge at all.
pub(crate) const MARKS: Words =
    Words("isedge islink edge link exists linked connected hasedge haslink interacts");
/// They may say so, or something else about an edge.
pub(crate) const OUTCOMES: Words = Words("label y class truth groundtruth outcome");

/// `user`, `id` for `userId`, `User ID` or RecBole's `user_id:token`.
pub(crate) fn split(name: &str) -> Vec<String> {
    let name = match without_unit(name.trim_start_matches(':')) {
        "" => name,
        start => start,
    };
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for c in name.chars() {
        if c.is_alphanumeric() {
            let goes_on = before.is_alphanumeric()
                && before.is_numeric() == c.is_numeric()
                && !(before.is_lowercase() && c.is_uppercase());
            match words.last_mut() {
                Some(word) if goes_on => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        before = c;
    }
    if let Some(stem) = words.last().and_then(|word| word.strip_suffix("id")).filter(|stem| is_known(stem)) {
        let stem = stem.to_owned();
        words.splice(words.len() - 1.., [stem, "id".into()]);
    }
    words
}

fn is_known(word: &str) -> bool {
    [PEOPLE, THINGS, RELATIVES, RECORDS].iter().any(|list| list.has(word))
}

/// What a column or a file is about: `user` for `userId` and for `users`. Empty for `id`.
pub(crate) fn noun(name: &str) -> String {
    let mut words = split(name);
    match &*words.concat() {
        "uid" => return "user".into(),
        "iid" => return "item".into(),
        "isbn" => return "book".into(),
        "asin" | "sku" => return "product".into(),
        _ => words.retain(|word| !KEYS.has(word)),
    }
    if let Some(last) = words.last_mut() {
        let singulars = [("s", ""), ("es", ""), ("ies", "y")].into_iter();
        let mut singulars =
            singulars.filter_map(|(end, new)| Some(format!("{}{new}", last.strip_suffix(end)?)));
        if let Some(singular) = singulars.find(|word| is_known(word)) {
            *last = singular;
        }
    }
    words.join("_")
}

/// Whether a name is that of a known kind of node, or of an end.
pub(crate) fn is_about_nodes(name: &str) -> bool {
    Sense::of(&noun(name)) != Sense::Unknown && !name.contains(char::is_numeric)
}

/// The name of a file without its folders and extensions.
pub(crate) fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.rsplit_once('.').map_or(name, |parts| parts.0)
}

/// What a [`noun`] stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    Person,
    Thing,
    Relative,
    Unknown,
}

impl Sense {
    pub fn of(noun: &str) -> Self {
        match noun.rsplit('_').next() {
            _ if noun.split('_').any(|word| RELATIVES.has(word)) => Self::Relative,
            Some(last) if PEOPLE.has(last) => Self::Person,
            Some(last) if THINGS.has(last) => Self::Thing,
            _ => Self::Unknown,
        }
    }

    pub fn is_entity(self) -> bool {
        matches!(self, Self::Person | Self::Thing)
    }
}

/// Whether the nouns name known things, and not all of them people.
pub(crate) fn are_things(nouns: &[String]) -> bool {
    let mut senses = nouns.iter().map(|noun| Sense::of(noun));
    senses.clone().all(Sense::is_entity) && senses.any(|sense| sense == Sense::Thing)
}
