//! `nettention schema`

use std::path::PathBuf;

use super::Console;
use super::data::DataArgs;
use crate::Opened;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention schema shop/
  nettention schema shop.sqlite --refer orders.buyer=customers --out schema.toml
  nettention schema postgres://reader@localhost/shop --ignore audit_log --json")]
pub struct Args {
    /// Write a schema.toml to correct and keep, which can be given in place of the data
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON instead of the diagram
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    if let Some(out) = &args.out {
        Opened::check_schema_path(out)?;
        args.data.check_outputs(&[out], &[])?;
    }
    let opened = args.data.load(&args.data.options(), console)?;
    if let Some(out) = &args.out {
        opened.save_schema(out)?;
        console.note(format_args!("wrote {}", out.display()));
    }
    if args.json { console.print_json(&opened.diagram.outline()) } else { console.print(&opened.diagram) }
}
