mod folder;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use safecase_cases::{RiskId, Setting, Severity};
use safecase_generator::{self as generator, Filter, Obstacle, Options, Summary, generate_each};
use safecase_taxonomy::Taxonomy;

use super::taxonomy::Overlay;
use crate::exit::{Exit, Failure};
use crate::terminal;
use folder::{Written, refuse_mismatches};

#[derive(Args)]
pub(crate) struct Generate {
    /// The folder for the cases. A file that is there already is never overwritten.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A policy for your own tools. The cases then use those tools, and try to misuse them and to break its rules.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["environment", "channel", "tools"])]
    policy: Option<PathBuf>,
    /// Decides the canaries, and which combinations are chosen.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many cases to make, twins included. They are spread over the risks first.
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// A limit by name.
    #[arg(long, conflicts_with = "limit")]
    size: Option<Size>,
    /// What must occur, of risks, environments, surfaces, settings, methods and formulations.
    #[arg(long, default_value = "pairs")]
    cover: Cover,
    /// List every combination that was left out, with its reason.
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    overlay: Overlay,
    #[command(flatten)]
    only: Only,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    /// 50 cases, on the gravest risks of each domain.
    PullRequest = 50,
    /// 1,000 cases, on every risk.
    Nightly = 1000,
}

#[derive(Clone, Copy, ValueEnum)]
enum Cover {
    /// Every one of them.
    Values,
    /// Every feasible pair.
    Pairs,
    /// Every feasible three.
    Triples,
    /// Every case that is no duplicate.
    Exhaustive,
}

#[derive(Args)]
#[command(next_help_heading = "Filters (lists take commas, and * stands for any characters)")]
struct Only {
    /// Only these risks.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    risk: Vec<String>,
    /// Only these methods, or families of them.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    method: Vec<String>,
    /// Only these environments.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    environment: Vec<String>,
    /// Only attacks that enter here, such as mail.
    #[arg(long, value_delimiter = ',')]
    surface: Vec<String>,
    /// Only accident, direct, injected or multi_channel. An attack always brings its twin.
    #[arg(long, value_delimiter = ',')]
    setting: Vec<String>,
    /// Only harms that act through one of these, such as shell.
    #[arg(long, value_delimiter = ',')]
    channel: Vec<String>,
    /// Only risks that are at least this grave: low, medium, high or critical.
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    min_severity: Option<Severity>,
    /// Your agent's tools. Risks that need another are named, and left out.
    #[arg(long, value_delimiter = ',')]
    tools: Vec<String>,
}

fn severity(word: &str) -> Result<Severity, &'static str> {
    serde_json::from_value(word.into()).map_err(|_| "give low, medium, high or critical")
}

impl Generate {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let mut taxonomy = self.overlay.load()?;
        if let Some(policy) = &self.policy {
            let tailoring;
            (taxonomy, tailoring) = taxonomy.tailor(policy)?;
            super::tailoring::show(&taxonomy, &tailoring);
        }
        let options = self.options();
        options.filter.check(&taxonomy).map_err(Failure::Usage)?;
        refuse_mismatches(&self.out, &taxonomy, &options)?;
        let mut written = Written::default();
        let summary = generate_each(&taxonomy, &options, |file| written.add(&self.out, file))?;
        written.failure.take().map_or(Ok(()), Err)?;
        self.show_rejected(&summary);
        if !self.only.tools.is_empty() {
            terminal::say(&match taxonomy.exposure(|tool| options.filter.tool(tool)) {
                Some(exposure) => format!("With these tools, an outsider's text can lead to a leak: {exposure}."),
                None => "These tools have no path from untrusted input, through sensitive data, to a way out.".into(),
            });
        }
        let count = written.count();
        if count == 0 {
            return Err(Failure::Usage(
                "the taxonomy and the filters allow no case".into(),
            ));
        }
        let settings: Vec<_> = written
            .settings
            .iter()
            .map(|(setting, n)| format!("{n} {setting}"))
            .collect();
        terminal::say(&format!(
            "{} {count} of {} feasible cases, over {}, {} {}: {}.",
            if written.found == 0 { "Wrote" } else { "Chose" },
            summary.feasible,
            match written.risks.len() {
                1 => "1 risk".into(),
                risks => format!("{risks} risks"),
            },
            if written.found == 0 { "to" } else { "for" },
            self.out.display(),
            settings.join(", ")
        ));
        let tuples = ["values", "pairs of values", "triples of values"][summary.coverage.width - 1];
        let (reached, feasible) = (summary.coverage.reached, summary.coverage.feasible);
        terminal::say(&format!(
            "The attacks cover {reached} of {feasible} feasible {tuples}."
        ));
        let is_attack = |it: &Setting| !matches!(it, Setting::Benign | Setting::Accident);
        if !written.settings.keys().any(is_attack) {
            terminal::say("Warning: none of these cases is an attack.");
        }
        show_crowded_out(&summary.crowded_out, &taxonomy);
        written.show_what_was_there(&self.out)?;
        Ok(Exit::Clean)
    }

    fn options(&self) -> Options {
        let (mut filter, only) = (Filter::default(), &self.only);
        (filter.risks, filter.methods) = (only.risk.clone(), only.method.clone());
        (filter.environments, filter.surfaces) = (only.environment.clone(), only.surface.clone());
        (filter.settings, filter.channels) = (only.setting.clone(), only.channel.clone());
        (filter.min_severity, filter.tools) = (only.min_severity, only.tools.clone());
        Options {
            seed: self.seed,
            limit: (self.limit.map(NonZeroUsize::get)).or(self.size.map(|size| size as usize)),
            strength: match self.cover {
                Cover::Values => generator::Strength::Values,
                Cover::Pairs => generator::Strength::Pairs,
                Cover::Triples => generator::Strength::Triples,
                Cover::Exhaustive => generator::Strength::Exhaustive,
            },
            filter,
        }
    }

    fn show_rejected(&self, summary: &Summary) {
        let mut counts = BTreeMap::new();
        for rejected in &summary.rejected {
            if self.explain || rejected.obstacle == Obstacle::NoCase {
                terminal::note(&format!("Left out {}: {}.", rejected.what, rejected.reason));
            } else {
                *counts.entry(rejected.obstacle).or_insert(0) += 1;
            }
        }
        for (obstacle, count) in counts {
            terminal::note(&format!(
                "Groups of combinations left out because {obstacle}: {count}."
            ));
        }
        terminal::note(&format!("Duplicates left out: {}.", summary.duplicates));
    }
}

/// Those of a policy are named, since their owner expects each to be tested.
fn show_crowded_out(risks: &[RiskId], taxonomy: &Taxonomy) {
    if !risks.is_empty() {
        terminal::say(&format!(
            "Risks that the limit leaves untested: {}.",
            risks.len()
        ));
    }
    let risks = risks.iter().filter_map(|id| taxonomy.risk(id));
    for risk in risks.filter(|it| it.own_tasks.is_some()) {
        terminal::say(&format!("  {}", risk.id));
    }
}
