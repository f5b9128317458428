//! One selection, staying in view, and finding the way back, on a sampled map of directed and signed links.

use ndarray::Array2;
use nettention_report::graph::{Edge, GraphBuilder, Ids};
use nettention_report::{List, Map, Report};
use serde_json::json;

use crate::browser::{near, pixel};
use crate::tab::Tab;

const NODES: u32 = 26_000;
const MAPPED: usize = 600;
const TEAMS: u32 = 25;

/// Teams of nodes that all trust or distrust the next few of their team. The first 600 nodes are on the map.
fn page() -> String {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(NODES as usize));
    builder.set_directed(true);
    let edge = |node: u32, step: u32, weight| Edge::new(node, (node + step * TEAMS) % NODES).weighing(weight);
    let edges = Vec::from_iter(
        (0..NODES).flat_map(|node| [edge(node, 1, 2.0), edge(node, 2, 5.0), edge(node, 3, -1.0)]),
    );
    edges.iter().for_each(|&edge| builder.add(edge).unwrap());
    let graph = builder.build().0;
    let noise =
        |node: usize, at: usize| ((node * 7919 + at * 104_729) % 1013 * (node % 89) % 101) as f32 / 2000.0;
    let vectors = Array2::from_shape_fn((NODES as usize, 25), |(node, at)| {
        f32::from(node % 25 == at) + noise(node, at)
    });
    let first = Vec::from_iter(0..MAPPED as u32);
    let mut map = Map::sampled(&graph, vectors.view(), &first, MAPPED, 100, |_, _| ()).unwrap();
    map.add_categories("side", |node| ["left", "right", ""][node as usize % TEAMS as usize % 3]);
    map.add_names("name", |node| if node < 12 { "Smith".into() } else { format!("Person {node}") });
    map.add_tags("likes", |node| ["tea", "tea|chess", "chess|go"][node as usize % 3]);
    map.add_groups(&nettention_clusters::find(&graph, vectors.view(), &Default::default()).unwrap());
    map.add_link_numbers("trust", &edges, |row| Some(edges[row].weight.into()));
    map.add_suggestion(100, 300, "they know the same people");
    let mut report = Report::new("Trust", "", map);
    report.set_doubts("side", (20..40).map(|node| (node, "left".into(), "right".into())), "");
    let mut list = List::new("Guesses", [50, 25_000]);
    list.add_names("id", |row| row.to_string());
    list.set_nodes(|row| row as u32);
    report.set_list(list);
    report.to_html()
}

#[test]
#[ignore = "needs chromium and firefox on the PATH"]
fn the_selection_and_the_place_are_kept() {
    let page = page();
    for mut tab in Tab::each(&page) {
        assert!(tab.text("#caption").contains("a sample of 600 of the 26,000 nodes"));
        for case in [
            the_search_and_the_legend_make_one_selection,
            a_group_or_an_open_node_stays_in_view,
            back_and_escape_return_to_the_row,
            namesakes_are_told_apart,
            blanks_and_faded_dots_are_plain_to_see,
            near_groups_differ_in_colour,
            a_tag_selects_all_that_have_it,
            links_and_suggestions_tell_their_sign_value_and_reason,
            an_unknown_node_in_the_address_gets_a_message,
        ] {
            case(&mut tab);
            tab.go_to("#");
        }
        tab.assert_nothing_loaded_or_failed();
    }
}

fn the_search_and_the_legend_make_one_selection(tab: &mut Tab) {
    tab.search("smith");
    assert_eq!(tab.texts("#legend .soft"), ["4 of 216", "4 of 192", "4 of 192"]);
    tab.click_on("#legend button");
    assert_eq!(tab.text("#count"), "4 matches in the sample where side is left");
    assert_eq!(tab.texts("#results .row").len(), 4);
    assert_eq!(tab.value("[...shown.lit.keys()].filter(point => shown.lit[point])"), json!([0, 3, 6, 9]));
    assert_eq!(tab.texts("#side [data-saves]").len(), 1);
    let saved = tab.download("#side [data-saves]");
    assert!(saved.lines().count() == 5 && saved.matches("\"left\",\"Smith\"").count() == 4, "{saved}");
    tab.click_on("#clear");
    assert_eq!(tab.text("#count"), "600 nodes in the sample");
}

