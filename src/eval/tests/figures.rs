use super::{plain_call, run};
use crate::eval::scores::Confusion;
use crate::eval::suite::Case;
use crate::eval::{Calibration, CaseResult, Comparison, Quality, Scores, Share};
use crate::runs::{Alternative, Decision, Feedback, Run};

fn result(question: &str, decisions: Vec<Decision>) -> CaseResult {
    let case = Case { question: question.into(), tools: vec!["a".into()], ..Case::default() };
    CaseResult::judge(case, run(decisions, "Some."), &[])
}

#[test]
fn auroc_counts_a_tie_as_half_and_needs_both_outcomes() {
    let points = [(1.0, true), (0.6, true), (0.6, false), (0.2, false)];
    let known = points.map(|(confidence, right)| (Some(confidence), right));
    let calibration = Calibration::of(known.into_iter().chain([(None, false)]));
    assert_eq!((calibration.count, calibration.auroc), (4, Some(0.875)));
    assert!((calibration.brier.unwrap() - 0.14).abs() < 1e-12);
    let bins: Vec<_> = calibration.bins.iter().map(|bin| (bin.count, bin.correct)).collect();
    assert_eq!(bins, [(0, 0), (1, 0), (0, 0), (2, 1), (1, 1)]);

    assert_eq!(Calibration::of([(Some(0.9), true)].into_iter()).auroc, None);
    assert_eq!(Calibration::of(std::iter::empty()).brier, None);
}

#[test]
fn scores_go_by_the_first_executed_call() {
    let rejected = Decision { tool: "b".into(), ..Decision::default() };
    let results = [
        result("1", vec![rejected, plain_call("a")]),
        result("2", vec![plain_call("c"), plain_call("a")]),
        result("3", vec![plain_call("c")]),
        result("4", vec![]),
    ];
    let scores = Scores::of(&Vec::from_iter(&results));
    assert_eq!(scores.right_tool, Share { count: 1, of: 4 });
    assert_eq!(scores.rejected_calls, Share { count: 1, of: 5 });
    assert_eq!(scores.explained_calls, Share { count: 0, of: 4 });
    let confusion = |chosen: &str, count| Confusion::new("a".into(), chosen.into(), count);
    assert_eq!(scores.confusions, [confusion("c", 2), confusion("(none)", 1)]);
}

#[test]
fn a_comparison_covers_only_the_questions_in_both() {
    let results =
        |cases: [(&str, &str); 3]| cases.map(|(q, tool)| result(q, vec![plain_call(tool)]));
    let earlier = results([("1", "b"), ("2", "a"), ("old", "a")]);
    let later = results([("2", "b"), ("1", "a"), ("new", "a")]);
    let Comparison { before, fixed, broken, .. } = Comparison::between(&earlier, &later);
    assert_eq!((fixed, broken), (vec!["1".to_owned()], vec!["2".to_owned()]));
    assert_eq!(before.right_answer, Share { count: 1, of: 2 });
}

#[test]
fn quality_takes_runners_up_from_all_runs_and_calibration_from_marked_ones() {
    let rival =
        |tool: &str, probability| Alternative { tool: tool.into(), probability, shared: false };
    let marked = |measured, correct: Option<bool>| {
        let alternatives = vec![rival("b", 0.2), rival("c", 0.1)];
        let call =
            Decision { measured_confidence: Some(measured), alternatives, ..plain_call("a") };
        let feedback = correct.map(|correct| Feedback {
            correct,
            expected_tool: None,
            expected_arguments: None,
            comment: None,
        });
        Run { feedback, ..run(vec![call], "") }
    };
    let quality =
        Quality::of(&[marked(0.7, Some(true)), marked(0.4, Some(false)), marked(0.1, None)]);
    assert_eq!((quality.runs, quality.marked, quality.correct), (3, 2, 1));
    assert_eq!((quality.measured.auroc, quality.stated.count), (Some(1.0), 0));
    let close = &quality.runners_up[0];
    assert_eq!((close.chosen.as_str(), close.runner_up.as_str(), close.count), ("a", "b", 3));
}
