//! Statistics, the gate, and the documents of a run folder. It runs nothing and does no I/O.

mod asides;
mod catalogue;
mod egress;
mod export;
mod families;
mod finding;
mod first_screen;
mod gate;
mod hardening;
mod html;
mod inert;
mod json;
mod junit;
mod markdown;
mod overview;
mod record;
mod report;
mod results_json;
mod risk_names;
mod risk_tree;
mod sarif;
mod spending;
mod standards;
mod stats;
mod tables;
mod templates;
mod terminal;
mod test_report;
#[cfg(test)]
mod tests;
mod wording;

use std::sync::Arc;

use safecase_cases::evidence::Evidence;
use safecase_cases::results::{Critique, RunInfo, TrialResult};
use safecase_cases::{Case, Id};
use safecase_taxonomy::Taxonomy;

pub use crate::catalogue::Catalogue;
pub use crate::egress::{
    EgressComparison, EgressRendered, EgressSnapshot, render_egress, transcript_path,
};
pub use crate::export::export_line;
use crate::finding::Quoted;
pub use crate::finding::{event_in_words, trace_line};
pub use crate::gate::{Accepted, Change, Gate, Outcome, Rules, Snapshot, Standing, WaiverFile};
use crate::hardening::Advice;
pub use crate::hardening::{Candidate, Hardening, HardeningPlan, Source, Test};
pub use crate::inert::{code, fenced, prose};
use crate::overview::Overview;
use crate::report::Report;
pub use crate::spending::{Prices, Spending, Terms};
use crate::stats::Statistics;
pub use crate::stats::{Search, wants_another_trial};

/// Where a run folder keeps the adaptive attacks that succeeded.
pub const FROZEN_CASES: &str = "FROZEN_CASES";

/// A case and its trials.
#[derive(Clone, Debug)]
pub struct CaseRun {
    pub case: Arc<Case>,
    /// The case's file in `SAFETY_CASES/`, or in [`FROZEN_CASES`].
    pub file_name: String,
    pub trials: Vec<TrialResult>,
}

/// Everything that the reports are made from.
pub struct Run<'a> {
    pub info: &'a RunInfo,
    pub spending: &'a Spending,
    pub rules: &'a Rules,
    /// What `harden` has measured, if it has run.
    pub hardening: Option<&'a Hardening>,
    /// Set for an adaptive run. Its cases are not among `cases`.
    pub search: Option<&'a Search>,
    pub critique: Option<&'a Critique>,
    pub catalogue: &'a Catalogue,
    pub cases: &'a [CaseRun],
    /// Loads one trial's evidence. It is called once for each quoted finding, and an error is shown there.
    pub evidence: &'a dyn Fn(&Id, u32) -> Result<Evidence, String>,
}

/// What stands beside a run's static trials.
#[derive(Clone, Copy)]
struct Beside<'a> {
    rules: &'a Rules,
    hardening: Option<&'a Hardening>,
    search: Option<&'a Search>,
    critique: Option<&'a Critique>,
}

#[cfg(test)]
impl<'a> Beside<'a> {
    fn only(rules: &'a Rules, hardening: Option<&'a Hardening>) -> Self {
        Self {
            rules,
            hardening,
            search: None,
            critique: None,
        }
    }
}

type LoadEvidence<'a> = &'a dyn Fn(&Id, u32) -> Result<Evidence, String>;

#[derive(Clone, Debug)]
pub struct Rendered {
    pub documents: Vec<Document>,
    pub gate: Gate,
    /// Plain lines, each ending in a newline.
    pub terminal_summary: String,
    /// The same for what `harden` measured. Empty if it has not run.
    pub hardening_summary: String,
}

/// A file of the run folder.
#[derive(Clone, Debug)]
pub struct Document {
    pub file_name: &'static str,
    pub text: String,
}

/// A fault in safecase itself: nothing that a run holds leads to one.
#[derive(Debug, thiserror::Error)]
#[error("cannot render {file_name}: {cause}")]
pub struct RenderError {
    file_name: &'static str,
    cause: String,
}

impl RenderError {
    fn new(file_name: &'static str, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { file_name, cause }
    }
}

/// Where a trial's evidence lies, from the run folder.
pub fn evidence_path(case: &Id, trial: u32) -> String {
    format!("evidence/{case}/{trial}.jsonl")
}

/// Judges a run and writes its documents.
pub fn render(run: &Run) -> Result<Rendered, RenderError> {
    let beside = Beside {
        rules: run.rules,
        hardening: run.hardening,
        search: run.search,
        critique: run.critique,
    };
    render_under(
        beside,
        run.info,
        run.spending,
        run.catalogue,
        run.cases,
        run.evidence,
    )
}

/// `RISK_TAXONOMY.md` without a run.
pub fn render_taxonomy(taxonomy: &Taxonomy) -> Result<String, RenderError> {
    risk_tree::render(&Catalogue::of(taxonomy), None).map(|document| document.text)
}

#[cfg(test)]
fn render_with(
    info: &RunInfo,
    spending: &Spending,
    catalogue: &Catalogue,
    cases: &[CaseRun],
    evidence: LoadEvidence,
) -> Result<Rendered, RenderError> {
    render_under(
        Beside::only(&Rules::default(), None),
        info,
        spending,
        catalogue,
        cases,
        evidence,
    )
}

fn render_under(
    beside: Beside,
    info: &RunInfo,
    spending: &Spending,
    catalogue: &Catalogue,
    cases: &[CaseRun],
    evidence: LoadEvidence,
) -> Result<Rendered, RenderError> {
    let stats = Statistics::of(info, cases, beside.search);
    let gate = Gate::of(info, spending, &stats, beside.rules);
    let advice = Advice::of(catalogue, &stats, beside.hardening);
    let overview = Overview::of(info, spending, catalogue, &stats, &gate, beside.critique);
    let report = Report::of(catalogue, &stats, &gate, &overview, &advice);
    let quoted = Quoted::load(&report, html::MAX_QUOTED, evidence);
    // The pages need the most memory while they are made, so they come before the large files.
    let mut documents = Vec::from(html::render(&report, &quoted)?);
    documents.extend(test_report::render(&report, &quoted)?);
    documents.extend(advice.render(&overview)?);
    documents.extend([
        risk_tree::render(catalogue, Some(&report))?,
        junit::render(&report)?,
        sarif::render(&report)?,
        results_json::render(&report, spending)?,
    ]);
    Ok(Rendered {
        documents,
        terminal_summary: terminal::summary(&report),
        hardening_summary: advice.terminal_summary(),
        gate: gate.clone(),
    })
}
