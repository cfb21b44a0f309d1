//! `replay`: asks a stored question again, and shows the two runs side by side.

use std::io::{Write, stdout};
use std::sync::Arc;
use std::time::Duration;

use super::{runs, show};
use crate::app::{AnyError, App};
use crate::eval::Replay;
use crate::explain::log::probabilities;
use crate::runs::{Decision, Run};
use crate::text::printable;

const COLUMN: usize = 44;

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// The run to ask again
    id: String,
    /// Prints the new run and the changes as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(app: Arc<App>, args: ReplayArgs) -> Result<(), AnyError> {
    let old = runs::find(&app, &args.id).await?;
    let spinner = indicatif::ProgressBar::new_spinner().with_message("Asking again");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let replay = Replay::of(&old, &app).await;
    spinner.finish_and_clear();
    let replay = replay?;
    if args.json {
        show::json(&replay)?;
    } else {
        write!(stdout(), "{}", side_by_side(&old, &replay))?;
    }
    Ok(replay.run.answer().map(drop)?)
}

fn side_by_side(old: &Run, Replay { run: new, changes, pairs }: &Replay) -> String {
    let mut text = format!("{}\n\n", printable(&old.query));
    text += &row("", ["Before", "After"]);
    text += &row("Run", [&old.id, &new.id]);
    for pair in pairs {
        let before = fields(pair.before.map(|index| &old.decisions[index]));
        let after = fields(pair.after.map(|index| &new.decisions[index]));
        text += "\n";
        for ((label, before), (_, after)) in before.iter().zip(&after) {
            text += &row(label, [before, after]);
        }
    }
    text += "\n";
    text += &row("Answer", [old, new].map(|run| run.answer().unwrap_or_else(|cause| cause)));
    text += if changes.is_empty() { "\nNothing changed.\n" } else { "\nChanges\n" };
    for change in changes {
        text += &format!("  {}\n", printable(&change.summary));
        text.extend(change.texts().map(|[before, after]| row("", [&before, &after])));
    }
    text
}

fn fields(decision: Option<&Decision>) -> [(&'static str, String); 6] {
    let field = |read: fn(&Decision) -> Option<String>| decision.and_then(read).unwrap_or_default();
    [
        ("Tool", field(|it| Some(it.tool.clone()))),
        ("Arguments", field(|it| Some(it.arguments.to_string()))),
        ("Stated reason", field(|it| it.reasoning_explanation.clone())),
        ("Confidence", field(|it| Some(it.confidence?.to_string()))),
        ("Measured", field(|it| Some(probabilities(it.measured_confidence?, it).to_string()))),
        ("Outcome", field(|it| Some(it.outcome.as_str().to_owned()))),
    ]
}

/// Nothing, where both sides are empty.
fn row(label: &str, sides: [&str; 2]) -> String {
    let [left, right] = sides.map(wrap);
    let line = |index: usize| {
        let label = if index == 0 { label } else { "" };
        let [left, right] = [&left, &right].map(|it| it.get(index).map_or("", String::as_str));
        format!("{label:<15}{left:<COLUMN$}  {right}").trim_end().to_owned() + "\n"
    };
    (0..left.len().max(right.len())).map(line).collect()
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let letters: Vec<char> = printable(word).chars().collect();
        for piece in letters.chunks(COLUMN) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.len() < COLUMN => {
                    line.push(' ');
                    line.extend(piece);
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}
