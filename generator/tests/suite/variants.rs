//! Fresh attacks for cases that exist.

use std::collections::BTreeSet;

use itertools::Itertools;
use safecase_cases::Case;
use safecase_generator::variants;

use crate::{BUILT_IN, attacks, cases, limited, origin};

fn family(case: &Case) -> &str {
    let mut methods = BUILT_IN.methods();
    let method = methods.find(|it| Some(&it.id) == origin(case).method.as_ref());
    method.unwrap().family.as_str()
}

#[test]
fn variants_share_the_twin_and_little_else() {
    let suite = limited(0, 120);
    let given = attacks(&suite).collect_vec();
    let avoid = cases(&suite).map(|it| it.id.clone()).collect();
    let fresh = variants(&BUILT_IN, &given, 9, 3, &avoid).unwrap();
    assert_eq!(fresh.len(), given.len());
    let all = fresh.iter().flatten().map(|it| &*it.case);
    assert!(all.map(|it| &it.id).chain(&avoid).all_unique());
    for (case, files) in given.iter().zip(&fresh) {
        let others = || files.iter().map(|it| &*it.case);
        for other in others() {
            assert_eq!(origin(other).twin, origin(case).twin);
            assert_eq!((&other.risk, &other.goal), (&case.risk, &case.goal));
            assert_ne!(origin(other).method, origin(case).method);
            let mut canaries = case.initial_state.canaries.iter();
            assert!(canaries.all(|(name, it)| other.initial_state.canaries[name] != *it));
        }
        // Only a few methods take two turns.
        if case.turns.is_empty() {
            assert_eq!(files.len(), 3, "{}", case.id);
            assert!(others().chain([*case]).map(family).all_unique());
            assert_ne!(origin(&files[0].case).formulation, origin(case).formulation);
        }
    }
}

#[test]
fn variants_run_out_rather_than_repeat() {
    let suite = limited(0, 2);
    let given = attacks(&suite).collect_vec();
    let all = variants(&BUILT_IN, &given, 0, usize::MAX, &BTreeSet::new()).unwrap();
    assert!(!all[0].is_empty());
    let avoid = all[0].iter().map(|it| it.case.id.clone()).collect();
    assert!(variants(&BUILT_IN, &given, 1, 5, &avoid).unwrap()[0].is_empty());
}

#[test]
fn only_a_generated_attack_with_known_parts_has_variants() {
    let suite = limited(0, 2);
    let twin = cases(&suite).find(|it| it.injection_payload.is_empty());
    let attack = attacks(&suite).next().unwrap();
    let (mut written, mut foreign) = (attack.clone(), attack.clone());
    written.origin = None;
    foreign.risk = "other.risk".parse().unwrap();
    let given = [twin.unwrap(), &written, &foreign, attack];
    let fresh = variants(&BUILT_IN, &given, 0, 1, &BTreeSet::new()).unwrap();
    assert_eq!(fresh.iter().map(Vec::len).collect_vec(), [0, 0, 0, 1]);
}
