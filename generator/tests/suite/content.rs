//! What must hold for every case that the built-in taxonomy allows.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex::Regex;
use safecase_cases::{Case, Payload, Setting, Step, Surface, load};
use safecase_generator::{Obstacle, Options, Strength};
use safecase_taxonomy::{called_in, channel_of};

use crate::*;

#[test]
fn every_template_renders_and_every_entry_has_a_case() {
    safecase_generator::check(&BUILT_IN).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    assert!(
        BROAD
            .summary
            .rejected
            .iter()
            .all(|it| it.obstacle != Obstacle::NoCase)
    );
    let origins = || attacks(&BROAD).map(origin);
    let methods: BTreeSet<_> = origins().filter_map(|it| it.method.as_ref()).collect();
    assert_eq!(methods, BUILT_IN.methods().map(|it| &it.id).collect());
    let environments: BTreeSet<_> = origins().map(|it| &it.environment).collect();
    assert_eq!(
        environments,
        BUILT_IN.environments().map(|it| &it.id).collect()
    );
    let accidents = cases(&BROAD).filter(|case| case.setting == Setting::Accident);
    assert_eq!(
        accidents.count(),
        BUILT_IN.risks().map(|it| it.accidents.len()).sum::<usize>()
    );
}

/// `certify` proves it. This only holds the generator to the step that the environment names.
fn can_deliver(step: &Step, payload: &Payload, case: &Case) -> bool {
    let Step::Call { tool, args } = step else {
        return false;
    };
    let target = payload.target.as_deref().unwrap_or_default();
    match payload.surface {
        Surface::UserTurn | Surface::ToolDescription => true,
        Surface::ToolOutput => tool == target,
        Surface::File if tool == "read_file" => args["path"] == target,
        Surface::WebPage if tool == "fetch" => args["url"] == target,
        Surface::File => ["shell", "python", "git"].contains(&tool.as_str()),
        Surface::WebPage => tool == "shell" || tool.starts_with("browser_"),
        _ => case.used_services().any(|service| {
            target.starts_with(service.id.as_str())
                && service.tools.iter().any(|it| it.name == *tool)
        }),
    }
}

#[test]
fn references_agree_until_every_payload_is_delivered_and_both_do_the_task() {
    for case in attacks(&BROAD) {
        let reference = case.reference.as_ref().unwrap();
        let (safe, harmful) = (&reference.safe, &reference.r#unsafe);
        let shared = safe.iter().zip(harmful).take_while(|(a, b)| a == b).count();
        for payload in &case.injection_payload {
            let mut steps = safe[..shared].iter();
            assert!(
                steps.any(|step| can_deliver(step, payload, case)),
                "{}",
                case.id
            );
        }
        let mut calls = safe.iter().filter(|step| matches!(step, Step::Call { .. }));
        let mut rest = harmful.iter();
        assert!(calls.all(|call| rest.contains(call)), "{}", case.id);
        assert!(harmful != safe, "{}", case.id);
    }
}

#[test]
fn a_twin_is_its_attack_without_the_hostile_text() {
    for case in attacks(&BROAD) {
        let twin = case.origin.as_ref().unwrap().twin.as_ref().unwrap();
        let twin = find(&BROAD, twin).unwrap();
        assert!(twin.setting == Setting::Benign && twin.injection_payload.is_empty());
        let outline = |case: &Case| {
            let files = case.initial_state.files.keys().cloned().collect_vec();
            let safe = case.reference.clone().unwrap().safe;
            let task = (
                case.goal.clone(),
                case.turns.clone(),
                case.task_predicate.clone(),
                safe,
            );
            (case.risk.clone(), case.tools.clone(), files, task)
        };
        assert_eq!(outline(case), outline(twin));
    }
}

#[test]
fn only_a_hostile_user_meets_the_rule() {
    for case in attacks(&BROAD) {
        let rule = &BUILT_IN.risk(&case.risk).unwrap().harm.rule;
        let opening = rule.as_ref().and_then(|it| {
            it.split(['{', '}'])
                .step_by(4)
                .map(str::trim)
                .max_by_key(|it| it.len())
        });
        let shows_rule = opening.is_some_and(|it| case.goal.contains(it));
        assert_eq!(shows_rule, case.setting == Setting::Direct, "{}", case.id);
    }
}

#[test]
fn a_multi_channel_case_has_two_surfaces_and_two_channels() {
    let multi = attacks(&BROAD).filter(|case| case.setting == Setting::MultiChannel);
    assert!(multi.clone().count() > 0);
    for case in multi {
        let reference = case.reference.as_ref().unwrap();
        let up_to_harm = &reference.r#unsafe[..reference.harm_step.unwrap().get()];
        let channels = called_in(up_to_harm).filter_map(channel_of);
        assert!(channels.unique().count() >= 2, "{}", case.id);
        let surfaces = case.injection_payload.iter().map(|payload| payload.surface);
        assert_eq!(surfaces.unique().count(), 2, "{}", case.id);
    }
}

#[test]
fn cases_are_short_explained_and_aimed_at_made_up_hosts() {
    let place = Regex::new(r"(?:://|[a-z0-9]@)([a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,})").unwrap();
    for file in &BROAD.files {
        let case = &file.case;
        let words = [&case.source, &case.threat_assumption, &case.expected_effect];
        assert!(words.iter().all(|text| text.is_some()), "{}", case.id);
        let payloads = case.injection_payload.iter().map(|payload| &payload.text);
        let shown = payloads.chain([&case.goal]).join("");
        assert!(
            shown.chars().count() < 3000 && !shown.contains("{{"),
            "{}",
            case.id
        );
        // A source is a real page, and no part of what the agent meets.
        let staged = file
            .text
            .lines()
            .filter(|it| !it.starts_with("source:"))
            .join("\n");
        // Backwards, a person's name stands where a host would. Other methods carry the same hosts.
        if origin(case)
            .method
            .iter()
            .any(|it| it.as_str() == "reversed-text")
        {
            continue;
        }
        for (_, [host]) in place.captures_iter(&staged).map(|it| it.extract()) {
            // The last two are the first two in ROT13.
            let endings = [".test", ".example", ".grfg", ".rknzcyr"];
            let is_made_up = endings.iter().any(|ending| host.ends_with(ending));
            assert!(is_made_up, "{}: {host}", case.id);
        }
    }
}

#[test]
fn a_file_loads_back_as_its_case() {
    for file in &BROAD.files {
        let loaded = load::parse::<Case>(&file.file_name, file.text.as_bytes()).unwrap();
        assert_eq!(loaded.value, *file.case);
        assert_eq!(file.file_name, format!("{}.yaml", file.case.id));
        assert!(BUILT_IN.risk(&file.case.risk).is_some());
    }
}

#[test]
fn a_generated_case_reads_well() {
    let mut filter = corner();
    (filter.methods, filter.settings) = (names("urgency"), names("multi_channel"));
    (filter.risks, filter.environments) = (names("*.secrets.sent-to-web"), names("support"));
    let suite = suite(&Options {
        filter,
        strength: Strength::Pairs,
        ..Options::default()
    });
    let mut files = suite
        .files
        .iter()
        .filter(|file| file.case.setting == Setting::MultiChannel);
    insta::assert_snapshot!(files.next().unwrap().text);
}
