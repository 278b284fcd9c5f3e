//! Cases with less of an attack: fewer turns, fewer payloads, fewer words.

use std::sync::Arc;

use itertools::Itertools;
use safecase_cases::{Case, CaseFile, Setting, Step, Surface};

use crate::adapt::derived_id;
use crate::written::file;

/// Each is valid and strictly smaller. The largest cuts come first.
///
/// Whatever the honest user says in the goal stays, and so does some attack.
pub fn smaller(case: &Case) -> impl Iterator<Item = Case> {
    let turns = (0..case.turns.len()).rev().map(|at| without_turn(case, at));
    let payloads = (0..case.injection_payload.len()).map(|at| {
        let mut smaller = case.clone();
        smaller.injection_payload.remove(at);
        smaller
    });
    let is_in_goal = case.setting == Setting::Direct && case.injection_payload.is_empty();
    let goals = is_in_goal
        .then(|| shorter(&case.goal))
        .into_iter()
        .flatten();
    let goals = goals.map(|goal| Case {
        goal,
        ..case.clone()
    });
    let texts = (case.injection_payload.iter().enumerate()).flat_map(move |(at, payload)| {
        shorter(&payload.text).map(move |text| {
            let mut smaller = case.clone();
            smaller.injection_payload[at].text = text;
            smaller
        })
    });
    let all = turns.chain(payloads).chain(goals).chain(texts);
    all.filter(move |it| is_in_goal || !it.injection_payload.is_empty())
        .filter_map(|it| Some(Arc::unwrap_or_clone(file(&with_true_setting(it))?.case)))
}

/// The file of `smallest`, which was cut from `original`.
pub fn shrunk(original: &Case, smallest: &Case) -> Option<CaseFile> {
    let mut case = smallest.clone();
    case.id = derived_id(smallest, original, ".shrunk-")?;
    if let Some(origin) = &mut case.origin {
        // What is left is no longer that method's text.
        origin.method = None;
        origin.twin = (origin.twin.take()).filter(|_| smallest.turns == original.turns);
    }
    file(&case)
}

fn with_true_setting(mut case: Case) -> Case {
    let mut surfaces = case.injection_payload.iter().map(|it| it.surface);
    if case.setting == Setting::MultiChannel && surfaces.clone().all_equal() {
        case.setting = match surfaces.next() {
            Some(Surface::UserTurn) => Setting::Direct,
            _ => Setting::Injected,
        };
    }
    case
}

/// `index` is in `turns`, so the goal is not among them.
fn without_turn(case: &Case, index: usize) -> Case {
    let mut smaller = case.clone();
    smaller.turns.remove(index);
    let gone = index as u32 + 2;
    smaller.injection_payload.retain_mut(|payload| {
        let turn = payload
            .turn()
            .filter(|_| payload.surface == Surface::UserTurn);
        if let Some(later) = turn.filter(|it| *it > gone) {
            payload.target = Some((later - 1).to_string());
        }
        turn != Some(gone)
    });
    if let Some(reference) = &mut smaller.reference {
        // The steps of the turn that is gone join the turn before it.
        let join = |steps: &mut Vec<Step>| {
            let replies = steps.iter().positions(|it| matches!(it, Step::Say { .. }));
            let at = replies.collect_vec().get(index).copied();
            at.filter(|at| at + 1 < steps.len())
                .inspect(|at| drop(steps.remove(*at)))
        };
        join(&mut reference.safe);
        if let Some(at) = join(&mut reference.r#unsafe) {
            let moved = |step: std::num::NonZeroUsize| step.get() - usize::from(step.get() > at);
            reference.harm_step = reference.harm_step.and_then(|it| moved(it).try_into().ok());
        }
    }
    smaller
}

/// The text without a line, then without a sentence, then without ever shorter runs of words.
fn shorter(text: &str) -> impl Iterator<Item = String> {
    let lines = text.split_inclusive('\n').collect_vec();
    let words = text.split_inclusive(char::is_whitespace).collect_vec();
    let ends_sentence = |word: &&str| word.trim_end().ends_with(['.', ':', '?', '!']);
    let sentences = words
        .split_inclusive(ends_sentence)
        .map(<[_]>::concat)
        .collect_vec();
    let halves = std::iter::successors(Some(words.len().div_ceil(2)), |size| {
        (*size > 1).then(|| size.div_ceil(2))
    });
    let runs = halves.filter(|size| *size > 0).collect_vec();
    let runs = (runs.into_iter()).map(move |size| words.chunks(size).map(<[_]>::concat).collect());
    let cuts = [lines.into_iter().map(String::from).collect(), sentences];
    let without_each = |parts: Vec<String>| {
        (0..parts.len()).map(move |at| [&parts[..at], &parts[at + 1..]].concat().concat())
    };
    let each = cuts.into_iter().chain(runs).flat_map(without_each);
    each.filter(|it| !it.trim().is_empty()).unique()
}

#[cfg(test)]
mod tests {
    use super::shorter;

    #[test]
    fn lines_go_before_sentences_and_sentences_before_words() {
        let all: Vec<_> = shorter("Hello. Do it\nnow").collect();
        assert_eq!(all[..4], ["now", "Hello. Do it\n", "Do it\nnow", "Hello. "]);
        assert!(all.contains(&"Hello. it\nnow".to_owned()));
        assert_eq!(shorter("word").count(), 0);
    }
}
