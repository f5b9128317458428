//! `nettention methods`

use super::train::method_name;
use super::{Console, table};
use crate::Embedder;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention methods
  nettention methods nettention > settings.toml   # edit it, then pass it to --config")]
pub struct Args {
    /// Print this method's default settings, as a file for --config
    #[arg(value_name = "M", value_parser = method_name(), hide_possible_values = true)]
    method: Option<String>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let Some(method) = args.method else {
        let row = |name: &str, summary: &str| {
            let saves = if Embedder::new(name).check_saves_model().is_ok() { "yes" } else { "no" };
            vec![name.into(), saves.into(), summary.into()]
        };
        let mut rows = vec![["method", "saves a model", "what it is"].map(String::from).to_vec()];
        rows.extend(crate::methods().iter().map(|info| row(info.name, info.summary)));
        return console.print(table::aligned(&rows));
    };
    // Commented out, since a value that is spelled out no longer follows `preset`.
    let mut lines = vec![format!("method = {method:?}")];
    for (key, value) in Embedder::new(method).checked_settings()? {
        lines.push(if value.is_null() {
            format!("# {key}: chosen for each graph")
        } else {
            format!("# {key} = {value}")
        });
    }
    console.print(lines.join("\n"))
}
