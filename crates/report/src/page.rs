//! The page's markup, style and script around one block of JSON.

macro_rules! files {
    ($($name:literal),*) => { [$(include_str!(concat!("page/", $name))),*] };
}

/// What every page runs. Each module comes after those that it imports.
const MODULES: &[&str] = &files![
    "words.js",
    "dom.js",
    "report.js",
    "colours.js",
    "search.js",
    "csv.js",
    "charts.js",
    "lines.js",
    "diagram.js",
    "ranking.js",
    "summary.js",
    "cards.js",
    "main.js"
];

/// What a page with a map runs after those.
const MAP_MODULES: &[&str] = &files![
    "data.js",
    "state.js",
    "camera.js",
    "address.js",
    "dots.js",
    "names.js",
    "plot.js",
    "gestures.js",
    "lists.js",
    "origin.js",
    "tooltip.js",
    "results.js",
    "legend.js",
    "panel.js",
    "groups.js",
    "doubts.js",
    "explorer.js"
];

pub fn around(json: &str, has_map: bool) -> String {
    let (explorer, of_map) =
        if has_map { (include_str!("page/explorer.html"), MAP_MODULES) } else { ("", &[][..]) };
    format!(
        include_str!("page/page.html"),
        style = files!["base.css", "explorer.css", "cards.css"].concat(),
        explorer = explorer,
        // Only `<` can end a script element, and JSON holds it only inside strings.
        data = json.replace('<', "\\u003c"),
        script = script(&[MODULES, of_map].concat()),
    )
}

/// The files are modules so that a linter can check each alone. One file can load none, so here they share a scope.
fn script(modules: &[&str]) -> String {
    let mut script = String::new();
    let mut is_import = false;
    for line in modules.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
        is_import &= !line.ends_with(';');
    }
    script
}
