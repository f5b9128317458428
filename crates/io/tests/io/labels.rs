//! Labels as people type them.

use nettention_graph::FieldKind;
use nettention_io::{Column, Error, Labels, ReadOptions, SavedLabels, Table};

use crate::{assert_all, assert_refused, options, read_with};

fn read(cells: &[&str], options: &ReadOptions) -> Result<Labels, Error> {
    Ok(Labels::read(&Column::text("y", cells), &Table::default(), options)?.0)
}

/// Each row's label, with `_` for none.
fn spelled(labels: &Labels) -> String {
    let of_row = |row| match labels.of(row) {
        [] => "_".to_owned(),
        own => Vec::from_iter(own.iter().map(|&class| &labels.names[class as usize][..])).join("|"),
    };
    Vec::from_iter((0..labels.classes.len() as u32).map(of_row)).join("/")
}

/// The cells are separated by `/`, and come four times.
#[track_caller]
fn assert_read(options: &ReadOptions, cases: &[(&str, &str)]) {
    for (cells, expected) in cases {
        let labels = read(&Vec::from_iter(cells.split('/')).repeat(4), options).unwrap();
        assert_eq!(spelled(&labels), [*expected; 4].join("/"), "{cells}");
    }
}

fn saved(names: &[&str], are_tags: bool) -> ReadOptions {
    let names = names.iter().map(|&name| name.into()).collect();
    options(|options| {
        options.saved_labels = Some(SavedLabels { column: "y".into(), names, are_tags, decimal: None });
    })
}

#[test]
fn a_mark_for_no_value_is_a_class_only_where_the_others_show_it() {
    let blank = [
        ("yes/NA/no", "yes/_/no"),
        ("Y/NA/N//unknown", "Y/_/N/_/_"),
        ("cat/NA/dog//NULL/?/nan/-", "cat/_/dog/_/_/_/_/_"),
        ("cat/None/dog/unknown", "cat/_/dog/_"),
        ("1/None/2", "1/_/2"),
        ("0/None/2/", "0/_/2/_"),
    ];
    let kept =
        ["EU/NA/APAC", "DE/NA/FR/_", "Mild/None/Severe", "Cat/None/Dog/_", "dsl/none", "+/-", "1/None/2/_"];
    assert_read(&ReadOptions::default(), &blank);
    for expected in kept {
        assert_read(&ReadOptions::default(), &[(&expected.replace('_', ""), expected)]);
    }
    let as_typed = options(|options| options.types = vec![("y".into(), FieldKind::Categorical)]);
    assert_read(&as_typed, &[("cat/None/dog", "cat/None/dog"), ("7/NA/9", "7/_/9"), ("a/A/b/B", "a/A/b/B")]);
    let counts = read(&["None", "2", "", "1"], &ReadOptions::default()).unwrap();
    assert_eq!(counts.numbers(), [Some(0.0), Some(1.0), Some(2.0)]);
}

#[test]
fn spellings_of_one_class_are_joined_and_genotypes_are_not() {
    let cases = [
        (">40K./<=40K/>40K/<=40K.", ">40K/<=40K/>40K/<=40K"),
        ("Male/male/MALE/F/f", "Male/Male/Male/F/F"),
        ("yes/Y/TRUE/no/n/0", "yes/yes/yes/no/no/no"),
        ("New York/new  york/Oslo", "New York/New York/Oslo"),
        ("T/F/N", "T/F/N"),
        ("AA/Aa/aa", "AA/Aa/aa"),
        ("RrYy/rryy/RRYY/wild", "RrYy/rryy/RRYY/wild"),
        ("AA/aa/AAA/aaa", "AA/AA/AAA/AAA"),
    ];
    assert_read(&ReadOptions::default(), &cases);
}

#[test]
fn a_comma_parts_tags_and_not_the_names_of_classes() {
    let jobs = "Teacher, primary/Teacher, secondary/Teacher/Nurse, primary/Nurse";
    assert_read(
        &ReadOptions::default(),
        &[(jobs, jobs), ("art, food/food/art/food, sport", "art|food/food/art/food|sport")],
    );
}

#[test]
fn amounts_get_the_decimal_mark_that_their_table_shows() {
    let tables = [
        "id;hours;y\n1;3,5;1.250\n2;4;2.000\n3;5;12\n",
        "id,y\n1,\"1,250\"\n2,\"2,000\"\n3,12\n",
        "id\ty\n1\t1.250\n2\t2.000\n3\t12\n4\t980\n",
        "id;y\n1;1.250,00 €\n2;2.000\n3;12\n",
    ];
    let numbers = |table: &&str| {
        let chosen = options(|options| options.label = Some("y".into()));
        let labels = read_with("from,to\n1,2\n2,3\n", &[("n.csv", table)], chosen)?.labels.unwrap();
        Ok(format!("{:?}", [0, 1, 2].map(|node| labels.numbers()[labels.of(node)[0] as usize].unwrap())))
    };
    assert_all(tables, "[1250.0, 2000.0, 12.0]", numbers);
    assert_all(["id,y\n1,1.250\n2,2.125\n3,12\n"], "[1.25, 2.125, 12.0]", numbers);
    assert_refused(numbers(&"id;y\n1;1,250\n2;2,125\n3;12\n"), &["\"1,250\" could be", "--decimal comma"]);
}

#[test]
fn a_node_or_two_with_a_second_class_is_refused() {
    let read = |more: &str, types| {
        let rows = String::from_iter((0..30).map(|node| format!("n{node},{}\n", ["a", "b", "c"][node % 3])));
        let chosen = options(|options| (options.label, options.types) = (Some("y".into()), types));
        let loaded = read_with("from,to\nn0,n1\n", &[("n.csv", &format!("id,y\n{rows}{more}"))], chosen);
        loaded.map(|loaded| loaded.labels.unwrap().several.is_some())
    };
    assert_refused(read("n7,a\n", Vec::new()), &["n.csv", "\"n7\" comes twice", "--type"]);
    assert!(read("n7,a\n", vec![("y".into(), FieldKind::Text)]).unwrap());
    assert!(!read("n7,\nn8,C\nn9,NA\n", Vec::new()).unwrap());
}

#[test]
fn a_few_later_labels_are_read_as_the_learned_ones() {
    let once = |cells: &[&str], options| spelled(&read(cells, &options).unwrap());
    assert_eq!(once(&["art|food", ""], saved(&["art", "food"], true)), "art|food/_");
    assert_eq!(once(&["Food, new"], saved(&["art", "food"], true)), "food|new");
    assert_eq!(once(&["aa", "Aa"], saved(&["AA", "Aa", "aa"], false)), "aa/Aa");
    assert_eq!(once(&["NA", "eu.", "None"], saved(&["EU", "NA"], false)), "NA/EU/_");
    assert_eq!(once(&["1", "False"], saved(&["no", "yes"], false)), "yes/no");
    assert_eq!(once(&["a, b", "a", "b"], saved(&["a", "a, b", "b"], false)), "a, b/a/b");
}
