//! `ask`: answers once in the terminal, showing each decision as it is made.

use std::io::{Write, stdout};
use std::sync::Arc;

use super::{proposals, show};
use crate::agent::{Access, Event};
use crate::app::{AnyError, App, Question};
use crate::runs::Outcome;
use crate::text::printable_lines;

#[derive(clap::Args)]
pub struct AskArgs {
    question: String,
    /// Goes on with this conversation
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Prints the run as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(app: Arc<App>, args: AskArgs) -> Result<(), AnyError> {
    let question = Question::new(&args.question, args.thread)?.with_access(Access::MayWrite);
    let mut handle = app.ask_streaming(question).await?;
    let spinner = indicatif::ProgressBar::new_spinner().with_message("Waiting for the model");
    spinner.enable_steady_tick(std::time::Duration::from_millis(120));
    loop {
        let event = tokio::select! {
            event = handle.next_event() => event,
            _ = tokio::signal::ctrl_c() => {
                handle.cancel();
                None
            }
        };
        spinner.finish_and_clear();
        match event {
            Some(event) if !args.json => print(&event)?,
            Some(_) => {}
            None => break,
        }
    }
    let run = handle.finish().await?;
    if args.json {
        show::json(&run)?;
    } else if run.answer().is_ok() {
        writeln!(stdout(), "\n\n{}Run {}", show::grounding(&run), run.id)?;
        proposals::offer(&app, &run.proposals).await?;
    }
    Ok(run.answer().map(drop)?)
}

fn print(event: &Event) -> std::io::Result<()> {
    let mut out = stdout().lock();
    match event {
        Event::Decided(decision) => write!(out, "{}", show::insight(decision))?,
        Event::Settled(decision) if decision.outcome == Outcome::Rejected => {
            writeln!(out, "{}{}", show::insight(decision), show::outcome(decision))?;
        }
        Event::Settled(decision) => writeln!(out, "{}", show::outcome(decision))?,
        Event::Text(text) => write!(out, "{}", printable_lines(text))?,
        Event::Thinking(_) | Event::CardPlaced(_) | Event::Doubted(_) => {}
    }
    out.flush()
}
