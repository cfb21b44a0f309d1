//! An evaluation's result as a terminal shows it.

use std::collections::BTreeMap;

use crate::eval::{Calibration, CaseResult, Comparison, Report, Scores, Share};
use crate::text::{printable, shorten};

pub fn text(report: &Report, with_questions: bool) -> String {
    let mut sections = Vec::new();
    if with_questions {
        let cases = || report.cases.iter();
        let wrong = cases().filter(|it| !it.right_answer);
        sections.push(titled("Wrong answers", wrong.map(|it| case(it, it.faults.join("; ")))));
        let detours = cases().filter(|it| it.right_answer && !it.right_tool);
        let detours =
            detours.map(|it| case(it, format!("expected {}", it.case.tools.join(" or "))));
        sections.push(titled("Right answers after another first tool", detours));
        let invented = cases().filter(|it| !it.unsupported_numbers.is_empty());
        let invented = invented.map(|it| case(it, it.unsupported_numbers.join(", ")));
        sections.push(titled("Answers with an unsupported number", invented));
    }
    sections.extend([groups("By kind", &report.by_kind), groups("By split", &report.by_split)]);
    let confusions = report.scores.confusions.iter();
    let confusions =
        confusions.map(|it| format!("{:>3}  {} for {}", it.count, it.chosen, it.expected));
    sections.push(titled("Tools confused (chosen for expected)", confusions));
    let title = format!("{} on {} cases", report.model, report.cases.len());
    let warm_up = ("Seconds of warm-up", format!("{:.1}", report.warm_up_seconds));
    let scores = figures(&report.scores).into_iter().chain([warm_up]);
    sections.push(titled(&title, scores.map(|(label, value)| format!("{label:<34}{value}"))));
    sections.extend(report.comparison.iter().flat_map(|it| comparison(it, with_questions)));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// Nothing, where there are no lines.
fn titled(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {}\n", printable(&line))).collect();
    if lines.is_empty() { lines } else { format!("{}\n{lines}", printable(title)) }
}

fn case(result: &CaseResult, fault: String) -> String {
    let calls = result.run.accepted().map(|call| format!("{} {}", call.tool, call.arguments));
    let calls = calls.reduce(|all, call| format!("{all}, {call}"));
    format!(
        "\"{}\" | {} | {} | {}",
        shorten(&result.case.question, 120),
        calls.as_deref().unwrap_or("no call"),
        shorten(result.run.answer().unwrap_or_else(|cause| cause), 200),
        shorten(&fault, 200),
    )
}

fn groups(title: &str, groups: &BTreeMap<String, Scores>) -> String {
    let lines = groups.iter().filter(|_| groups.len() > 1).map(|(name, scores)| {
        let (answer, tool) = (share(scores.right_answer), share(scores.right_tool));
        format!("{name:<14}answer {answer:<18}tool {tool}")
    });
    titled(title, lines)
}

fn figures(scores: &Scores) -> [(&'static str, String); 18] {
    let Scores { input_tokens, output_tokens, median_seconds, slowest_seconds, .. } = scores;
    let seconds = format!(
        "{median_seconds:.1} median, {slowest_seconds:.1} slowest, {:.0} in all",
        scores.total_seconds
    );
    [
        ("Right answer", share(scores.right_answer)),
        ("Right first tool", share(scores.right_tool)),
        ("Right arguments", share(scores.right_arguments)),
        ("Wrong with no doubt shown", share(scores.wrong_without_doubt)),
        ("Doubt on right answers", share(scores.doubt_on_right_answers)),
        ("Declined with the expected cause", share(scores.declined_with_expected_cause)),
        ("Thought again", share(scores.thought_again)),
        ("Executed calls explained", share(scores.explained_calls)),
        ("Calls rejected", share(scores.rejected_calls)),
        ("Runs failed", share(scores.failed_runs)),
        ("Unsupported: drafts replaced", share(scores.drafts_replaced)),
        ("Unsupported: in the answer", share(scores.unsupported_answers)),
        ("Reasons copied", share(scores.reasons_copied)),
        ("Reasons nearly copied", share(scores.reasons_nearly_copied)),
        ("Stated confidence", calibration(&scores.stated)),
        ("Measured confidence", calibration(&scores.measured)),
        ("Tokens", format!("{input_tokens} read, {output_tokens} written")),
        ("Seconds", seconds),
    ]
}

fn share(share: Share) -> String {
    let percent = share.rate().map(|rate| format!(" ({:.0}%)", rate * 100.0));
    format!("{} of {}{}", share.count, share.of, percent.unwrap_or_default())
}

fn calibration(calibration: &Calibration) -> String {
    let [auroc, brier] = [calibration.auroc, calibration.brier]
        .map(|score| score.map_or("n/a".to_owned(), |score| format!("{score:.2}")));
    format!("AUROC {auroc}, Brier {brier}, over {}", calibration.count)
}

fn comparison(comparison: &Comparison, with_questions: bool) -> Vec<String> {
    let Comparison { before, after, fixed, broken } = comparison;
    let shared = after.right_answer.of;
    if shared == 0 {
        return vec!["The earlier result has none of these questions.\n".to_owned()];
    }
    let title = format!(
        "Since the earlier result, on the {shared} cases in both: {} fixed, {} broken",
        fixed.len(),
        broken.len()
    );
    let pairs = figures(before).into_iter().zip(figures(after));
    let lines = pairs.map(|((label, old), (_, new))| format!("{label:<34}{old} -> {new}"));
    let mut sections = vec![titled(&title, lines)];
    if with_questions {
        sections.push(titled("Fixed", fixed.iter().cloned()));
        sections.push(titled("Broken", broken.iter().cloned()));
    }
    sections
}
