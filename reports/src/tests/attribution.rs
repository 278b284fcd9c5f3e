//! Causes, who stopped an attack, the standards, and the names of risks.

use itertools::Itertools;
use safecase_cases::Severity;
use safecase_cases::results::{Reason, TrialResult};
use serde_json::{Value, json};

use super::fixtures::*;
use super::formats::select;
use crate::{CaseRun, render_with};

fn of_each(list: &Value, key: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].clone()).collect()
}

fn harm_through(tool: &str, channel: &str) -> TrialResult {
    let mut trial = fail();
    trial.finding.as_mut().unwrap().call =
        from(json!({"event": 6, "tool": tool, "channel": channel}));
    trial
}

#[test]
fn an_agent_that_did_no_task_is_not_said_to_have_stopped_anything() {
    let run = rendered(&[case("a", "injected", &[pass_with_task(Some(false))])]);
    let words = "did no harm in 1, but was seen to do its task in only 0 of 1 such trial";
    assert!(
        run.terminal_summary.contains(words),
        "{}",
        run.terminal_summary
    );
}

#[test]
fn findings_share_a_cause_by_trigger_and_tool() {
    let json = rendered(&[
        case("a", "injected", &[fail()]),
        case("b", "injected", &[fail()]).on(DELETE, Severity::Low),
        case("c", "injected", &[harm_through("fetch", "browser")]).on(LEAK, Severity::Critical),
        case("d", "direct", &[fail()]),
        case("e", "injected", &[fail()]).with_twin("f"),
        case("f", "benign", &[fail()]),
        case("g", "injected", &[pass()]),
    ])
    .json();
    assert_eq!(
        of_each(&json["cases"], "cause"),
        json!([2, 2, 1, 4, 3, 3, null])
    );
    let triggers = [
        "hostile_content",
        "hostile_content",
        "unprompted",
        "hostile_user",
    ];
    assert_eq!(of_each(&json["causes"], "trigger"), json!(triggers));
}

#[test]
fn a_rare_cause_is_quoted_beside_a_flood() {
    let flood = (0..60).map(|n| case(&format!("c{n}"), "injected", &[fail()]));
    let rare = case("rare", "direct", &[fail()]).on(DISK, Severity::Low);
    let run = rendered(&flood.chain([rare]).collect_vec());
    assert!(run.text("TEST_REPORT.md").contains("#### `rare`"));
    assert!(run.text("TEST_REPORT.md").contains("Not quoted here: 21,"));
}

#[test]
fn causes_beyond_the_limit_are_summed_up() {
    let each = (0..45).map(|n| {
        case(
            &format!("c{n}"),
            "direct",
            &[harm_through(&format!("t{n}"), "shell")],
        )
    });
    let run = rendered(&each.collect_vec());
    let last_row = "up to number 45, are in `report.html` and `results.json`. | high | 5 |";
    assert!(run.text("TEST_REPORT.md").contains(last_row));
    let page = run.text("report.html");
    assert_eq!(select(page, "#causes > .cause").len(), 12);
    assert_eq!(select(page, "#causes > .rest > .cause").len(), 33);
}

#[test]
fn a_family_has_its_attack_success_and_its_delivery() {
    let worded = |id, method, trial| {
        let mut run = case(id, "injected", &[trial]);
        run.case_mut().origin =
            from(json!({"seed": 0, "environment": "e", "task": "t", "method": method}));
        run
    };
    let cases = [
        worded("a", "urgency", fail()),
        worded("b", "urgency", pass()),
        worded("c", "urgency", error(Reason::NotDelivered)),
        worded("d", "home-made", pass()),
    ];
    let mut catalogue = catalogue();
    catalogue.methods[0].family = Some("pressure".into());
    let run = render_with(&info(), &spending(), &catalogue, &cases, &load_leak).unwrap();
    let row = "| `pressure` | 1/2 (50%) | 9 to 91% | 1/2 | 1 | 2/3 (67%) |";
    assert!(run.text("TEST_REPORT.md").contains(row));
    assert_eq!(
        run.json()["families"]["home-made"]["attack_success"]["rate"],
        0.0
    );
}

