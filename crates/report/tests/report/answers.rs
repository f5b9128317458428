//! A page without a map: the ranked list, the charts and the diagram.

use nettention_database::{Column, Database, Schema, Table, TableSchema};
use nettention_features::Leak;
use nettention_report::{Axis, Chart, List, MOST_ROWS, Report};
use serde_json::json;

use crate::{HOSTILE, data};

/// 1,000 customers, of whom the last is the likeliest to leave.
fn page() -> String {
    let mut report = Report::without_map("Who will leave", "");
    let chance = |row: usize| row as f64 / 1000.0;
    let mut list = List::ranked("Forecasts", 0..1000, chance);
    list.add_names("id", |row| if row == 999 { "=1+1".into() } else { format!("c{row}") });
    list.add_categories("town", |row| ["north", "south"][row % 2]);
    list.add_scale("age", |row| (row % 97).to_string(), |row| Some((row % 97) as f64));
    list.add_chances("forecast", |row| Some(chance(row)));
    list.add_reasons("why", |row| [if row % 10 == 0 { "a complaint" } else { "no order" }, HOSTILE[row % 2]]);
    report.set_list(list);
    let mut chart =
        Chart::new(HOSTILE[0], Axis::labelled("cut-off", ["May", HOSTILE[1]]), Axis::numbers("AUC"));
    chart.add_line(HOSTILE[1], [(0.0, 0.8), (1.0, 0.7), (2.0, f64::NAN)]);
    chart.add_reference("chance", [(0.0, 0.5), (1.0, 0.5)]);
    report.add_chart(chart);
    let table = |columns: &[&str]| {
        Table::new(columns.iter().map(|&name| Column::text(name, ["secret"])).collect()).unwrap()
    };
    let mut people = TableSchema::new("people").keyed(["id"]).referring(["friend"], "people");
    people.ignored.push("password".into());
    let schema = Schema::new(vec![people, TableSchema::new("orders").referring(["buyer"], "people")]);
    let tables = vec![
        ("people".into(), table(&["id", "friend", "total", "password"])),
        ("orders".into(), table(&["buyer"])),
    ];
    let leak = Leak::left_out("people", "total", "it counts later orders".into());
    report.set_database(&Database::new(tables, schema).unwrap(), &[leak]);
    report.to_html()
}

#[test]
fn the_diagram_holds_no_cell_and_no_ignored_column() {
    let page = page();
    assert!(page.contains("\"buyer\"") && !page.contains("secret") && !page.contains("password"));
}

#[test]
fn a_long_list_and_huge_texts_are_cut() {
    let (huge, mut report) = ("x".repeat(5_000_000), Report::without_map("", ""));
    let mut list = List::new(&huge, 0..MOST_ROWS + 1);
    list.add_reasons(&huge, |row| (row == 0).then_some(&huge));
    report.set_list(list);
    report.add_finding(&huge, &huge);
    report.add_check(&huge);
    report.add_table(&huge, vec![vec![huge.clone()]], vec![huge.clone()]);
    let page = report.to_html();
    let list = &data(&page)["list"];
    assert_eq!(json!([list["rows"], list["total"]]), json!([MOST_ROWS, MOST_ROWS + 1]));
    assert!(page.len() < 200_000, "{}", page.len());
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium and firefox on the PATH"]
fn the_list_is_searched_filtered_sorted_and_saved() {
    for mut tab in crate::tab::Tab::each(&page()) {
        let first = "#ranking tbody tr:first-child td";
        assert_eq!(
            tab.texts(first),
            ["1", "=1+1", "south", "29", "over 99%", &format!("no order{}", HOSTILE[1])]
        );
        tab.choose("#ranking [aria-label=forecast]", "50% to 90%");
        assert_eq!(
            (tab.text("#ranking [role=status]"), &*tab.texts(first)[1]),
            ("400 of 1,000 rows".into(), "c899")
        );
        tab.choose("#ranking [aria-label=forecast]", "Any forecast");
        tab.choose("#ranking [aria-label=Ranks]", "Top 10%");
        tab.choose("#ranking [aria-label=town]", "north");
        assert_eq!(tab.text("#ranking [role=status]"), "50 of 1,000 rows");
        tab.type_into("#ranking input", "Complaint");
        assert_eq!(tab.text("#ranking [role=status]"), "10 of 1,000 rows");
        tab.click_on("#ranking th:nth-child(4) button");
        assert_eq!(tab.texts(first)[..4], ["40", "c960", "north", "87"]);
        let saved = tab.download("#ranking [data-saves]");
        let lines = Vec::from_iter(saved.lines());
        assert_eq!(
            (lines.len(), lines[0]),
            (11, "\u{feff}\"rank\",\"id\",\"town\",\"age\",\"forecast\",\"why\"")
        );
        assert_eq!(lines[1], format!(r#""40","c960","north","87","0.9600","a complaint; {}""#, HOSTILE[0]));
        tab.browser.reload();
        assert!(tab.download("#ranking [data-saves]").contains(r#""1","'=1+1""#));

        assert_eq!(tab.texts("#charts .key bdi"), [HOSTILE[1], "chance"]);
        let heights =
            tab.value("[...document.querySelectorAll('#charts rect')].map(bar => bar.height.baseVal.value)");
        assert!(
            (heights[0].as_f64().unwrap() / heights[1].as_f64().unwrap() - 1.5).abs() < 0.01,
            "{heights}"
        );
        let diagram = tab.value("document.querySelector('.diagram').ariaLabel");
        assert_eq!(diagram, "2 tables; people.friend refers to people; orders.buyer refers to people");
        assert_eq!(tab.texts(".diagram .leak title"), ["total"]);
        let sound =
            "[window.hit ?? 0, document.images.length, document.documentElement.scrollWidth <= innerWidth]";
        assert_eq!(tab.value(sound), json!([0, 0, true]));
        tab.assert_nothing_loaded_or_failed();
    }
}
