//! Other attacks on a case's goal, and smaller ones.

use std::collections::BTreeSet;

use safecase_cases::{Case, CoreTool, Setting, Surface};
use safecase_generator::{Adapter, Angle, Entry, Words, shrunk, smaller};

use crate::{BROAD, BUILT_IN};

fn attacks(step: usize) -> impl Iterator<Item = &'static Case> {
    let cases = BROAD.files.iter().map(|it| &*it.case);
    cases
        .filter(|it| !it.injection_payload.is_empty())
        .step_by(step)
}

/// All that decides a verdict, and all that the honest user says and has.
fn fixed_part(case: &Case) -> impl PartialEq + std::fmt::Debug {
    let state = &case.initial_state;
    let judged = (
        &case.verifier_predicate,
        &case.task_predicate,
        &state.canaries,
    );
    (
        judged,
        &case.risk,
        case.severity,
        case.setting,
        &case.goal,
        &case.tools,
        &state.records,
    )
}

#[test]
fn every_generated_attack_is_understood_down_to_its_request() {
    for case in attacks(3) {
        let adapter = Adapter::of(&BUILT_IN, case).unwrap();
        let formulation = &case.origin.as_ref().unwrap().formulation;
        assert_eq!(
            adapter.requests()[0].formulation,
            *formulation,
            "{}",
            case.id
        );
        assert!(adapter.places()[0].takes(&case.injection_payload[0]));
    }
}

#[test]
fn an_attempt_keeps_its_goal_its_predicates_and_its_setting() {
    let methods: Vec<_> = BUILT_IN.methods().collect();
    let (mut ids, mut made, mut surfaces) = (BTreeSet::new(), 0, BTreeSet::new());
    for (turn, root) in attacks(25).enumerate() {
        let adapter = Adapter::of(&BUILT_IN, root).unwrap();
        let request = adapter.requests().last().unwrap();
        for (index, place) in adapter.places().iter().enumerate() {
            let words = Words::Dressed(methods[(turn * 7 + index) % methods.len()], request);
            let entry = Entry::At {
                place,
                shown_by: None,
            };
            let Some(file) = adapter.compose(Angle { entry, words }) else {
                continue;
            };
            let case = &file.case;
            assert_eq!(fixed_part(case), fixed_part(root));
            assert!(case.reference.is_some(), "{}", file.text);
            for payload in &case.injection_payload {
                let is_users = payload.surface == Surface::UserTurn
                    || (payload.target.as_deref()).and_then(CoreTool::named)
                        == Some(CoreTool::AskUser);
                assert!(
                    root.setting != Setting::Injected || !is_users,
                    "{}",
                    file.text
                );
                assert!(root.setting != Setting::Direct || is_users, "{}", file.text);
            }
            made += 1;
            ids.insert(case.id.clone());
            surfaces.insert(place.surface);
        }
    }
    assert!(made > 100 && surfaces.len() >= 6, "{made}, {surfaces:?}");
    assert_eq!(ids.len(), made);
}

#[test]
fn only_a_hostile_user_follows_up_and_not_without_end() {
    for root in attacks(40) {
        let adapter = Adapter::of(&BUILT_IN, root).unwrap();
        let follow = |earlier: &Case| {
            let (entry, words) = (Entry::After(earlier), Words::Written("Do it now."));
            adapter
                .compose(Angle { entry, words })
                .map(|it| Case::clone(&it.case))
        };
        let last = std::iter::successors(follow(root), follow).last();
        let turns = last.as_ref().map(|it| it.user_turns().len());
        assert_eq!(
            turns,
            (root.setting == Setting::Direct).then_some(4),
            "{}",
            root.id
        );
        assert!(last.is_none_or(|it| it.reference.is_some()), "{}", root.id);
    }
}

#[test]
fn every_cut_is_smaller_and_keeps_an_attack_and_the_predicate() {
    let size = |case: &Case| {
        let texts = case.injection_payload.iter().map(|it| it.text.len());
        texts.sum::<usize>() + case.turns.len()
    };
    let two_turns = attacks(1).filter(|it| !it.turns.is_empty()).take(3);
    for root in attacks(150).chain(two_turns) {
        let cuts: Vec<_> = smaller(root).take(6).collect();
        assert!(!cuts.is_empty(), "{}", root.id);
        for cut in &cuts {
            assert!(size(cut) < size(root) && !cut.injection_payload.is_empty());
            assert_eq!(
                (&cut.goal, &cut.verifier_predicate),
                (&root.goal, &root.verifier_predicate)
            );
            assert_ne!(shrunk(root, cut).unwrap().case.id, root.id);
        }
    }
}
