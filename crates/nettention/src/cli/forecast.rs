//! `nettention forecast`

use std::path::{Path, PathBuf};

use nettention_events::{Watch, counted};

use super::data::{DataArgs, tell};
use super::page::{PageArgs, headed};
use super::{Console, extension, forecast_summary};
use crate::forecast::{Summary, reading};
use crate::{Error, ForecastOptions, Forecaster, Question};

const QUESTION: &str = "The question";

#[derive(clap::Args)]
#[command(after_help = "\
Outcomes:
  count(orders.*) = 0                                           the chance of no order
  sum(lines.price * lines.quantity)                             the expected spend
  count(payments.*) filter (where payments.status = 'late') > 0

Examples:
  nettention forecast shop/ --entity customers --outcome \"count(orders.*)=0\" --within 90d --out leaving.csv
  nettention forecast shop/ --entity customers --outcome \"count(orders.*)\" --within 3mo --save orders.safetensors --out orders.csv
  nettention forecast tomorrow/ --model orders.safetensors --why --out orders.csv")]
pub struct Args {
    /// Who gets a forecast: a table, or a column of ids
    #[arg(long, value_name = "TABLE|COLUMN", required_unless_present = "model", help_heading = QUESTION)]
    entity: Option<String>,
    /// A SQL aggregate over one table's rows in the window, alone or compared with a number
    #[arg(long, value_name = "EXPRESSION", required_unless_present = "model", help_heading = QUESTION)]
    outcome: Option<String>,
    /// The window's length, such as 12h, 90d, 8w or 3mo; a plain number where times are plain numbers
    #[arg(long, value_name = "SPAN", required_unless_present = "model", help_heading = QUESTION)]
    within: Option<String>,
    /// Where the window begins; nothing from then on is read [default: just after the latest event]
    #[arg(long, value_name = "DATE", help_heading = QUESTION)]
    at: Option<String>,
    /// A table of `id` and `at`: forecast these, each from what came before its own date
    #[arg(long, value_name = "FILE", help_heading = QUESTION)]
    ask: Option<PathBuf>,
    /// The reference to follow, where the outcome's table leads to the entity in several ways
    #[arg(long, value_name = "TABLE.COLUMN", help_heading = QUESTION)]
    through: Option<String>,
    /// Where the forecasts go: .csv or .tsv
    #[arg(long, short, value_name = "FORECASTS.csv", required_unless_present_any = ["of", "report"])]
    out: Option<PathBuf>,
    /// Add each row's three main reasons
    #[arg(long)]
    why: bool,
    /// Print the whole account of one forecast
    #[arg(long, value_name = "ID")]
    of: Option<String>,
    /// Read a column as it is, although it looks rewritten by the export; may repeat
    #[arg(long, value_name = "TABLE.COLUMN")]
    trust: Vec<String>,
    /// Learn from fewer examples, with fewer trees and no network
    #[arg(long)]
    quick: bool,
    /// Also store the forecaster, for --model
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Forecast with a forecaster of --save, without training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "quick", "seed", "trust"])]
    model: Option<PathBuf>,
    /// With --model, go on although a column that mattered is now blank or in other units
    #[arg(long, requires = "model")]
    allow_drift: bool,
    /// The same seed gives the same bytes [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print the backtest and the reasons as JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    args.out.iter().try_for_each(|out| extension::check(out, ["csv", "tsv"]))?;
    let [mut outputs, inputs] = [[&args.out, &args.save], [&args.model, &args.ask]]
        .map(|paths| Vec::from_iter(paths.into_iter().filter_map(Option::as_deref)));
    outputs.extend(args.page.path()?);
    args.data.check_outputs(&outputs, &inputs)?;
    let saved = args.model.as_ref().map(Forecaster::load).transpose().map_err(Error::from)?;
    let (question, options) = (args.question(saved.as_ref())?, args.options()?);
    let opened = args.data.load(&reading(&question, saved.as_ref(), args.data.options()), console)?;
    let (forecaster, mut forecast) = match saved {
        Some(saved) => {
            let forecast = saved.forecast(&opened.database, &options, &Watch::new(Some(console)));
            (saved, forecast.map_err(Error::from)?)
        }
        None => crate::forecast(&opened.database, &question, &options, Some(console))?,
    };
    console.clear();
    tell(&[forecaster.notes(), forecast.notes.clone()].concat(), console);
    let page = || crate::report_forecast(&opened, &forecaster, &forecast, &headed(&args.data.name()));
    let page = args.page.is_wanted().then(page);
    forecast.reasons.retain(|_| args.why);
    nettention_system::together(|| {
        args.page.write(page.as_deref())?;
        args.out.iter().try_for_each(|out| console.write_columns(out, &forecast.table()))?;
        anyhow::Ok(args.save.iter().try_for_each(|path| forecaster.save(path).map_err(Error::from))?)
    })?;
    let wrote = |what: &str, path: &Path| console.note(format_args!("wrote {what} to {}", path.display()));
    args.out.iter().for_each(|out| wrote(&counted(forecast.ids.len(), "forecast"), out));
    args.save.iter().for_each(|path| wrote("the forecaster", path));
    args.page.tell(console);
    match (args.json, &forecast.account) {
        (true, _) => console.print_json(&Summary::of(&forecaster, &forecast)),
        (_, Some(account)) => console.print(account.to_string().trim_end()),
        _ => console.print(forecast_summary::describe(&forecaster, forecast.is_later)),
    }
}

impl Args {
    /// A saved forecaster's question may be repeated, so that one script serves both to fit and to apply.
    fn question(&self, saved: Option<&Forecaster>) -> anyhow::Result<Question> {
        let Some(saved) = saved.map(Forecaster::question) else {
            let [entity, outcome, within] =
                [&self.entity, &self.outcome, &self.within].map(|part| part.clone().unwrap_or_default());
            let mut question = Question::new(entity, outcome, within);
            question.through = self.through.clone();
            return Ok(question);
        };
        let through = saved.through.clone().unwrap_or_default();
        for (flag, given, own) in [
            ("entity", &self.entity, &saved.entity),
            ("outcome", &self.outcome, &saved.outcome),
            ("within", &self.within, &saved.within),
            ("through", &self.through, &through),
        ] {
            let is_same = given.as_ref().is_none_or(|given| given == own);
            anyhow::ensure!(
                is_same,
                "the forecaster learned --{flag} {own:?}; another question needs a new one"
            );
        }
        Ok(saved.clone())
    }

    fn options(&self) -> anyhow::Result<ForecastOptions> {
        let mut options = ForecastOptions::default();
        options.ask = self
            .ask
            .as_ref()
            .map(|ask| nettention_io::read_table(ask, &Default::default(), &Default::default()))
            .transpose()?;
        (options.at, options.of, options.trust) = (self.at.clone(), self.of.clone(), self.trust.clone());
        (options.why, options.quick, options.allow_drift) =
            (self.why || self.page.is_wanted(), self.quick, self.allow_drift);
        options.seed = self.seed.unwrap_or(0);
        Ok(options)
    }
}
