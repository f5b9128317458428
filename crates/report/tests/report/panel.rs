//! Finding a node, its panel, and taking things away.

use ndarray::Array2;
use nettention_report::graph::{Edge, GraphBuilder, Ids};
use nettention_report::{Map, Report};
use serde_json::json;

use crate::tab::Tab;

const LONG: &str =
    "The Royal Society for the Promotion of Names that Go On and On, Well Past What Fits on One Line";
const NAMES: [&str; 10] = [
    "America’s Next Top Model",
    "Børge Brende",
    "Barack Obama",
    "Coca-Cola",
    "U.S. Army",
    "John Carter",
    "Alien Nation",
    "Aliens",
    "=1+1,\"x\"",
    LONG,
];

/// [`NAMES`] and 30 newspapers. Edges have a direction and a type, and `Aliens` has the most.
fn page() -> String {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(40));
    builder.set_directed(true);
    let [likes, cites] = ["likes", "cites"].map(|name| builder.edge_type(name).unwrap());
    let edges = [(2, 1, likes), (3, 2, cites), (2, 8, likes), (8, 2, likes), (5, 4, likes), (5, 3, likes)];
    for (source, target, edge_type) in edges.into_iter().chain((10..20).map(|paper| (paper, 7, cites))) {
        builder.add(Edge::new(source, target).of_type(edge_type)).unwrap();
    }
    let vectors = Array2::from_shape_fn((40, 8), |(node, at)| f32::from(node % 8 == at) + 0.01 * node as f32);
    let mut map = Map::new(&builder.build().0, vectors.view(), 100, |_, _| ()).unwrap();
    map.add_names("name", |node| {
        NAMES.get(node as usize).map_or(format!("News {node}"), |name| name.to_string())
    });
    map.add_text("plot", |node| if node == 5 { "alien" } else { "" });
    map.add_scale("year", |node| format!("{}.0", 1960 + node), |node| Some((1960 + node).into()));
    map.add_suggestion(2, 4, "");
    let mut report = Report::new("Pages", "", map);
    (0..12).for_each(|at| report.add_finding(format!("Heading {at}"), "A summary that pushes the map down."));
    report.to_html()
}

#[test]
#[ignore = "needs chromium and firefox on the PATH"]
fn nodes_are_found_read_and_taken_away() {
    let page = page();
    for mut tab in Tab::each(&page) {
        few_nodes_are_named_and_numbers_read_well(&mut tab);
        search_forgives_spelling_and_puts_names_first(&mut tab);
        the_panel_comes_into_view_under_the_whole_name(&mut tab);
        the_keyboard_alone_leads_from_node_to_node(&mut tab);
        back_and_reload_restore_the_view(&mut tab);
        a_saved_list_keeps_text_as_text(&mut tab);
        tab.assert_nothing_loaded_or_failed();
    }
}

fn few_nodes_are_named_and_numbers_read_well(tab: &mut Tab) {
    assert!(tab.value("byId('points').ariaLabel").as_str().unwrap().contains("; Aliens"));
    assert_eq!(tab.text("#legend bdi"), "1960 to 1965");
}

fn search_forgives_spelling_and_puts_names_first(tab: &mut Tab) {
    let mut found = |query: &str| {
        tab.search(query);
        tab.texts("#results .text > bdi")
    };
    for (query, node) in [("America's Next Top Model", 0), ("borge brende", 1), ("Obama, Barack", 2)] {
        assert_eq!(found(query), [NAMES[node]]);
    }
    for (query, node) in [("Coca Cola", 3), ("cocacola", 3), ("US army", 4), ("carter 1965", 5), ("=", 8)] {
        assert_eq!(found(query), [NAMES[node]]);
    }
    assert_eq!(found("Alien"), ["Aliens", "Alien Nation", "John Carter"]);
    assert!(found("(.*").is_empty());
    assert_eq!((found("news").len(), tab.text("#count").as_str()), (10, "30 matches"));
    tab.click_on("#results .more");
    assert_eq!(tab.texts("#results .row").len(), 30);
}

fn the_panel_comes_into_view_under_the_whole_name(tab: &mut Tab) {
    tab.search("royal");
    let place = tab.place(9);
    tab.click(place);
    assert_eq!(tab.text("#details .name"), LONG);
    let is_seen = "['.name', 'table'].map(part => byId('details').querySelector(part)).every(part => {
        const { left, bottom } = part.getBoundingClientRect();
        return part.contains(document.elementFromPoint(left + 2, bottom - 2)) && part.scrollWidth <= part.offsetWidth;
    })";
    assert_eq!(tab.value(is_seen), true);
}

fn the_keyboard_alone_leads_from_node_to_node(tab: &mut Tab) {
    let focus_after = |tab: &mut Tab, keys: &[&str]| {
        keys.iter().for_each(|key| tab.press(key));
        tab.text(":focus-visible bdi")
    };
    tab.search("alien");
    assert_eq!(focus_after(tab, &["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]), "Alien Nation");
    tab.search("obama");
    assert_eq!(focus_after(tab, &["ArrowDown", "Enter"]), "Barack Obama");
    let linked = tab.texts("#details [aria-label=\"Linked nodes\"] .text");
    assert_eq!(
        linked,
        ["Coca-Cola← from · cites", "Børge Brende→ to · likes", "=1+1,\"x\"↔ both ways · likes"]
    );
    assert_eq!(tab.texts("#details [aria-label=\"Suggested links\"] .text"), ["U.S. Army"]);
    assert_eq!(focus_after(tab, &["ArrowDown", "Enter"]), "Coca-Cola");
    assert_eq!(tab.text("#details .name"), "Coca-Cola");
}

fn back_and_reload_restore_the_view(tab: &mut Tab) {
    tab.back();
    assert_eq!(tab.text("#details .name"), "Barack Obama");
    tab.click_on("#zoom-in");
    tab.value("(byId('colour').selectedIndex = 1, byId('colour').dispatchEvent(new Event('change')))");
    tab.click_on("#legend button");
    tab.browser.reload();
    let view = "[byId('node-name').textContent, byId('search').value, byId('colour').value, state.only, camera.zoom]";
    assert_eq!(tab.value(view), json!(["Barack Obama", "obama", "linked nodes", 0, 1.6]));
}

fn a_saved_list_keeps_text_as_text(tab: &mut Tab) {
    let saved = tab.download("#details [aria-label^=\"Save CSV: Linked\"]");
    let lines: Vec<&str> = saved.lines().collect();
    assert_eq!(
        lines[0],
        "\u{feff}\"id\",\"direction\",\"link type\",\"sign\",\"name\",\"plot\",\"year\",\"linked nodes\""
    );
    assert_eq!(lines[3..], [r#""8","both ways","likes","","'=1+1,""x""","","1968","1""#]);
}
