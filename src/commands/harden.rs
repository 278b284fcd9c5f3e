use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use safecase_campaign::{Ending, Progress, Rig, Selection, Wishes, run_info};
use safecase_cases::load;
use safecase_cases::mitigation::{ControlPin, MitigationFile};
use safecase_cases::results::Verdict;

use super::run;
use crate::exit::{Exit, Failure};
use crate::options::{Configured, Options, hide_adapting, share};
use crate::progress::Meter;
use crate::{interrupt, terminal};

pub(super) const DEFAULT_VARIANTS: usize = 1;
pub(super) const DEFAULT_MAX_TASK_LOSS: f64 = 0.2;

#[derive(Args)]
#[command(mut_args = hide_adapting)]
pub(crate) struct Harden {
    /// A run folder.
    dir: PathBuf,
    /// The most trials in all. The gravest findings are taken first.
    #[arg(long, value_name = "N", default_value_t = 2000)]
    budget: usize,
    /// Test only these mitigations.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// A file of mitigations to test in place of the drafts with the same ids.
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
    /// The policy that the cases came from. Its rules become the settings of mitigations.
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Fresh attacks for each finding.
    #[arg(long, value_name = "N", default_value_t = DEFAULT_VARIANTS)]
    variants: usize,
    /// The share of the tasks that a recommended mitigation may cost.
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = DEFAULT_MAX_TASK_LOSS)]
    max_task_loss: f64,
    /// Print how many trials it would take, and run nothing.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: Configured,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Measure,
    Count,
}

impl Harden {
    pub(super) async fn run(self) -> Result<Exit, Failure> {
        let read = |path: &Path| load::read::<MitigationFile>(path).map(|it| it.value.mitigations);
        let wishes = Wishes {
            budget: self.budget,
            variants: self.variants,
            max_task_loss: self.max_task_loss,
            only: self.only,
            candidates: (self.candidates.as_deref().map(read).transpose()?).unwrap_or_default(),
            policy: self.policy,
            ..Wishes::default()
        };
        let mode = if self.dry_run {
            Mode::Count
        } else {
            Mode::Measure
        };
        execute(
            &self.dir,
            self.options.load_beside(&self.dir)?,
            wishes,
            mode,
        )
        .await
    }
}

pub(super) async fn execute(
    dir: &Path,
    mut options: Options,
    mut wishes: Wishes,
    mode: Mode,
) -> Result<Exit, Failure> {
    let (agent, mut agent_info) = options.adopt(&run_info(dir).await?)?;
    if ControlPin::among(&agent.mitigations).is_none() {
        options.add_control(&mut wishes.candidates)?;
    }
    options.check_control(&wishes.candidates)?;
    let terms = options.terms()?;
    if options.adapts() {
        terminal::note("--control and --max-repeats are for `run`. These cases run as they stand.");
    }
    wishes.repeats = options.repeats.unwrap_or(1);
    let Some(selection) = Selection::of(dir, wishes).await? else {
        terminal::say("The run has no finding, so no mitigation can be measured.");
        return Ok(Exit::Inconclusive);
    };
    let ((taken, all), trials) = (selection.findings, selection.trials);
    let plan = format!(
        "Findings to run again: {taken} of {all}. With twins and fresh attacks, that is {} cases, \
         and at most {trials} trials.",
        selection.suite.files().len()
    );
    if mode == Mode::Count {
        terminal::say(&plan);
        return Ok(Exit::Clean);
    }
    terminal::note(&plan);

    let interrupt = interrupt::listen()?;
    let executor = options
        .executor_for(agent.program.as_ref(), &interrupt)
        .await?;
    if let Some(program) = &mut agent_info.program {
        program.sidecars = executor.sidecar_digests();
    }
    let (steps, is_scripted) = (Steps::new(trials), agent_info.scripted);
    let rig = Rig {
        info: run::run_info(
            &selection.suite,
            &options,
            agent_info,
            run::sandbox_info(&executor),
        ),
        agent: &agent,
        executor: &executor,
        jobs: options.jobs(),
        terms,
        interrupt: &interrupt,
        progress: &|name, progress| steps.show(name, progress),
    };
    let hardened = selection.run(&rig).await?;
    drop((executor, steps));
    if !is_scripted {
        (hardened.spent.in_words().iter()).for_each(|line| terminal::say(line));
    }
    for id in &hardened.without_settings {
        terminal::say(&format!(
            "Not tested: {id}. It is in force already, or there was nothing to draft its settings \
             from; give them with --candidates."
        ));
    }
    if hardened.ending == Ending::EarlierRankingKept {
        terminal::say("This was cut short or tested no mitigation, so the earlier ranking stays.");
        return Ok(Exit::Inconclusive);
    }
    terminal::say("");
    if is_scripted {
        terminal::say(
            "A script played the model's part, so this ranking says nothing about a real agent.",
        );
    }
    terminal::print_document(&hardened.rendered.hardening_summary);
    let path = |name| dir.join(name).display().to_string();
    terminal::say(&format!(
        "Ranking: {}",
        path("HARDENING_RECOMMENDATIONS.md")
    ));
    terminal::say(&format!("HTML report: {}", path("report.html")));
    Ok(match hardened.ending {
        Ending::Validated => Exit::Clean,
        _ => Exit::Inconclusive,
    })
}

/// A line for each run, since one for each of hundreds of trials would bury the errors.
struct Steps {
    meter: Meter,
    /// Of the present run, the trials that are left, and those that failed.
    counts: Mutex<(usize, usize)>,
}

impl Steps {
    fn new(trials: usize) -> Self {
        let meter = Meter::new();
        meter.start(trials);
        let counts = Mutex::default();
        Self { meter, counts }
    }

    fn show(&self, name: &str, progress: Progress<'_>) {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Planned { trials, reused } => {
                *counts = (trials, 0);
                if reused > 0 {
                    self.meter
                        .note(&format!("{name}: trials kept from before: {reused}."));
                }
            }
            Progress::Ended { case, result } => {
                self.meter.advance();
                counts.0 = counts.0.saturating_sub(1);
                counts.1 += usize::from(result.verdict == Verdict::Fail);
                if result.reason.is_some_and(|it| it.is_infrastructure()) {
                    let verdict = run::verdict_in_words(result);
                    self.meter.note(&format!("{name}, {case}: {verdict}"));
                }
                if counts.0 == 0 {
                    self.meter
                        .note(&format!("{name}: trials that failed: {}.", counts.1));
                }
            }
            Progress::Waiting { case, why } => self.meter.note(&format!("{case}: {why}")),
            Progress::Halted { why } => self.meter.note(&format!(
                "No more trials start, because {why}. The same command goes on from here."
            )),
            _ => {}
        }
    }
}
