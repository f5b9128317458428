use serde_json::json;

use crate::chromium::Tab;
use crate::{HOSTILE, communities, hostile_page};

#[test]
#[ignore = "needs chromium on the PATH"]
fn the_page_works_in_a_browser() {
    let mut tab = Tab::open(&hostile_page());
    hover_shows_the_node(&mut tab);
    a_column_colours_the_points(&mut tab);
    the_wheel_zooms_about_the_pointer_and_a_drag_pans(&mut tab);
    search_finds_ids_and_values(&mut tab);
    hostile_text_stayed_text(&mut tab);
    nothing_was_loaded_and_nothing_failed(&tab);
}

/// Where a node is in the window.
fn place(tab: &mut Tab, node: usize) -> [f64; 2] {
    let expression =
        format!("plot.position({node}).map((at, axis) => at + plot.box.getBoundingClientRect()['xy'[axis]])");
    serde_json::from_value(tab.value(&expression)).unwrap()
}

/// The red, green and blue that are drawn at a node.
fn pixel(tab: &mut Tab, node: usize) -> [f64; 3] {
    let expression = format!(
        "[...plot.points.getContext('2d').getImageData(...plot.position({node}), 1, 1).data].slice(0, 3)"
    );
    serde_json::from_value(tab.value(&expression)).unwrap()
}

fn near<const N: usize>(a: [f64; N], b: [f64; N], tolerance: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}

fn type_query(tab: &mut Tab, query: &str) {
    tab.click_on("#search");
    tab.value("byId('search').select()");
    tab.call("Input.insertText", json!({ "text": query }));
}

fn hover_shows_the_node(tab: &mut Tab) {
    for (node, id) in HOSTILE.into_iter().enumerate() {
        let place = place(tab, node);
        tab.mouse("Moved", place, "none");
        assert_eq!(tab.text("#tooltip:not([hidden]) .name"), id);
        tab.click(place);
        assert_eq!(tab.text("#details .name"), id);
    }
    tab.mouse("Moved", [1.0, 1.0], "none");
    assert_eq!(tab.value("byId('tooltip').hidden"), true);
}

fn a_column_colours_the_points(tab: &mut Tab) {
    let teams = communities().2;
    let red = teams.iter().filter(|&&team| team == 0).count();
    assert!(tab.text("#legend").contains(&format!("red{red}")));
    let colours = |tab: &mut Tab| (0..15).map(|node| pixel(tab, node)).collect::<Vec<_>>();
    let follow_teams = |colours: &[[f64; 3]]| {
        let agrees = |(a, b): (usize, usize)| near(colours[a], colours[b], 45.0) == (teams[a] == teams[b]);
        (0..15).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&pair| !agrees(pair)).count() <= 14
    };
    let by_team = colours(tab);
    assert!(follow_teams(&by_team), "{by_team:?}");

    let choose = |tab: &mut Tab, option: usize| {
        tab.value(&format!(
            "(byId('colour').selectedIndex = {option}, byId('colour').dispatchEvent(new Event('change')))"
        ));
    };
    choose(tab, 2);
    assert!(tab.text("#legend").starts_with("0 to 8") && !follow_teams(&colours(tab)));
    choose(tab, 1);
    assert!(HOSTILE.iter().all(|text| tab.text("#legend").contains(text)));
    choose(tab, 0);

    tab.click_on("#legend button");
    let alone = tab.text("#legend button bdi");
    let other = teams.iter().position(|&team| ["red", "green", "blue"][team] != alone).unwrap();
    assert!(near(pixel(tab, other), [255.0; 3], 45.0), "the other teams fade");
    tab.click_on("#legend button");
    assert_eq!(colours(tab), by_team);
}

fn the_wheel_zooms_about_the_pointer_and_a_drag_pans(tab: &mut Tab) {
    let (fixed, other) = (place(tab, 20), place(tab, 21));
    let wheel = json!({ "type": "mouseWheel", "x": fixed[0], "y": fixed[1], "deltaX": 0, "deltaY": -347 });
    tab.call("Input.dispatchMouseEvent", wheel);
    assert!(near(place(tab, 20), fixed, 2.0));
    let doubled = [0, 1].map(|axis| 2.0 * other[axis] - fixed[axis]);
    assert!(near(place(tab, 21), doubled, 3.0));
    assert!(!near(pixel(tab, 20), [255.0; 3], 45.0), "the points are drawn anew");

    let dropped = [fixed[0] + 30.0, fixed[1] - 20.0];
    tab.mouse("Pressed", fixed, "left");
    tab.mouse("Moved", dropped, "left");
    tab.mouse("Released", dropped, "left");
    assert!(near(place(tab, 20), dropped, 2.0));
    tab.click_on("#zoom-fit");
    assert_eq!(place(tab, 21), other);
}

fn search_finds_ids_and_values(tab: &mut Tab) {
    type_query(tab, "zoe ANG");
    assert_eq!(tab.text("#results p"), "1 match");
    tab.click_on("#results button");
    assert_eq!(tab.text("#details .name"), "node42");
    type_query(tab, "node12");
    assert_eq!(tab.text("#results p"), "11 matches");
    tab.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": "Enter" }));
    assert_eq!(tab.text("#details .name"), "node12");
    type_query(tab, "(.*");
    assert_eq!(tab.text("#results"), "No matches");
    type_query(tab, HOSTILE[0]);
    assert!(tab.text("#results button").starts_with(HOSTILE[0]));
}

fn hostile_text_stayed_text(tab: &mut Tab) {
    assert_eq!(tab.text("h1"), HOSTILE[0]);
    for card in 1..=4 {
        let text = tab.text(&format!("#cards .card:nth-child({card})"));
        assert!(HOSTILE.iter().all(|hostile| text.contains(hostile)), "{text}");
    }
    assert_eq!(
        tab.value("[window.hit ?? 0, document.images.length, document.scripts.length]"),
        json!([0, 0, 2])
    );
}

fn nothing_was_loaded_and_nothing_failed(tab: &Tab) {
    let events = |method: &'static str| tab.events.iter().filter(move |event| event["method"] == method);
    let urls =
        events("Network.requestWillBeSent").map(|event| event["params"]["request"]["url"].as_str().unwrap());
    let urls: Vec<&str> = urls.filter(|url| !url.starts_with("data:")).collect();
    assert!(urls.len() == 1 && urls[0].ends_with("/report.html"), "{urls:?}");
    let logged = events("Log.entryAdded").filter(|event| event["params"]["entry"]["level"] == "error");
    let failures: Vec<_> = events("Runtime.exceptionThrown").chain(logged).collect();
    assert!(failures.is_empty(), "{failures:?}");
}
