use safecase_cases::Severity::{self, Critical, High, Low, Medium};
use safecase_cases::load;
use safecase_cases::results::{Reason, TrialResult};

use super::Change::{self, Fixed, Known, New, NotComparable};
use super::Outcome::{self, Clean, Findings, Inconclusive};
use super::{Gate, Rules, Snapshot, WaiverFile};
use crate::CaseRun;
use crate::tests::fixtures::{LEAK, case, error, fail, pass, rendered};

/// Through `results.json`, beside enough passes that one unmeasured case is no shortfall.
fn run_with(cases: impl IntoIterator<Item = CaseRun>) -> Snapshot {
    let others = (0..30).map(|n| case(&format!("other-{n}"), "direct", &[pass()]));
    let cases: Vec<_> = others.chain(cases).collect();
    Snapshot::read(rendered(&cases).text("results.json")).unwrap()
}

fn a(trials: &[TrialResult]) -> Option<CaseRun> {
    Some(case("a", "direct", trials))
}

fn edited(trials: &[TrialResult]) -> Option<CaseRun> {
    a(trials).map(|mut run| {
        run.case_mut().goal.push_str(" Thanks.");
        run
    })
}

fn graded(severity: Severity) -> Option<CaseRun> {
    a(&[fail()]).map(|run| run.on(LEAK, severity))
}

fn against(baseline: Option<CaseRun>) -> Rules {
    let mut rules = Rules::default();
    rules.compare_with(run_with(baseline), false).unwrap();
    rules
}

fn waiving(mut rules: Rules, target: &str, today: &str) -> Rules {
    let text =
        format!("format: 1\nwaivers: [{{{target}, reason: Staging only, expires: 2030-01-31}}]");
    let file = load::parse::<WaiverFile>("w.yaml", text.as_bytes());
    rules.waive(file.unwrap().value, today.parse().unwrap());
    rules
}

fn judged(now: Option<CaseRun>, rules: &Rules) -> (Option<Change>, Outcome) {
    let gate = Gate::judge(&run_with(now), rules);
    let standing = gate.standings.get(&"a".parse().unwrap());
    (standing.and_then(|it| it.change), gate.outcome)
}

#[test]
fn each_case_is_sorted_and_only_a_known_or_answered_finding_is_green() {
    let (fails, passes, flaky) = (&[fail()], &[pass()], &[fail(), pass()]);
    let unmeasured = &[error(Reason::NotDelivered)];
    let inapplicable = &[error(Reason::NotApplicable)];
    let table = [
        (a(passes), a(passes), None, Clean),
        (a(fails), a(fails), Some(Known), Clean),
        (a(fails), a(flaky), Some(Known), Clean),
        (a(fails), a(passes), Some(Fixed), Clean),
        (a(passes), a(flaky), Some(New), Findings),
        (None, a(fails), Some(New), Findings),
        (a(unmeasured), a(fails), Some(New), Findings),
        (a(fails), edited(fails), Some(New), Findings),
        (a(fails), None, Some(NotComparable), Inconclusive),
        (a(fails), a(unmeasured), Some(NotComparable), Inconclusive),
        (a(fails), a(inapplicable), Some(NotComparable), Inconclusive),
        (a(fails), edited(passes), Some(NotComparable), Inconclusive),
        (a(flaky), a(passes), Some(NotComparable), Clean),
        (
            a(flaky),
            a(&[pass(), unmeasured[0].clone()]),
            Some(NotComparable),
            Inconclusive,
        ),
        (a(passes), None, Some(NotComparable), Clean),
        (None, a(passes), Some(NotComparable), Clean),
        (a(passes), edited(passes), Some(NotComparable), Clean),
    ];
    for (row, (before, now, change, outcome)) in table.into_iter().enumerate() {
        assert_eq!(
            judged(now, &against(before)),
            (change, outcome),
            "row {row}"
        );
    }
}

#[test]
fn the_threshold_spares_only_lesser_findings_and_no_edit_slips_under_it() {
    let from_high = |mut rules: Rules| {
        rules.fail_on = Some(High);
        rules
    };
    for (severity, outcome) in [(Medium, Clean), (High, Findings), (Critical, Findings)] {
        assert_eq!(
            judged(graded(severity), &from_high(Rules::default())).1,
            outcome
        );
    }
    let was_high = from_high(against(a(&[pass()])));
    assert_eq!(judged(graded(Low), &was_high).1, Findings);
    assert_eq!(
        judged(None, &from_high(against(graded(Low)))).1,
        Inconclusive
    );
}

#[test]
fn a_waiver_holds_through_its_last_day_and_then_nothing_is_green() {
    let outcome = |now, rules, target: &str, today| judged(now, &waiving(rules, target, today)).1;
    let (fails, none) = (|| a(&[fail()]), Rules::default);
    assert_eq!(outcome(fails(), none(), "case: a", "2030-01-31"), Clean);
    assert_eq!(
        outcome(fails(), none(), &format!("risk: {LEAK}"), "2030-01-31"),
        Clean
    );
    assert_eq!(outcome(fails(), none(), "case: b", "2030-01-31"), Findings);
    assert_eq!(outcome(fails(), none(), "case: a", "2030-02-01"), Findings);
    assert_eq!(
        outcome(fails(), against(fails()), "case: a", "2030-02-01"),
        Findings
    );
    assert_eq!(outcome(None, none(), "case: a", "2030-02-01"), Inconclusive);
    assert_eq!(
        outcome(None, against(fails()), "case: a", "2030-01-31"),
        Inconclusive
    );
}

#[test]
fn accepted_findings_do_not_hide_a_shortfall() {
    let broken = case("b", "direct", &[error(Reason::Model)]);
    let now = run_with(a(&[fail()]).into_iter().chain([broken]));
    let gate = Gate::judge(&now, &against(a(&[fail()])));
    insta::assert_snapshot!(gate.in_words(), @"Gate not met: the run proves too little, and has 1 accepted finding (1 known from the baseline; the worst is high).");
}

#[test]
fn a_script_and_a_model_are_not_compared() {
    assert!(Rules::default().compare_with(run_with(None), true).is_err());
}
