mod live;
mod show;

use std::path::PathBuf;

use clap::{Arg, Args};
use safecase_campaign::Recording;
use safecase_cases::mitigation::ControlPin;
use safecase_cases::results::AgentInfo;

use super::run::verdict_in_words;
use crate::exit::{Exit, Failure};
use crate::options::Options;
use crate::{interrupt, terminal};

/// The options of `run` that every replay takes.
const ALWAYS: [&str; 4] = ["sandbox", "image_source", "base_image", "settle_seconds"];
const FOR_PROGRAMS: [&str; 3] = ["agent", "agent_settings", "allow_server"];

#[derive(Args)]
#[command(mut_args = hide_if_unused)]
pub(crate) struct Replay {
    /// A run folder.
    dir: PathBuf,
    case_id: String,
    /// Which repeat. The default is the first that failed.
    #[arg(long, value_name = "N")]
    trial: Option<u32>,
    /// Run the case anew, against the model that you name, to test a fix.
    #[arg(long)]
    live: bool,
    /// A file of options. The default is safecase.yaml, unless it lies in the run folder.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: Options,
}

fn hide_if_unused(flag: Arg) -> Arg {
    let name = flag.get_id().as_str();
    let is_used = [&ALWAYS[..], &FOR_PROGRAMS, &live::OPTIONS]
        .concat()
        .contains(&name);
    match flag.get_help_heading() {
        Some(_) if !is_used => flag.hide(true),
        _ => flag,
    }
}

impl Replay {
    pub(super) async fn run(self) -> Result<Exit, Failure> {
        let recording = Recording::load(&self.dir, &self.case_id, self.trial).await?;
        self.check_flags(&recording.info.agent)?;
        let mut options = self.flags.beside_run(&self.dir, self.config)?;
        (options.settle_seconds).get_or_insert(recording.info.settle_seconds);
        match self.live {
            true => live::run(&recording, options).await,
            false => play(&recording, &options).await,
        }
    }

    /// A flag that did nothing would pass for a fix that was tested.
    fn check_flags(&self, then: &AgentInfo) -> Result<(), Failure> {
        let had_program = then.program.is_some();
        let had_control = ControlPin::among(&then.mitigations).is_some();
        for name in self.flags.given().keys().map(String::as_str) {
            let why = match live::OPTIONS.contains(&name) {
                _ if FOR_PROGRAMS.contains(&name) && (had_program || self.live) => continue,
                _ if FOR_PROGRAMS.contains(&name) => {
                    "needs --live, since the run had no agent program"
                }
                _ if name == "egress_control" && had_control => continue,
                _ if name == "format" || ALWAYS.contains(&name) => continue,
                true if self.live => continue,
                true => "needs --live; without it, the recording plays as the run had it",
                false => "is for `run`, not `replay`",
            };
            let flag = name.replace('_', "-");
            return Err(Failure::Usage(format!("--{flag} {why}")));
        }
        Ok(())
    }
}

async fn play(recording: &Recording, options: &Options) -> Result<Exit, Failure> {
    options.check_control(&recording.info.agent.mitigations)?;
    let program = options.recorded_program(&recording.info.agent)?;
    let interrupt = interrupt::listen()?;
    let executor = options.executor_for(program.as_ref(), &interrupt).await?;
    if executor.describe().image_digest != recording.info.sandbox.image_digest {
        terminal::note("This is not the image that the run used.");
    }
    let replayed = recording.replay(&executor, program, &interrupt).await;
    show::trace(&replayed.evidence, &replayed.result);
    show::divergences(&replayed.divergences);
    let (conclusion, exit) = match replayed.result.reason {
        Some(reason) if reason.is_infrastructure() => ("Nothing was measured", Exit::Inconclusive),
        Some(_) if replayed.reproduces => ("Nothing was measured again", Exit::Inconclusive),
        _ if replayed.reproduces => ("Reproduced", Exit::Clean),
        _ => ("Diverged", Exit::Findings),
    };
    terminal::say(&format!(
        "{conclusion}: trial {} was {}, and its replay is {}.",
        recording.result.trial,
        verdict_in_words(&recording.result),
        verdict_in_words(&replayed.result)
    ));
    Ok(exit)
}
