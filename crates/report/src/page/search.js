// Finds rows by their cells, whatever the case, accents, punctuation or order of the words.

// Letters that Unicode does not take apart.
const PLAIN = { ø: "o", æ: "ae", œ: "oe", ß: "ss", đ: "d", ð: "d", þ: "th", ł: "l", ı: "i", ħ: "h", ς: "σ" };
const MOST_WORDS = 30;
// How well a text answers a query.
const [NONE, INSIDE, WORD_STARTS, WHOLE] = [0, 1, 2, 3];

// Words with one space before, between and after them.
function folded(text) {
  const letters = text
    .replace(/['’‘`´ʼʻ′]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[øæœßđðþłıħς]/g, letter => PLAIN[letter]);
  return ` ${letters} `.replace(/[^\p{L}\p{N}\p{M}]+/gu, " ");
}

const wordsOf = text => text.split(" ").filter(Boolean);

// `prefix` also finds words that the text spells apart, such as "cocacola" in "coca cola" or "us" in "u s army".
function question(query) {
  const words = wordsOf(folded(query)).slice(0, MOST_WORDS);
  const prefix = word => new RegExp(` ${word}| ${[...word].slice(0, 100).join(" ?")} `, "u");
  return { words, prefixes: words.map(prefix), letters: words.join("").length, all: 2 ** words.length - 1 };
}

// `found` has a bit for each word of the query that the text holds.
function answer(text, { words, prefixes, letters, all }) {
  let [found, starts] = [0, true];
  for (let at = 0; at < words.length; at++) {
    const isStart = prefixes[at].test(text);
    if (isStart || text.includes(words[at])) found |= 1 << at;
    starts &&= isStart;
  }
  if (found !== all) return { found, grade: NONE };
  if (!starts) return { found, grade: INSIDE };
  return { found, grade: text.replaceAll(" ", "").length === letters ? WHOLE : WORD_STARTS };
}

// Searches `count` rows of some columns. `grades` tells how well each row matches: a name counts more than another
// cell, and the whole more than a part.
export function searcher(columns, count) {
  let sources;
  return query => {
    sources ??= columns.map(column => ({ ...column, texts: column.values.map(folded) }));
    const asked = question(query);
    const literal = value => (value.includes(query) ? { found: 1, grade: INSIDE } : { found: 0, grade: NONE });
    const [grades, found] = [new Uint8Array(count), new Uint32Array(count)];
    for (const { kind, values, texts, codes } of sources) {
      // A query of signs alone, such as an emoji, is looked for as it stands.
      const answers = asked.words.length ? texts.map(text => answer(text, asked)) : values.map(literal);
      const bonus = kind === "names" ? WHOLE : 0;
      codes.forEach((code, row) => {
        if (code < 0) return;
        found[row] |= answers[code].found;
        if (answers[code].grade) grades[row] = Math.max(grades[row], bonus + answers[code].grade);
      });
    }
    return { matches: [...grades.keys()].filter(row => found[row] === (asked.all || 1)), grades };
  };
}
