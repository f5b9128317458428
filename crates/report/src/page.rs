//! The page's markup, style and script around one block of JSON.

macro_rules! files {
    ($($name:literal),*) => { [$(include_str!(concat!("page/", $name))),*] };
}

/// Each comes after those that it imports.
const MODULES: &[&str] = &files![
    "words.js",
    "dom.js",
    "data.js",
    "colours.js",
    "search.js",
    "state.js",
    "camera.js",
    "address.js",
    "dots.js",
    "names.js",
    "plot.js",
    "gestures.js",
    "tooltip.js",
    "csv.js",
    "lists.js",
    "results.js",
    "legend.js",
    "panel.js",
    "summary.js",
    "groups.js",
    "charts.js",
    "cards.js",
    "main.js"
];

pub fn around(json: &str) -> String {
    format!(
        include_str!("page/page.html"),
        style = files!["base.css", "explorer.css", "cards.css"].concat(),
        // Only `<` can end a script element, and JSON holds it only inside strings.
        data = json.replace('<', "\\u003c"),
        script = script(),
    )
}

/// The files are modules so that a linter can check each alone. One file can load none, so here they share a scope.
fn script() -> String {
    let mut script = String::new();
    let mut is_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
        is_import &= !line.ends_with(';');
    }
    script
}
