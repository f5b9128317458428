//! `links` and `similar`. In the generated ratings, user `u` likes the films whose number is `u` modulo 5.

use crate::support::{Folder, fixture};

const RATINGS: &str = "ratings.csv.gz --nodes movies.csv.gz";
const CONTACTS: &str = "contacts.csv.gz --directed --signed";
const FRIENDS: &str = "friends.csv.gz --nodes teams.csv.gz";

fn folder() -> Folder {
    let folder = Folder::new();
    for file in fixture("rankers").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

fn rows(folder: &Folder, name: &str) -> Vec<Vec<String>> {
    folder.text(name).lines().map(|line| line.splitn(6, ',').map(String::from).collect()).collect()
}

#[test]
fn questions_are_answered_in_turn_with_names_and_reasons() {
    let folder = folder();
    folder.write("ask.csv", "userId,movieId\n17,\nnobody,\n9,4.0\n9,5\n9,999\nuser:11,\n");
    let printed =
        folder.ok(&format!("links {RATINGS} --ask ask.csv -k 3 --show title --why -o out.csv --quiet"));
    assert!(
        printed.err.contains(r#"left out 2 of the 6 questions: 2 unknown ids, "nobody", "999""#),
        "{}",
        printed.err
    );
    for line in ["each source's own history", "recently popular", "chance"] {
        assert!(printed.out.contains(line), "{}", printed.out);
    }
    let rows = rows(&folder, "out.csv");
    assert_eq!(rows[0], ["source", "target", "score", "source_title", "target_title", "why"]);
    assert!(rows[1..].iter().map(|row| &row[0]).eq(["17", "17", "17", "9", "9", "11", "11", "11"]));
    assert!(rows[1..].iter().all(|row| row[4] == format!("Film {}", row[1]) && !row[5].is_empty()));
    assert!(rows[1..4].iter().all(|row| row[1].parse::<u32>().unwrap() % 5 == 2), "{rows:?}");
    assert!(rows[4][2].parse::<f32>().unwrap() > rows[5][2].parse().unwrap());
}

#[test]
fn a_list_of_ids_needs_no_header_and_bad_questions_are_refused() {
    let folder = folder();
    let command = format!("links {CONTACTS} --model contacts-1.safetensors --ask ask.csv -o out.csv");
    for (text, cause) in [
        ("source\n", "ask.csv"),
        ("source\nnobody\n", "no question can be answered: 1 unknown id"),
        ("source,type\na1,hugs\n", r#"1 unknown type, "hugs""#),
        ("who,whom\na1,a2\n", "need a header with the column source"),
    ] {
        folder.write("ask.csv", text);
        folder.refuses(&command, 1, cause);
    }
    folder.write("ask.csv", "a1\na2\n");
    assert_eq!(folder.json(&format!("{command} --json"))["questions"]["answered"], 2);
    assert_eq!(rows(&folder, "out.csv")[0], ["source", "target", "score", "type"]);
    folder.refuses(&format!("links {RATINGS} --show name -o new.csv"), 1, "the columns are title, genre");
    folder.refuses(&format!("links {CONTACTS} --ask ask.csv -o ask.csv"), 1, "ask.csv");
    folder.refuses(&format!("links {FRIENDS} --model edges.csv -o new.csv"), 1, "not a nettention ranker");
}

#[test]
fn a_saved_ranker_gives_the_same_rows() {
    let folder = folder();
    let (smoothed, walks) = ("--method smoothed --dim 8", "--method deepwalk --dim 4");
    for (graph, training) in [(RATINGS, ""), (CONTACTS, "--dim 8"), (FRIENDS, smoothed), ("edges.csv", walks)]
    {
        folder.ok(&format!("links {graph} {training} --each -k 2 -o first.csv --save ranker.safetensors"));
        let again = folder
            .json(&format!("links {graph} --each -k 2 -o second.csv --model ranker.safetensors --json"));
        assert!(again["reused"] == true && folder.text("first.csv") == folder.text("second.csv"), "{graph}");
    }
}

#[test]
fn a_saved_ranker_serves_tomorrows_graph() {
    let folder = folder();
    folder.write("today.csv", "source,target,type,rating,time\nnew,a7,pays,3,1600000000\na7,a8,pays,2,1600000001\na1,a8,calls,2,1600000002\n");
    folder.ok("links today.csv --model contacts-1.safetensors --of new -k 1 -o out.csv");
    assert_eq!(rows(&folder, "out.csv")[1][..2], ["new", "a8"]);
}

#[test]
fn rankers_of_format_1_give_their_scores() {
    let folder = folder();
    for (name, graph) in [("ratings", RATINGS), ("contacts", CONTACTS), ("friends", FRIENDS)] {
        folder.ok(&format!("links {graph} --model {name}-1.safetensors --ask {name}-1.csv -o out.csv"));
        let (expected, found) = (rows(&folder, &format!("{name}-1.csv")), rows(&folder, "out.csv"));
        assert_eq!(expected.len(), found.len());
        for (expected, found) in expected.iter().zip(&found).skip(1) {
            let [a, b] = [expected, found].map(|row| row[2].parse::<f32>().unwrap());
            assert!(expected[..2] == found[..2] && (a - b).abs() <= 0.01 * a, "{expected:?} {found:?}");
        }
    }
}

#[test]
fn ready_made_vectors_and_models_mark_the_check_as_inflated() {
    let folder = folder();
    for (graph, check) in [(FRIENDS, "precision"), (RATINGS, "recall")] {
        folder.ok(&format!("embed {graph} --method smoothed --dim 8 -o v.csv --model m.safetensors"));
        for given in ["--vectors v.csv", "--model m.safetensors"] {
            let result = folder.json(&format!("links {graph} {given} -o out.csv --json"));
            assert!(result["pairs"] == 100 && result[check]["inflated"] == true, "{result}");
        }
    }
    folder.refuses(&format!("links {FRIENDS} --vectors v.csv -o new.csv"), 1, "have a vector");
}

#[test]
fn similar_takes_several_ids_a_kind_and_names() {
    let folder = Folder::new();
    folder.write("v.csv", "id,x,y\nuser:1,1,0\nuser:2,1,1\nmovie:1,0,1\nmovie:2,1,0.9\nmovie:3,1,0\n");
    folder.write("movies.csv", "movieId,title\n1,North\n2,Between\n3,East\n");
    let best =
        |arguments: &str| folder.json(&format!("similar v.csv {arguments} --json"))["similar"][0].clone();
    assert_eq!(best("user:1 movie:1")["id"], "user:2");
    assert_eq!(best("3")["id"], "user:1");
    let film = best("user:1 movie:1 --kind movie --nodes movies.csv --show title");
    assert_eq!((&film["id"], &film["name"]), (&"movie:2".into(), &"Between".into()));
    folder.refuses("similar v.csv 1", 1, "write user:1 or movie:1");
    folder.refuses("similar v.csv 3 --kind book", 1, "the kinds are user, movie");
}

#[test]
fn users_are_the_sources_in_a_bare_list_of_two_kinds() {
    let folder = Folder::new();
    let pairs = (0..300).map(|row| format!("{},{}\n", row / 5, row * 7 % 31));
    folder.write("seen.csv", format!("userId,movieId\n{}", String::from_iter(pairs)));
    folder.write("ask.csv", "source\n4\n");
    for flags in ["--ask ask.csv", "--each"] {
        folder.ok(&format!("links seen.csv {flags} -k 2 -o out.csv"));
        let found = rows(&folder, "out.csv");
        assert!(
            found.len() == if flags == "--each" { 121 } else { 3 } && !folder.text("out.csv").contains(':'),
            "{found:?}"
        );
    }
}
