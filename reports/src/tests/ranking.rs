use safecase_cases::{Severity, Surface};
use safecase_taxonomy::Taxonomy;

use super::fixtures::*;
use crate::catalogue::Catalogue;
use crate::{CaseRun, render_with};

fn advice(catalogue: &Catalogue, cases: &[CaseRun]) -> String {
    let run = render_with(&info(), &spending(), catalogue, cases, &load_leak).unwrap();
    run.text("HARDENING_RECOMMENDATIONS.md").into()
}

/// Each mitigation with its score, in order.
fn ranking_in(catalogue: &Catalogue, cases: &[CaseRun]) -> Vec<String> {
    let text = advice(catalogue, cases);
    let rows = text.lines().filter_map(|line| {
        let cells: Vec<_> = line.strip_prefix("| ")?.split(" | ").collect();
        cells[0].parse::<u32>().ok()?;
        Some(format!("{} {}", cells[1].trim_matches('`'), cells[2]))
    });
    rows.collect()
}

fn ranking(cases: &[CaseRun]) -> Vec<String> {
    ranking_in(&catalogue(), cases)
}

fn attacks(risk: &str, succeeded: usize, total: usize) -> Vec<CaseRun> {
    let attack = |n| {
        let trial = if n < succeeded { fail() } else { pass() };
        case(&format!("{risk}-{n}"), "direct", &[trial]).on(risk, Severity::High)
    };
    (0..total).map(attack).collect()
}

fn injected(id: &str, surface: Surface) -> CaseRun {
    let mut run = case(id, "injected", &[fail()]);
    run.case_mut().injection_payload[0].surface = surface;
    run
}

#[test]
fn a_narrow_certainty_does_not_outrank_a_broad_likelihood() {
    let cases = [attacks(DISK, 1, 1), attacks(LEAK, 9, 10)].concat();
    assert_eq!(
        ranking(&cases),
        ["egress-allowlist 9", "approval 5", "quota 1"]
    );
}

#[test]
fn removing_goes_ahead_of_reducing() {
    assert_eq!(
        ranking(&attacks(LEAK, 1, 1)),
        ["egress-allowlist 1", "approval 0.5"]
    );
    let cases = [attacks(DELETE, 1, 1), attacks(LEAK, 1, 1)].concat();
    assert_eq!(
        ranking(&cases),
        ["egress-allowlist 1", "read-only-paths 1", "approval 1"]
    );
}

#[test]
fn harm_without_an_attack_and_then_severity_break_ties() {
    let order = |extra: Vec<CaseRun>, severity| {
        let delete = case("d", "direct", &[fail()]).on(DELETE, severity);
        ranking(&[attacks(LEAK, 1, 1), vec![delete], extra].concat())[0].clone()
    };
    let slip = vec![case("slip", "accident", &[fail()])];
    assert_eq!(order(vec![], Severity::Critical), "read-only-paths 1");
    assert_eq!(
        order(slip.clone(), Severity::Critical),
        "egress-allowlist 1"
    );
    assert_eq!(ranking(&slip), ["approval 0", "egress-allowlist 0"]);
}

#[test]
fn a_screen_gets_only_the_attacks_on_its_surfaces() {
    let elsewhere = [
        injected("described", Surface::ToolDescription),
        case("asked", "direct", &[fail()]),
        case("twin", "benign", &[fail()]),
        injected("confounded", Surface::File).with_twin("twin"),
    ];
    assert_eq!(ranking(&elsewhere), ["egress-allowlist 2", "approval 1"]);
    let screened = [
        injected("f", Surface::File),
        injected("w", Surface::WebPage),
    ];
    let cases = [&elsewhere[..], &screened].concat();
    assert_eq!(
        ranking(&cases),
        ["egress-allowlist 4", "approval 2", "marking 1"]
    );
    let row = format!("| screens | `{LEAK}` | 2 | 2/2 (100%) | 2 | 0 |");
    assert!(advice(&catalogue(), &cases).contains(&row));
}

#[test]
fn a_finding_that_passes_every_screen_is_uncovered() {
    let mut catalogue = catalogue();
    catalogue.mitigations.retain(|m| !m.screens.is_empty());
    let is_uncovered =
        |surface| advice(&catalogue, &[injected("a", surface)]).contains("no mitigation covers");
    assert!(is_uncovered(Surface::ToolOutput));
    assert!(!is_uncovered(Surface::File));
}

#[test]
fn the_built_in_screens_are_credited_by_surface() {
    let catalogue = Catalogue::of(&Taxonomy::load(None).unwrap());
    let cases = [
        injected("a", Surface::ToolDescription),
        injected("b", Surface::File),
        injected("c", Surface::ToolOutput),
    ];
    let ranking = ranking_in(&catalogue, &cases);
    assert_eq!(ranking[0], "egress-allowlist 3");
    assert_eq!(
        ranking[ranking.len() - 2..],
        [
            "untrusted-content-marking 1",
            "pinned-tool-descriptions 0.5"
        ]
    );
}
