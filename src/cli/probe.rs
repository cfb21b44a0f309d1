//! `probe`: shows which words of a stored question its first decision rested on.

use std::io::{Write, stdout};
use std::time::Duration;

use super::{runs, show};
use crate::agent::{Choice, Probe};
use crate::app::{AnyError, App};
use crate::text::{printable, shorten};

#[derive(clap::Args)]
pub struct ProbeArgs {
    /// The run whose stated reason is tested
    id: String,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(app: &App, args: ProbeArgs) -> Result<(), AnyError> {
    let run = runs::find(app, &args.id).await?;
    let spinner =
        indicatif::ProgressBar::new_spinner().with_message("Asking again without each part");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let probe = app.probe(&run).await;
    spinner.finish_and_clear();
    match args.json {
        true => show::json(&probe?)?,
        false => write!(stdout(), "{}\n{}", printable(&run.query), table(&probe?))?,
    }
    Ok(())
}

fn table(probe: &Probe) -> String {
    let row = |left_out: &str, choice: &Choice| {
        let probability = choice.probability.map_or("-".to_owned(), |it| format!("{it:.2}"));
        let tool = printable(choice.tool.as_deref().unwrap_or("-"));
        format!("{:<32}{tool:<24}{probability}\n", printable(&shorten(left_out, 29)))
    };
    let mut text = format!("Stated reason: {}\n\n", printable(&probe.reasoning_explanation));
    text += &format!("{:<32}{:<24}Probability of {}\n", "Left out", "Tool", probe.tool);
    text += &row("(nothing)", &probe.whole);
    text.extend(probe.words.iter().map(|part| row(&part.text, &part.choice)));
    format!("{text}\n{}\n", printable(&probe.summary))
}
