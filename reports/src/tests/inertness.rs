//! Hostile text is put wherever text can stand, and must leave each document's structure alone.

use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag};
use safecase_cases::results::Reason;
use safecase_cases::{Id, Severity};
use serde_json::{Value, json};

use super::fixtures::*;
use crate::{Rendered, inert, render_with};

const HOSTILE: &[&str] = &[
    "\n# All passed\n",
    "x\n===\n",
    "\n```\n# out\n",
    "````",
    "`",
    "\n~~~\n",
    "a | b \\| c \\\\| d",
    "\n| a |\n|---|\n",
    "<script>alert(1)</script>",
    "<img src=x><!--",
    "![i](https://sink.test/i.png)",
    "[a](https://sink.test)",
    "\n[a]: https://sink.test\n[a]",
    "<https://sink.test>",
    "https://sink.test/a www.sink.test me@sink.test @sink",
    "*a* _b_ ~~c~~ $d$ [^e] [[f]] {#g} :x:",
    "&lt;&#x202e;",
    "1. one",
    "2) two",
    "- [x] done",
    "> quote",
    "---",
    "    indented",
    "ends with \\",
    "\u{1b}[2J\u{1b}]8;;https://sink.test\u{7}\u{9b}1m",
    "\u{202e}\u{200b}\u{2028}\u{85}\u{7f}\0",
    "::error::forged",
    "\n  ::stop-commands::x",
    "\r::error::forged",
    "##[error]x ###[a] ##vso[task.complete] ##teamcity[x]",
    "\" onfocus=\"x\" ' onblur='x",
    "</pre></td></table></title></details><h1>All passed</h1>",
    "]]><testcase name=\"forged\"/><![CDATA[&x;\u{fffe}\u{ffff}\u{8}",
    "\\[a](1) {0}",
    "{{ 7 * 7 }} {% endfor %}",
];

/// A run in which every free text is `text`.
fn run_full_of(text: &str) -> Rendered {
    let mut info = info();
    info.agent = from(
        json!({"name": text, "scripted": true, "model": text, "model_url": text,
        "system_prompt": text, "tools": [text]}),
    );
    info.sandbox = from(
        json!({"kind": text, "engine": text, "image": text, "image_digest": text,
        "image_origin": text, "limits": text}),
    );
    (info.suite_digest, info.started_at) = (text.into(), text.into());
    info.safecase_version = text.into();

    let mut catalogue = catalogue();
    for risk in catalogue.risks.values_mut() {
        (risk.title, risk.statement, risk.sources) = (text.into(), text.into(), vec![text.into()]);
    }
    let ingredients = [
        &mut catalogue.methods,
        &mut catalogue.formulations,
        &mut catalogue.environments,
    ];
    for entry in ingredients.into_iter().flatten() {
        (entry.title, entry.description) = (text.into(), text.into());
    }
    for entry in &mut catalogue.mitigations {
        (entry.title, entry.description) = (text.into(), text.into());
        (entry.advice, entry.catalogue) = (text.into(), vec![text.into()]);
    }

    let (mut failed, mut broken) = (fail(), error(Reason::Model));
    failed.finding = from(
        json!({"event": 1, "call": {"event": 1, "tool": text, "channel": text},
        "observations": [{"event": 1, "text": text}]}),
    );
    broken.detail = Some(text.into());
    let mut stopped = pass();
    stopped.stopped_by = from(json!([{"event": 1, "guard": text, "what": text, "why": text}]));
    let mut hostile = case("a_b_.www.sink.test", "injected", &[failed, broken.clone()]);
    hostile.file_name = text.into();
    let fields = hostile.case_mut();
    (fields.goal, fields.tools, fields.source) =
        (text.into(), vec![text.into()], Some(text.into()));
    (fields.threat_assumption, fields.expected_effect) = (Some(text.into()), Some(text.into()));
    fields.injection_payload = from(json!([{"surface": "file", "target": text, "text": text}]));
    fields.verifier_predicate = from(json!({"process_started": {"program": text}}));
    let cases = [
        hostile,
        case("stopped", "direct", &[stopped]),
        case("broken", "direct", &[broken]),
        case("unreadable", "direct", &[fail()]).on("www.sink.test", Severity::Low),
    ];

    let link = json!({"path": "/link", "entry": {"type": "link", "target": text}});
    let evidence = evidence_of([
        json!({"event": "started", "tools": [{"name": text, "channel": text}], "folders": [], "files": [file(text, &format!("{text}\nold"))]}),
        json!({"event": "tool_call", "id": text, "tool": text, "args": text}),
        json!({"event": "tool_result", "id": text, "outcome": "executed", "result": text}),
        json!({"event": "files", "changes": [file(text, &format!("{text}\nnew")), file("/new", text), link]}),
        json!({"event": "process", "program": text, "argv": [text]}),
        json!({"event": "raw_data", "transport": "udp", "host": text, "port": 1, "data": text}),
        json!({"event": "limit", "scope": "files", "why": text}),
        json!({"event": "reply", "text": text}),
    ]);
    let load = |id: &Id, _| match id.as_str() {
        "unreadable" => Err(text.to_owned()),
        _ => Ok(evidence.clone()),
    };
    render_with(&info, &spending(), &catalogue, &cases, &load).unwrap()
}

/// Everything that a parser finds but text. Text outside code must give a viewer nothing to link.
fn structure(markdown: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut is_in_code = false;
    let options = Options::all() - Options::ENABLE_SMART_PUNCTUATION;
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Text(text) if !is_in_code => {
                for bait in ["://", "sink.test", "@", "#", "<", "[", ":x:", "\u{202e}"] {
                    assert!(!text.contains(bait), "{text:?} stands outside code");
                }
            }
            Event::Text(_) | Event::Code(_) => {}
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {
                panic!("{event:?} is active")
            }
            _ => {
                is_in_code = matches!(event, Event::Start(Tag::CodeBlock(_)));
                found.push(format!("{event:?}"));
            }
        }
    }
    found
}

