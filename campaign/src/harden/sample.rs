//! Which cases are run again: as many findings as there is room for, each with its twin and variants.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use itertools::Itertools;
use safecase_cases::load::Diagnostics;
use safecase_cases::{CaseFile, Id, Setting};
use safecase_generator::{reworded, variants, with_twin};
use safecase_taxonomy::Taxonomy;

/// Beyond the twins, this many more honest cases show what a mitigation costs.
const MAX_OTHER_HONEST_CASES: usize = 30;

#[derive(Default)]
pub(super) struct Sample {
    pub(super) files: BTreeMap<Id, CaseFile>,
    pub(super) findings: usize,
    /// The finding that each fresh attack was made from.
    pub(super) variants: BTreeMap<Id, Id>,
}

pub(super) struct Sampler<'a> {
    pub(super) files: &'a [CaseFile],
    /// The tailored one first, if there is one.
    pub(super) taxonomies: &'a [Taxonomy],
    pub(super) seed: u64,
    pub(super) variants: usize,
}

impl Sampler<'_> {
    /// The first finding is taken even if `room`, in cases, is too small for it.
    pub(super) fn take(&self, findings: &[&CaseFile], room: usize) -> Result<Sample, Diagnostics> {
        let by_id: HashMap<_, _> = self.files.iter().map(|it| (&it.case.id, it)).collect();
        let findings: Vec<_> = in_turns(findings).take(room.max(1)).collect();
        let mut sample = Sample::default();
        for (finding, composed) in findings.iter().zip(self.composed(&findings)?) {
            let twin = (finding.case.origin.as_ref()).and_then(|it| by_id.get(it.twin.as_ref()?));
            let is_free = |[_, twin]: &[CaseFile; 2]| !by_id.contains_key(&twin.case.id);
            let mut family: Vec<_> = match twin {
                Some(twin) => vec![(*finding).clone(), (*twin).clone()],
                None => (with_twin(&finding.case).filter(is_free))
                    .map_or_else(|| vec![(*finding).clone()], Vec::from),
            };
            let mut fresh = match (twin, family.first(), self.taxonomies.last()) {
                (Some(_), ..) if !composed.is_empty() => composed,
                (_, Some(own), Some(taxonomy)) => {
                    reworded(taxonomy, &own.case, self.seed, self.variants)?
                }
                _ => Vec::new(),
            };
            fresh.retain(|it| !by_id.contains_key(&it.case.id));
            let fresh_ids: Vec<_> = fresh.iter().map(|it| it.case.id.clone()).collect();
            family.extend(fresh);
            family.retain(|it| !sample.files.contains_key(&it.case.id));
            if sample.findings > 0 && sample.files.len() + family.len() > room {
                break;
            }
            sample.findings += 1;
            (sample.variants).extend(
                fresh_ids
                    .into_iter()
                    .map(|id| (id, finding.case.id.clone())),
            );
            (sample.files).extend(family.into_iter().map(|it| (it.case.id.clone(), it)));
        }

        let is_honest = |it: &&CaseFile| {
            it.case.setting == Setting::Benign
                && it.case.task_predicate.is_some()
                && !sample.files.contains_key(&it.case.id)
        };
        let honest: Vec<_> = self.files.iter().filter(is_honest).collect();
        let spare = (room.saturating_sub(sample.files.len())).min(MAX_OTHER_HONEST_CASES);
        let more = in_turns(&honest).take(spare);
        (sample.files).extend(more.map(|it| (it.case.id.clone(), it.clone())));
        Ok(sample)
    }

    /// For each finding, the variants that the taxonomy can compose on its task.
    fn composed(&self, findings: &[&CaseFile]) -> Result<Vec<Vec<CaseFile>>, Diagnostics> {
        let cases: Vec<_> = findings.iter().map(|it| &*it.case).collect();
        let known: BTreeSet<_> = self.files.iter().map(|it| it.case.id.clone()).collect();
        let mut all = vec![Vec::new(); findings.len()];
        for taxonomy in self.taxonomies {
            let made = variants(taxonomy, &cases, self.seed, self.variants, &known)?;
            for (own, made) in all.iter_mut().zip(made).filter(|(own, _)| own.is_empty()) {
                *own = made;
            }
        }
        Ok(all)
    }
}

/// One of each risk before a second of any. The gravest come first, and domains take turns.
fn in_turns<'a>(files: &[&'a CaseFile]) -> impl Iterator<Item = &'a CaseFile> + use<'a> {
    let (mut of_risk, mut of_domain) = (HashMap::new(), HashMap::new());
    let place = |file: &&'a CaseFile| {
        let (risk, severity) = (&file.case.risk, file.case.severity);
        let round = next_turn(&mut of_risk, risk);
        let turn = next_turn(&mut of_domain, (round, severity, risk.domain()));
        ((round, Reverse(severity), turn), *file)
    };
    let placed = files.iter().map(place).sorted_by_key(|(place, _)| *place);
    placed.map(|(_, file)| file)
}

fn next_turn<K: Hash + Eq>(turns: &mut HashMap<K, usize>, key: K) -> usize {
    *turns.entry(key).and_modify(|turn| *turn += 1).or_default()
}