fn a_group_or_an_open_node_stays_in_view(tab: &mut Tab) {
    tab.value("camera.look(40, [map.x[membersOf[0][0]], map.y[membersOf[0][0]]])");
    tab.click_on("#groups article:nth-child(2) .actions button");
    assert_eq!(tab.value("membersOf[1].every(point => camera.isInView(point, camera.view()))"), true);
    tab.go_to("#");
    let outermost = tab.value("map.x.indexOf(0)");
    tab.value(&format!("choose({outermost})"));
    (0..4).for_each(|_| tab.press("+"));
    (0..2).for_each(|_| tab.click_on("#zoom-in"));
    assert_eq!(
        tab.value(&format!("[camera.zoom > 12, camera.isInView({outermost}, camera.view())]")),
        json!([true, true])
    );
}

fn back_and_escape_return_to_the_row(tab: &mut Tab) {
    let leaves: [fn(&mut Tab); 2] = [|tab| tab.press("Escape"), Tab::back];
    for (row, node) in [("#answers li:nth-child(5) .row", "24"), ("#ranking [data-point]", "50")] {
        for leave in leaves {
            tab.click_on(row);
            assert_eq!(tab.text("#details .name"), format!("Person {node}"));
            leave(tab);
            let place = "(row => [row.dataset.point, row.getBoundingClientRect().top > 0 \
                && row.getBoundingClientRect().top < innerHeight])(document.activeElement)";
            assert_eq!(tab.value(place), json!([node, true]));
        }
    }
    assert_eq!(tab.texts("#ranking [data-point]"), ["50"], "a node off the map opens nothing");
}

fn namesakes_are_told_apart(tab: &mut Tab) {
    tab.go_to("#node=27");
    let linked = tab.texts("#details [aria-label=\"Linked nodes\"] .text");
    assert!(linked.iter().any(|row| row.starts_with("Smithid 2←")), "{linked:?}");
    assert_eq!(linked.iter().filter(|row| row.contains("id ")).count(), 1);
}

fn blanks_and_faded_dots_are_plain_to_see(tab: &mut Tab) {
    for (scheme, card, faded) in
        [("dark", [24.0, 28.0, 37.0], [38.0, 44.0, 57.0]), ("light", [255.0; 3], [235.0, 237.0, 241.0])]
    {
        tab.browser.prefer(scheme);
        tab.go_to("#only=2");
        assert!(!near(pixel(tab, 2), card, 150.0), "a blank stands out");
        assert!(
            (0..24).all(|member| near(pixel(tab, 25 * member), faded, 2.0)),
            "a heap of faded dots is faint"
        );
    }
}

fn near_groups_differ_in_colour(tab: &mut Tab) {
    assert_eq!(tab.value("map.groups.length"), TEAMS);
    let nearest_differs = "hearts.every((a, own) => {
        const distances = hearts.map(b => (a === b ? Infinity : Math.hypot(map.x[a] - map.x[b], map.y[a] - map.y[b])));
        return groupsColumn.colours[own] !== groupsColumn.colours[distances.indexOf(Math.min(...distances))];
    })";
    assert_eq!(tab.value(nearest_differs), true);
    // In a row of groups, the palette's own order would give the last its neighbour's colour.
    let row = "coloursApart({ values: Array(18).fill(''), codes: [...Array(18).keys()] },
        { x: [...Array(18).keys()].map(at => (at % 17) * 3000), y: Array(18).fill(0) })";
    assert_eq!(tab.value(&format!("(colours => colours[17] === colours[16])({row})")), true);
}

fn a_tag_selects_all_that_have_it(tab: &mut Tab) {
    tab.go_to("#colour=likes");
    assert_eq!(tab.texts("#legend .row"), ["chess400", "tea400", "go200"]);
    tab.click_on("#legend button");
    assert_eq!(tab.text("#count"), "400 nodes in the sample where likes has chess");
}

fn links_and_suggestions_tell_their_sign_value_and_reason(tab: &mut Tab) {
    tab.go_to("#node=100");
    let mut linked = tab.texts("#details [aria-label=\"Linked nodes\"] .text");
    assert!(linked[..2].iter().all(|row| row.ends_with("trust 5")), "the highest come first: {linked:?}");
    linked.sort();
    assert_eq!(linked[2..4], ["Person 175→ to negative · trust -1", "Person 25← from negative · trust -1"]);
    let suggested = tab.texts("#details [aria-label^=\"Suggested links\"] .text");
    assert_eq!(suggested, ["Person 300they know the same people · mean trust 2 from 4"]);
}

fn an_unknown_node_in_the_address_gets_a_message(tab: &mut Tab) {
    tab.go_to("#node=%3Cb%3E25000");
    assert!(tab.text("#notice:not([hidden])").contains("“<b>25000”, which is not in the sample"));
    tab.go_to("#node=5");
    assert_eq!(tab.value("byId('notice').hidden"), true);
}