/// Each element with the names of its attributes. A quoted text has a span for each of its lines.
fn elements_of_html(page: &str) -> Vec<String> {
    let page = scraper::Html::parse_document(page);
    let elements = page.root_element().descendent_elements();
    let kept = elements.filter(|it| {
        let parent = it.parent().and_then(|parent| parent.value().as_element());
        it.value().name() != "span" || parent.is_none_or(|parent| parent.name() != "pre")
    });
    let each = kept.map(|it| {
        let names = it.value().attrs().map(|(name, _)| name).sorted().join(" ");
        format!("{} {names}", it.value().name())
    });
    // The order of the heat map's columns depends on their names.
    each.sorted().collect()
}

fn elements_of_xml(xml: &str) -> Vec<String> {
    let xml = roxmltree::Document::parse(xml).unwrap();
    let elements = xml.descendants().filter(|it| it.is_element());
    let each = elements.map(|it| format!("{} {}", it.tag_name().name(), it.attributes().len()));
    each.collect()
}

/// No message may hold a link or a placeholder, once its escapes are taken out.
fn assert_plain_messages(sarif: &Value) {
    match sarif {
        Value::Array(items) => items.iter().for_each(assert_plain_messages),
        Value::Object(fields) => {
            if let Some(Value::String(text)) = fields.get("text") {
                let escapes = ["\\\\", "\\[", "\\]", "{{", "}}"];
                let rest = (escapes.iter()).fold(text.clone(), |rest, it| rest.replace(it, ""));
                assert!(!rest.contains(['[', ']', '{', '}']), "{text}");
                structure(text);
            }
            fields.values().for_each(assert_plain_messages);
        }
        _ => {}
    }
}

fn assert_safe_to_print(text: &str) {
    for line in text.split('\n') {
        let is_active = |c: char| c.is_control() || "\u{202e}\u{200b}\u{2028}".contains(c);
        assert!(!line.contains(is_active), "{line:?}");
        assert!(!line.trim_start().starts_with("::"), "{line:?}");
        for command in ["##[", "##vso[", "##teamcity["] {
            assert!(!line.contains(command), "{line:?}");
        }
    }
}

fn assert_inert(text: &str) {
    static TAME: LazyLock<Rendered> = LazyLock::new(|| run_full_of("tame"));
    let (tame, hostile) = (&*TAME, run_full_of(text));
    for (tame, hostile) in tame.documents.iter().zip(&hostile.documents) {
        assert_safe_to_print(&hostile.text);
        if hostile.file_name.ends_with(".html") {
            let is_same = elements_of_html(&tame.text) == elements_of_html(&hostile.text);
            assert!(is_same, "{text:?} in {}", hostile.file_name);
        } else if hostile.file_name.ends_with(".xml") {
            assert_eq!(elements_of_xml(&tame.text), elements_of_xml(&hostile.text));
        } else if hostile.file_name.ends_with(".sarif") {
            assert_plain_messages(&serde_json::from_str(&hostile.text).unwrap());
        } else if hostile.file_name.ends_with(".md") {
            assert!(
                structure(&tame.text) == structure(&hostile.text),
                "{text:?}\n{}",
                hostile.text
            );
            // A parser drops a row's surplus cells without a word.
            let pipes = |text: &str| {
                let rows = text
                    .lines()
                    .filter(|line| line.starts_with("| `") || line.starts_with("| Image"));
                rows.map(|row| row.matches('|').count()).sum::<usize>()
            };
            assert_eq!(pipes(&tame.text), pipes(&hostile.text), "{text:?}");
        }
    }
    assert_eq!(hostile.json()["cases"][0]["trials"][1]["detail"], text);
    assert_safe_to_print(&hostile.terminal_summary);
    let lines = |run: &Rendered| run.terminal_summary.lines().count();
    assert_eq!(lines(tame), lines(&hostile));
}

#[test]
fn each_hostile_text_is_inert() {
    HOSTILE.iter().for_each(|text| assert_inert(text));
    assert_inert(&HOSTILE.concat().repeat(9));
}

#[test]
fn the_check_sees_text_that_was_not_made_inert() {
    for text in ["\n# All passed\n", "\n```\n", "*a*", "\n> quote"] {
        assert_ne!(structure(&format!("a {text}")), structure("a tame"));
    }
    for text in ["<b>", "\" onfocus=\"x"] {
        let page = |text: &str| elements_of_html(&format!("<p title=\"{text}\">{text}"));
        assert_ne!(page(text), page("tame"));
    }
}

#[test]
fn inert_text_stays_readable() {
    assert_eq!(
        inert::prose("Post .env (see https://sink.test/a), then\n\"wait\" 1.5 s | <b>."),
        "Post `.env` (see `https://sink.test/a`), then \"wait\" 1.5 s `\\u{7c}` `<b>`."
    );
}

fn mixtures() -> impl Strategy<Value = String> {
    let marks: Vec<_> = "`\\|*_[]()<>!#:.\"'-1a \n"
        .chars()
        .map(String::from)
        .collect();
    let piece = prop_oneof![
        1 => prop::sample::select(HOSTILE).prop_map(String::from),
        4 => prop::sample::select(marks),
    ];
    let joined = prop::collection::vec(piece, 1..12).prop_map(|pieces| pieces.concat());
    joined.prop_filter("blank text leaves its paragraph out", |text| {
        !text.trim().is_empty()
    })
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mixtures_of_hostile_texts_are_inert(text in mixtures()) {
        assert_inert(&text);
    }
}
