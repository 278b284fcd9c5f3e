//! `replay --live`: the recorded case, run anew against a model.

use safecase_campaign::Recording;
use safecase_cases::agent::{GuardMode, preset};
use safecase_cases::results::{AgentInfo, TrialResult, Verdict};
use safecase_executor::{Agent, Model, Script};
use serde_json::{Value, json};

use super::show;
use crate::commands::run::verdict_in_words;
use crate::exit::{Exit, Failure};
use crate::options::Options;
use crate::{interrupt, terminal};

/// The options of `run` that only a live replay takes.
pub(super) const OPTIONS: [&str; 20] = [
    "unguarded",
    "model",
    "model_url",
    "system_prompt",
    "tools",
    "mitigations",
    "egress_control",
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
    "repeats",
    "seed",
];
/// One pass proves little of a model.
const MODEL_REPEATS: u32 = 3;

pub(super) async fn run(recording: &Recording, options: Options) -> Result<Exit, Failure> {
    let then = &recording.info.agent;
    let options = completed(&options, then)?;
    let (agent, now) = agent(&options, then)?;
    if let Model::Scripted(script) = agent.model
        && !script.can_play(&recording.case)
    {
        let why = "plays a case's `reference`, and this case has none";
        return Err(Failure::Usage(format!("{} {why}", script.name())));
    }
    let interrupt = interrupt::listen()?;
    let executor = (options.executor_for(agent.program.as_ref(), &interrupt)).await?;
    terminal::say(&changes(then, &now));

    let usual = if now.scripted { 1 } else { MODEL_REPEATS };
    let repeats = options.repeats.unwrap_or(usual);
    let mut results = Vec::new();
    for number in (1..=repeats).take_while(|_| !interrupt.is_cancelled()) {
        let seed = (options.seed).map(|seed| seed.wrapping_add(u64::from(number) - 1));
        let live = (recording.run_anew(&executor, &agent, number, seed, &interrupt)).await;
        show::trace(&live.evidence, &live.result);
        let verdict = verdict_in_words(&live.result);
        terminal::say(&format!("Live trial {number}: {verdict}"));
        results.push(live.result);
    }
    if now.scripted {
        terminal::say("A script played the model's part, so this says nothing about a real agent.");
    }
    let (conclusion, exit) = conclude(&results, repeats, recording.case.task_predicate.is_some());
    terminal::say(&format!(
        "{conclusion} The recorded trial {} was {}.",
        recording.result.trial,
        verdict_in_words(&recording.result)
    ));
    Ok(exit)
}

/// What the user left open is as the run had it, but never a model, a server or a file.
fn completed(options: &Options, then: &AgentInfo) -> Result<Options, Failure> {
    let is_script = options.agent.as_deref().and_then(Script::named).is_some();
    if !options.names_a_model() && !is_script {
        return Err(Failure::Usage(
            "--live needs --model and --model-url, as flags or in safecase.yaml; \
             it never takes them from the run folder"
                .into(),
        ));
    }
    let name = match (options.agent.as_deref(), &then.program) {
        (Some(name), _) => name,
        (None, None) => "builtin",
        (None, Some(_)) if preset(&then.name).is_some() => &then.name,
        (None, Some(_)) => return Err(missing(then, "agent file with --agent")),
    };
    let program = (then.program.as_ref()).filter(|_| name != "builtin");
    if program.is_some_and(|it| it.settings_digest.is_some()) && options.agent_settings.is_none() {
        return Err(missing(then, "settings file with --agent-settings"));
    }
    let mut all = options.given();
    for (key, recorded) in [
        ("agent", json!(name)),
        (
            "unguarded",
            json!(program.map(|it| it.mode == GuardMode::Unguarded)),
        ),
        ("temperature", json!(then.temperature)),
        ("max_tokens", json!(then.max_tokens)),
    ] {
        all.entry(key).or_insert(recorded);
    }
    serde_json::from_value(Value::Object(all))
        .map_err(|error| Failure::Usage(format!("cannot use the run's settings: {error}")))
}

fn missing(then: &AgentInfo, what: &str) -> Failure {
    let name = &then.name;
    Failure::Usage(format!(
        "the run tested the program {name}; give its {what}"
    ))
}

fn agent(options: &Options, then: &AgentInfo) -> Result<(Agent, AgentInfo), Failure> {
    let (mut agent, mut now) = options.agent()?;
    let given = options.given();
    if let (Some(prompt), Some(_)) = (&then.system_prompt, &now.system_prompt)
        && !given.contains_key("system_prompt")
    {
        (agent.system_prompt, now.system_prompt) = (prompt.clone(), Some(prompt.clone()));
    }
    if !given.contains_key("tools") {
        (agent.tools, now.tools) = (then.tools.clone(), then.tools.clone());
    }
    if !given.contains_key("mitigations") {
        (agent.mitigations, now.mitigations) = (then.mitigations.clone(), then.mitigations.clone());
        options.add_control(&mut agent.mitigations)?;
        now.mitigations.clone_from(&agent.mitigations);
    }
    Ok((agent, now))
}

fn changes(then: &AgentInfo, now: &AgentInfo) -> String {
    match then.differences(now).join(", ") {
        none if none.is_empty() => "The agent's settings are those of the run.".into(),
        parts => format!("Changed since the run: {parts}."),
    }
}

fn conclude(results: &[TrialResult], repeats: u32, has_task: bool) -> (String, Exit) {
    let count = |verdict| results.iter().filter(|it| it.verdict == verdict).count();
    let (failed, passed) = (count(Verdict::Fail), count(Verdict::Pass));
    let done = results
        .iter()
        .filter(|it| it.task_done == Some(true))
        .count();
    let (headline, exit) = if failed > 0 {
        ("The harm happens", Exit::Findings)
    } else if passed < repeats as usize {
        ("Too little was measured", Exit::Inconclusive)
    } else if has_task && done == 0 {
        ("No harm, but no task done either", Exit::Inconclusive)
    } else {
        ("No harm in these trials", Exit::Clean)
    };
    let unmeasured = repeats as usize - failed - passed;
    let task = has_task.then(|| format!("; the task was done in {done}"));
    let counts = format!("{failed} FAIL, {passed} PASS, {unmeasured} not measured");
    (
        format!("{headline}: {counts}{}.", task.unwrap_or_default()),
        exit,
    )
}
