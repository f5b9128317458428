//! What the names of tables, kinds and columns tell.

pub const TOTALS: &[&str] = &["amount", "total", "revenue", "spend", "spent", "sales", "paid", "value"];
pub const PRICES: &[&str] = &["price", "cost"];
pub const QUANTITIES: &[&str] = &["quantity", "qty", "units"];
pub const TRADE: &[&str] = &["customer", "buyer", "product", "order", "purchase", "sale", "invoice", "price"];
pub const GOODS: &[&str] = &["product", "item", "stock", "sku", "article", "good", "track"];
/// Those who act, the likeliest first.
pub const ACTORS: &[&str] = &[
    "customer", "client", "buyer", "user", "member", "patient", "student", "player", "driver", "author",
    "person", "account",
];

/// Articles, pronouns, prepositions and the like, of English and the languages that most often stand beside it.
const COMMON_WORDS: &str = "about after all also am an and any are as at be been before being between both but by can \
    could did do does each for from had has have he her here him his how if in into is it its just ll may me more most \
    much my no nor not of on only or other our out over re she should so some such than that the their them then there \
    these they this those through to too under up ve very was we were what when where which while who why will with \
    would you your al au da das de dei del della dem den der des di die do dos du ein eine el em en es et für het il im \
    ist la las le les los mit na og par para per por pour que se sur um un una und une van von zu";

pub fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// Whether a word says anything alone. In a script without spaces, one character may.
pub fn is_telling(word: &str) -> bool {
    let is_sign = word.chars().count() == 1 && word.chars().all(|c| c < '\u{3400}');
    !is_sign && word.contains(char::is_alphabetic) && !COMMON_WORDS.split(' ').any(|common| common == word)
}

/// Of the name of a kind, a table or a column of ids.
pub fn plural(name: &str) -> String {
    let stem = ["_id", "_ID", " id", "Id", "ID"].iter().find_map(|ending| name.strip_suffix(ending));
    let noun = stem.filter(|stem| !stem.is_empty()).map_or(name.into(), str::to_lowercase);
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if noun == "person" || noun == "people" => "people".into(),
        None if noun.ends_with('s') || !noun.ends_with(|c: char| c.is_ascii_lowercase()) => noun,
        None => noun + "s",
    }
}
