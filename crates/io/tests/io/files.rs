//! Several files, and folders.

use std::fs;

use nettention_io::{Error, Loaded, ReadOptions, read_all};

use crate::{assert_all, assert_refused, options, row, rows};

/// Writes `files`, and reads those that are `named`.
fn read(files: &[(&str, &str)], named: &[&str], mut options: ReadOptions) -> Result<Loaded, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    options.nodes.iter_mut().for_each(|path| *path = folder.path().join(&path));
    read_all(&Vec::from_iter(named.iter().map(|name| folder.path().join(name))), &options)
}

#[test]
fn parts_make_one_graph() {
    let folders: [&[_]; 3] = [
        &[
            ("g/part-0.csv", "from,to,weight\na,b,2\n"),
            ("g/part-1.csv", "from,to,weight\nb,c,3\n"),
            ("g/part-2.csv", ""),
            ("g/_SUCCESS", ""),
        ],
        &[("g/xaa", "weight,from,to\n2,a,b\n"), ("g/xab", "3,b,c\n")],
        &[("g/train.txt", "a b 2\n"), ("g/test.txt", "b c 3\n"), ("g/README.md", "Two edges.")],
    ];
    assert_all(folders, "a-b=2 b-c=3", |files| Ok(rows(&read(files, &["g"], ReadOptions::default())?)));
}

#[test]
fn a_file_or_a_folder_may_name_a_relation() {
    let folders: [&[_]; 2] = [
        &[("g/likes.txt", "a b\n"), ("g/pays.txt", "b c\n")],
        &[("g/type=likes/0.txt", "a b\n"), ("g/type=pays/0.txt", "b c\n")],
    ];
    assert_all(folders, "a-b/likes b-c/pays", |files| {
        Ok(rows(&read(files, &["g"], ReadOptions::default())?))
    });
    let as_types = |choice: &str| options(|options| options.edge_type = Some(choice.into()));
    assert_eq!(rows(&read(folders[0], &["g"], as_types("none")).unwrap()), "a-b b-c");
    assert_eq!(
        rows(&read(&[("1", "a b\n"), ("2", "b c\n")], &["1", "2"], as_types("file")).unwrap()),
        "a-b/1 b-c/2"
    );
}

#[test]
fn kinds_hold_across_files_in_any_order() {
    let files = [
        ("knows.csv", "user_id,friend_id\n1,2\n"),
        ("buys.csv", "user_id,item_id\n1,1\n"),
        ("more.csv", "from,to\n1,2\n"),
    ];
    let orders = [["knows.csv", "buys.csv"], ["buys.csv", "knows.csv"]];
    assert_all(orders, "item:1-user:1/buys user:1-user:2/knows", |named| {
        Ok(rows(&read(&files, named, ReadOptions::default())?))
    });
    assert_refused(
        read(&files, &["buys.csv", "more.csv"], ReadOptions::default()),
        &["more.csv", "--one-mode"],
    );
}

#[test]
fn a_folder_of_unlike_files_is_refused() {
    for (other, words) in
        [("g/nodes.csv", "--nodes"), ("g/people.csv", "columns differ"), ("g/a.json", "\"json\"")]
    {
        let files = [("g/edges.csv", "from,to\na,b\n"), (other, "id,age\na,30\nb,40\n")];
        assert_refused(read(&files, &["g"], ReadOptions::default()), &[words]);
    }
}

#[test]
fn a_node_table_may_be_a_folder_of_parts() {
    let files = [
        ("e.csv", "from,to\na,b\n"),
        ("n/team=red/0.csv", "id,age\na,30\n"),
        ("n/team=blue/0.csv", "id,age\nb,40\n"),
    ];
    let loaded = read(&files, &["e.csv"], options(|options| options.nodes = vec!["n".into()])).unwrap();
    assert_eq!([row(&loaded, "a"), row(&loaded, "b")], [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 1.0, 0.0]]);
}

#[test]
fn a_type_is_the_part_of_the_name_that_differs() {
    let of = |names: [&str; 2], saved_reading| {
        let files = [(names[0], "a b\n"), (names[1], "b c\n")];
        read(&files, &names, options(|options| options.saved_reading = saved_reading))
    };
    let names =
        [["likes_0101.txt", "pays_0101.txt"], ["net-likes-jan", "net-pays-feb"], ["2024_likes", "2025_pays"]];
    assert_all(names, "a-b/likes b-c/pays", |names| Ok(rows(&of(*names, None)?)));

    let saved = of(names[0], None).unwrap().reading;
    assert_eq!(
        rows(&of(["all_likes_0102", "likes_new"], Some(saved.clone())).unwrap()),
        "a-b/likes b-c/likes"
    );
    assert_refused(
        of(["calls", "mails"], Some(saved.clone())),
        &["\"calls\", \"mails\"", "\"likes\", \"pays\""],
    );

    let mut without_names = serde_json::to_value(saved).unwrap();
    without_names.as_object_mut().unwrap().remove("types");
    let older = of(names[0], Some(serde_json::from_value(without_names).unwrap()));
    assert_eq!(rows(&older.unwrap()), "a-b/likes_0101 b-c/pays_0101");
}
