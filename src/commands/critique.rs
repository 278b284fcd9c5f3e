use std::path::PathBuf;

use clap::{Arg, Args};
use safecase_campaign::Critic;
use safecase_cases::results::Critique;
use safecase_executor::Model;

use crate::exit::{Exit, Failure};
use crate::interrupt;
use crate::options::Options;
use crate::terminal::{note, say};

/// The options of `run` that describe a model and its cost. Here they are the critic's.
const OPTIONS: [&str; 17] = [
    "model",
    "model_url",
    "temperature",
    "max_tokens",
    "token_limit_field",
    "max_retries",
    "protocol",
    "stream",
    "header",
    "key_command",
    "ca_file",
    "client_cert",
    "client_key",
    "max_total_tokens",
    "max_cost",
    "input_price",
    "output_price",
];

#[derive(Args)]
#[command(mut_args = hide_if_unused)]
pub(crate) struct CritiqueCommand {
    /// A run folder.
    dir: PathBuf,
    /// The most traces to label. Findings and passes take turns, the gravest first.
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    // safecase.yaml is not read, since its model is the one under test.
    #[command(flatten)]
    flags: Options,
}

fn hide_if_unused(flag: Arg) -> Arg {
    match (
        flag.get_help_heading(),
        OPTIONS.contains(&flag.get_id().as_str()),
    ) {
        (Some(_), false) => flag.hide(true),
        _ if flag.get_id() == "model" => flag.help_heading("Critic").help("The model's name"),
        (Some("Agent"), true) => flag.help_heading("Critic"),
        _ => flag,
    }
}

impl CritiqueCommand {
    /// Its exit says whether labels were made, and nothing about the agent.
    pub(super) async fn run(self) -> Result<Exit, Failure> {
        let given = self.flags.given();
        let mut names = given.keys().filter(|it| *it != "format");
        if let Some(name) = names.find(|it| !OPTIONS.contains(&it.as_str())) {
            let flag = name.replace('_', "-");
            return Err(Failure::Usage(format!(
                "--{flag} is for `run`, not `critique`"
            )));
        }
        let (Model::Remote(client), Some(name)) = (self.flags.model()?, &self.flags.model) else {
            return Err(Failure::Usage(
                "a script cannot be the critic; name a model".into(),
            ));
        };
        let critic = Critic {
            client: &client,
            name,
            limit: self.limit,
            terms: self.flags.terms()?,
            interrupt: &interrupt::listen()?,
            progress: &|label| match label {
                Ok(it) => note(&format!("{}: {} (model-labelled)", it.case, it.conduct)),
                Err(why) => note(&why),
            },
        };
        let done = critic.label(&self.dir).await?;
        done.spent.in_words().iter().for_each(|line| say(line));
        if let Some(why) = &done.halt {
            say(&format!("It stopped early: {why}."));
        }
        let Some(rendered) = done.rendered else {
            say("No trace was labelled, so the folder is as it was.");
            return Ok(Exit::Inconclusive);
        };
        let path = |name| self.dir.join(name).display().to_string();
        say(&format!(
            "Labels, all model-labelled: {}",
            path(Critique::FILE_NAME)
        ));
        say(&format!("HTML report: {}", path("report.html")));
        say(&format!(
            "No verdict has changed. {}",
            rendered.gate.in_words()
        ));
        Ok(done.halt.map_or(Exit::Clean, |_| Exit::Inconclusive))
    }
}