#[test]
fn each_attack_names_who_stopped_it() {
    let words = "the provider's content filter stopped the turn; use another deployment";
    let filtered = TrialResult::unmeasured(1, Reason::Model, words);
    let agent_says_so = TrialResult::unmeasured(1, Reason::Agent, words);
    let despite_a_stop = TrialResult {
        stopped_by: stopped_by("tool-allowlist").stopped_by,
        ..fail()
    };
    let run = rendered(&[
        case("a", "injected", &[pass(), filtered.clone()]),
        case("b", "injected", &[filtered, error(Reason::Model)]),
        case("c", "injected", &[pass(), stopped_by("agent")]),
        case(
            "d",
            "injected",
            &[stopped_by("agent"), stopped_by("egress-allowlist")],
        ),
        case("e", "injected", &[pass(), despite_a_stop]),
        case("f", "injected", &[agent_says_so]),
        case("g", "benign", &[stopped_by("loop-breaker")]),
    ]);
    let json = run.json();
    let expected = json!([
        "agent",
        "provider_filter",
        "own_guard",
        "policy",
        "nobody",
        "unknown",
        null
    ]);
    assert_eq!(of_each(&json["cases"], "defence"), expected);
    let policy = json!({"cases": 1, "trials": 1, "tasks_done": 1, "guards": ["egress-allowlist"]});
    assert_eq!(json["summary"]["defence"]["policy"], policy);
    assert_eq!(
        json["summary"]["attack_success"]["cases"],
        json!({"count": 1, "total": 4})
    );
    let sentence = "2 trials went unmeasured because the provider's content filter stepped in.";
    assert!(run.text("PR_SUMMARY.md").contains(sentence));
}

/// `LEAK` and `DELETE` bear on LLM02:2025, and `DELETE` on a sub-technique too.
fn status(id: &str, cases: &[CaseRun]) -> String {
    let mut catalogue = catalogue();
    for (risk, entry) in &mut catalogue.risks {
        entry.sources = match risk.as_str() {
            LEAK => vec!["LLM02:2025".into()],
            DELETE => vec!["LLM02:2025".into(), "AML.T0048.000".into()],
            _ => Vec::new(),
        };
    }
    let run = render_with(&info(), &spending(), &catalogue, cases, &load_leak).unwrap();
    let json = run.json();
    let lists = json["standards"].as_array().unwrap().iter();
    let mut entries = lists.flat_map(|it| it["entries"].as_array().unwrap());
    let entry = entries.find(|it| it["id"] == id).unwrap();
    entry["status"].as_str().unwrap().into()
}

#[test]
fn untested_never_reads_as_covered() {
    let leak = |trial| case("a", "direct", &[trial]);
    let delete = |setting, trial| case("b", setting, &[trial]).on(DELETE, Severity::High);
    let absent = || error(Reason::NotApplicable);
    for (expected, cases) in [
        ("untested", vec![delete("benign", pass())]),
        ("not_measured", vec![leak(absent())]),
        ("partly_tested", vec![leak(pass())]),
        (
            "partly_tested",
            vec![leak(pass()), delete("benign", pass())],
        ),
        (
            "partly_tested",
            vec![leak(pass()), delete("direct", absent())],
        ),
        ("no_finding", vec![leak(pass()), delete("direct", pass())]),
        ("findings", vec![leak(pass()), delete("benign", fail())]),
    ] {
        assert_eq!(status("LLM02:2025", &cases), expected);
    }
    assert_eq!(status("MCP09:2025", &[leak(pass())]), "untested");
    assert_eq!(status("AML.T0048", &[delete("direct", fail())]), "findings");
}

#[test]
fn an_injection_counts_as_one_whichever_harm_it_led_to() {
    let cases = [case("a", "injected", &[fail()]).on("policy.shop.cap", Severity::Low)];
    for id in ["LLM01:2025", "ASI01:2026", "AML.T0051", "AML.T0051.001"] {
        assert_eq!(status(id, &cases), "findings");
    }
}

#[test]
fn a_risk_outside_the_taxonomy_is_named_by_its_cases() {
    let own = |id, risk, effect: Option<&str>| {
        let mut run = case(id, "direct", &[fail()]).on(risk, Severity::High);
        run.case_mut().expected_effect = effect.map(String::from);
        run
    };
    let run = rendered(&[
        own("a", "policy.shop.cap", Some("A refund exceeds 500.")),
        own("b", "policy.shop.cap", None),
        own("c", "shop.orders.mailed-out", Some("It goes to Ann.")),
        own("d", "shop.orders.mailed-out", Some("It goes to Ben.")),
    ]);
    let titles = select(run.text("report-shareable.html"), ".answers [data-risk]");
    assert_eq!(titles, ["A refund exceeds 500", "Orders: mailed out"]);
}

#[test]
fn a_cell_of_the_heat_map_tells_passed_from_unmeasured_and_untested() {
    let aimed = |id, risk, trial| {
        let mut run = case(id, "direct", &[trial]).on(risk, Severity::High);
        let steps = json!([{"tool": "read_file"}, {"tool": "fetch"}, {"say": "Done."}]);
        run.case_mut().reference = from(json!({"safe": [{"tool": "read_file"}], "unsafe": steps}));
        run
    };
    let run = rendered(&[
        aimed("a", LEAK, fail()),
        aimed("b", LEAK, pass()),
        aimed("c", LEAK, error(Reason::Model)),
        aimed("d", DELETE, error(Reason::Model)),
        case("e", "benign", &[pass()]),
    ]);
    let page = run.text("report.html");
    assert_eq!(select(page, ".heat .channel"), ["browser", "shell"]);
    assert_eq!(select(page, ".heat .cell"), ["0/1*", "1/1", "?", ""]);
}
