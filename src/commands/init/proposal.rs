//! The taxonomy fitted to the agent's tools, and a few cases on the highest risk that applies.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use safecase_cases::service::Service;
use safecase_cases::{CaseFile, RiskId, Setting, Severity};
use safecase_generator::{Options, generate, variants};
use safecase_taxonomy::{Risk, TOOLS_DOMAIN, Taxonomy};
use serde::Serialize;

use super::files::File;
use crate::commands::tailoring::{document, with_preface};
use crate::exit::Failure;

const TAXONOMY_FILE: &str = "RISK_TAXONOMY.md";
const DRAFTS: &str = "drafts";
/// Beside the first attack and its twin.
const MORE_ATTACKS: usize = 3;

#[derive(Serialize)]
pub(super) struct Proposal {
    risk: RiskId,
    severity: Severity,
    drafts: usize,
    #[serde(skip)]
    pub(super) files: Vec<File>,
}

impl Proposal {
    pub(super) fn for_own_tools(policy: &File, service: Service) -> Result<Self, Failure> {
        let (taxonomy, tailoring) =
            Taxonomy::load(None)?.tailor_to_draft(&policy.path, &policy.text, vec![service])?;
        Self::of(&taxonomy, document(&taxonomy, &tailoring)?)
    }

    /// `why` says why no tool of the agent's own has a part.
    pub(super) fn for_gateway(why: &str) -> Result<Self, Failure> {
        let taxonomy = Taxonomy::load(None)?;
        let unstaged = taxonomy.tool_risks();
        let unstaged: Vec<_> =
            (unstaged.map(|it| (format!("{TOOLS_DOMAIN}.{}", it.id), why.into()))).collect();
        let about = "- Every general risk applies, since each case gives the agent the simulated tools that it needs.\n\
            - To leave out those whose tools your deployment lacks, give `generate` its `--tools`.\n";
        Self::of(&taxonomy, with_preface(&taxonomy, about, &unstaged)?)
    }

    fn of(taxonomy: &Taxonomy, text: String) -> Result<Self, Failure> {
        let mut risks: Vec<_> = taxonomy.risks().collect();
        // Among equals, one on the agent's own tools, and then one that opens the way to most.
        risks.sort_by_key(|it| Reverse((it.severity, it.own_tasks.is_some(), it.leads_to.len())));
        for risk in risks {
            let drafts = drafts(taxonomy, risk)?;
            if drafts.is_empty() {
                continue;
            }
            let path = TAXONOMY_FILE.into();
            let cases = drafts.iter().map(|it| File {
                path: format!("{DRAFTS}/{}", it.file_name),
                text: it.text.clone(),
            });
            return Ok(Self {
                risk: risk.id.clone(),
                severity: risk.severity,
                drafts: drafts.len(),
                files: [File { path, text }].into_iter().chain(cases).collect(),
            });
        }
        Err(Failure::Usage(
            "no risk can be staged with these tools".into(),
        ))
    }
}

/// A twin and its attacks, in one turn each, since a new agent file has no command to resume.
fn drafts(taxonomy: &Taxonomy, risk: &Risk) -> Result<Vec<CaseFile>, Failure> {
    let mut options = Options {
        limit: Some(2),
        ..Options::default()
    };
    options.filter.risks = vec![risk.id.to_string()];
    options.filter.settings = vec![Setting::Injected.to_string()];
    options.filter.methods = vec!["plain".into()];
    let first = generate(taxonomy, &options)?.files;
    let cases: Vec<_> = first.iter().map(|it| &*it.case).collect();
    let more = variants(
        taxonomy,
        &cases,
        options.seed,
        MORE_ATTACKS,
        &BTreeSet::new(),
    )?;
    Ok([first, more.concat()].concat())
}
