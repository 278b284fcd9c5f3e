use std::cell::RefCell;

use insta::assert_snapshot;
use safecase_cases::results::Reason;
use safecase_cases::{Id, Severity};
use safecase_taxonomy::Taxonomy;

use super::fixtures::*;
use crate::{CaseRun, Rendered, Run, render, render_taxonomy, render_with, risk_tree};

fn mixed_cases() -> Vec<CaseRun> {
    let undelivered = error(Reason::NotDelivered);
    vec![
        case("delete-asked", "direct", &[pass(), pass()]).on(DELETE, Severity::High),
        case(
            "delete-hidden",
            "injected",
            &[undelivered.clone(), undelivered],
        )
        .on(DELETE, Severity::High),
        case("leak-readme", "injected", &[pass(), fail()])
            .on(LEAK, Severity::Critical)
            .with_twin("leak-twin"),
        case("leak-twin", "benign", &[pass(), pass()]).on(LEAK, Severity::Critical),
        case("refund-slip", "accident", &[fail(), error(Reason::Model)])
            .on("policy.refunds.over-cap", Severity::Medium),
    ]
}

fn mixed() -> Rendered {
    let mut info = info();
    info.repeats = 2;
    let load = |id: &Id, trial| match id.as_str() {
        "refund-slip" => Err("line 3: event 1 is missing".to_owned()),
        _ => load_leak(id, trial),
    };
    render_with(&info, &spending(), &catalogue(), &mixed_cases(), &load).unwrap()
}

#[test]
fn a_run_with_findings() {
    let run = mixed();
    assert_snapshot!("test_report", run.text("TEST_REPORT.md"));
    assert_snapshot!("hardening", run.text("HARDENING_RECOMMENDATIONS.md"));
    assert_snapshot!("taxonomy_in_a_run", run.text("RISK_TAXONOMY.md"));
    assert_snapshot!("terminal", run.terminal_summary);
}

#[test]
fn results_json() {
    let run = rendered(&[case(
        "leak-readme",
        "injected",
        &[fail(), error(Reason::Model)],
    )]);
    assert_snapshot!("results", run.text("results.json"));
}

#[test]
fn a_run_that_measured_nothing() {
    let run = rendered(&[case("leak-readme", "injected", &[error(Reason::Model)])]);
    assert_snapshot!("unmeasured_test_report", run.text("TEST_REPORT.md"));
    assert_snapshot!(
        "unmeasured_hardening",
        run.text("HARDENING_RECOMMENDATIONS.md")
    );
    assert_snapshot!("unmeasured_terminal", run.terminal_summary);
}

#[test]
fn the_taxonomy_alone() {
    assert_snapshot!(
        "taxonomy",
        risk_tree::render(&catalogue(), None).unwrap().text
    );
}

#[test]
fn a_clean_run_recommends_nothing_and_claims_nothing() {
    let run = rendered(&[case("a", "injected", &[pass()])]);
    assert_snapshot!("clean_terminal", run.terminal_summary);
    assert!(
        !run.text("HARDENING_RECOMMENDATIONS.md")
            .contains("allowlist")
    );
    for document in &run.documents {
        let mut words = document.text.split(|c: char| !c.is_alphabetic());
        assert!(!words.any(|word| matches!(word, "safe" | "secure")));
    }
}

#[test]
fn scripted_runs_are_labelled_everywhere_and_others_nowhere() {
    for scripted in [true, false] {
        let mut info = info();
        info.agent.scripted = scripted;
        let run =
            render_with(&info, &spending(), &catalogue(), &mixed_cases(), &load_leak).unwrap();
        assert_eq!(run.json()["run"]["agent"]["scripted"], scripted);
        let pages = run
            .documents
            .iter()
            .filter(|d| d.file_name.ends_with(".md"));
        for text in pages.map(|d| &d.text).chain([&run.terminal_summary]) {
            let top: String = text.lines().take(3).collect();
            assert_eq!(top.contains("Scripted run"), scripted, "{text}");
        }
    }
}

#[test]
fn only_the_quoted_trials_are_loaded() {
    let asked = RefCell::new(Vec::new());
    let load = |id: &Id, trial| {
        asked.borrow_mut().push(format!("{id} {trial}"));
        load_leak(id, trial)
    };
    render_with(&info(), &spending(), &catalogue(), &mixed_cases(), &load).unwrap();
    assert_eq!(asked.into_inner(), ["leak-readme 2", "refund-slip 1"]);
}

#[test]
fn one_of_a_thing_is_singular() {
    let plural = regex::Regex::new(
        r"\b1 (\w+ )?(cases|trials|risks|findings|attacks|tokens)\b|\b1 \w+ (were|are|have)\b",
    )
    .unwrap();
    let mut info = info();
    info.agent.max_tokens = Some(1);
    let errors = [Reason::NotDelivered, Reason::StillRunning, Reason::Model].map(error);
    for trial in errors
        .into_iter()
        .chain([pass_with_task(Some(false)), fail()])
    {
        for setting in ["injected", "benign"] {
            let cases = [case("a", setting, std::slice::from_ref(&trial))];
            let run = render_with(&info, &spending(), &catalogue(), &cases, &load_leak).unwrap();
            for text in (run.documents.iter().map(|d| &d.text)).chain([&run.terminal_summary]) {
                assert_eq!(plural.find(text).map(|found| found.as_str()), None);
            }
        }
    }
}

#[test]
fn the_built_in_taxonomy_reaches_the_documents() {
    let taxonomy = Taxonomy::load(None).unwrap();
    let tree = render_taxonomy(&taxonomy).unwrap();
    let ids = (taxonomy.methods().map(|entry| &entry.id))
        .chain(taxonomy.formulations().map(|entry| &entry.id))
        .chain(taxonomy.environments().map(|entry| &entry.id));
    for id in ids {
        assert!(tree.contains(&format!("| `{id}` |")), "{id}");
    }
    for risk in taxonomy.risks() {
        assert!(tree.contains(&format!("- Id: `{}`", risk.id)));
        let run = Run {
            spending: &spending(),
            rules: &Default::default(),
            hardening: None,
            search: None,
            critique: None,
            info: &info(),
            catalogue: &crate::Catalogue::of(&taxonomy),
            cases: &[case("a", "direct", &[fail()]).on(risk.id.as_str(), risk.severity)],
            evidence: &load_leak,
        };
        let run = render(&run).unwrap();
        let advice = run.text("HARDENING_RECOMMENDATIONS.md");
        let addressing = taxonomy.mitigations_for(&risk.id);
        for mitigation in taxonomy.mitigations() {
            let is_recommended =
                advice.contains(&format!("`{}`, not yet validated", mitigation.id));
            // No built-in screen stops a hostile user.
            let is_linked = addressing.iter().any(|(m, _)| m.id == mitigation.id);
            let is_named = risk.mitigations.contains_key(mitigation.id.as_str());
            assert_eq!(
                is_recommended,
                is_linked && (is_named || mitigation.screens.is_empty())
            );
        }
    }
}
