//! The map, and users' text on the page.

use serde_json::json;

use crate::tab::{Mouse, Tab};
use crate::{HOSTILE, communities, hostile_page};

#[test]
#[ignore = "needs chromium and firefox on the PATH"]
fn the_map_works() {
    let page = hostile_page();
    for mut tab in Tab::each(&page) {
        a_column_colours_the_points(&mut tab);
        the_wheel_zooms_about_the_pointer_and_a_drag_pans(&mut tab);
        hover_shows_the_node(&mut tab);
        a_click_on_a_linked_dot_opens_it_even_during_a_search(&mut tab);
        the_groups_are_named_and_lead_to_the_map(&mut tab);
        hostile_text_stayed_text(&mut tab);
        every_control_has_a_name_and_nothing_overflows(&mut tab);
        tab.assert_nothing_loaded_or_failed();
    }
}

/// The red, green and blue that are drawn at a node.
pub fn pixel(tab: &mut Tab, node: usize) -> [f64; 3] {
    let expression = format!(
        "[...byId('points').getContext('2d').getImageData(...camera.position({node}), 1, 1).data].slice(0, 3)"
    );
    serde_json::from_value(tab.value(&expression)).unwrap()
}

pub fn near<const N: usize>(a: [f64; N], b: [f64; N], tolerance: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}

fn hover_shows_the_node(tab: &mut Tab) {
    for (node, id) in HOSTILE.into_iter().enumerate() {
        tab.press("Escape");
        let place = tab.place(node);
        tab.browser.mouse(Mouse::Move, place);
        assert_eq!(tab.text("#tooltip:not([hidden]) .name"), id);
        tab.click(place);
        assert_eq!(tab.text("#details .name"), id);
    }
    tab.browser.mouse(Mouse::Move, [1.0, 1.0]);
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
    let (fixed, other) = (tab.place(20), tab.place(21));
    tab.browser.mouse(Mouse::Wheel(-347), fixed);
    assert!(near(tab.place(20), fixed, 2.0));
    let doubled = [0, 1].map(|axis| 2.0 * other[axis] - fixed[axis]);
    assert!(near(tab.place(21), doubled, 3.0));
    assert!(!near(pixel(tab, 20), [255.0; 3], 45.0), "the points are drawn anew");

    let dropped = [fixed[0] + 30.0, fixed[1] - 20.0];
    tab.browser.mouse(Mouse::Down, fixed);
    tab.browser.mouse(Mouse::Drag, dropped);
    tab.browser.mouse(Mouse::Up, dropped);
    assert!(near(tab.place(20), dropped, 2.0));
    tab.click_on("#zoom-fit");
    assert_eq!(tab.place(21), other);
}

fn a_click_on_a_linked_dot_opens_it_even_during_a_search(tab: &mut Tab) {
    for &linked in &communities().0.neighbours(42)[..5] {
        tab.search("node42");
        tab.press("Enter");
        let place = tab.place(linked as usize);
        tab.click(place);
        assert_eq!(tab.value("state.selected"), linked);
    }
}

fn the_groups_are_named_and_lead_to_the_map(tab: &mut Tab) {
    let names = tab.texts("#groups h3");
    assert_eq!(names.len(), 3);
    tab.click_on("#groups article:nth-child(2) .actions button");
    assert_eq!(tab.text("#legend [aria-pressed=true] bdi"), names[1]);
    let written = tab.value("byId('points').ariaLabel");
    assert!(written.as_str().unwrap().ends_with(&format!("together; {}", names[1])), "{written}");
}

fn hostile_text_stayed_text(tab: &mut Tab) {
    assert_eq!(tab.text("h1"), HOSTILE[0]);
    let cards = tab.texts("#summary, #answers .card, #cards .card");
    assert_eq!(cards.len(), 7);
    for text in cards {
        assert!(HOSTILE.iter().all(|hostile| text.contains(hostile)), "{text}");
    }
    assert_eq!(
        tab.value("[window.hit ?? 0, document.images.length, document.scripts.length]"),
        json!([0, 0, 2])
    );
}

fn every_control_has_a_name_and_nothing_overflows(tab: &mut Tab) {
    tab.click_on("#groups .row");
    let names = tab.browser.control_names();
    assert!(names.len() > 30 && names.iter().all(|name| name != ""), "{names:?}");
    assert_eq!(tab.value("document.documentElement.scrollWidth <= innerWidth"), true);
    let cut = "[...document.querySelectorAll('.cards *')].filter(node => getComputedStyle(node).overflowY != 'visible' \
        && node.scrollHeight > node.clientHeight).length";
    assert_eq!(tab.value(cut), 0);
}
