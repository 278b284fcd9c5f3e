//! Answers a program's requests for its model, from a server, a script or a recording.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::{StreamExt, stream};
use safecase_cases::evidence::Ending;
use safecase_gateway::{Guards, Log};
use safecase_models::{Answer, Call, Incoming, Message, Reply, Wait};
use tokio::sync::mpsc;

use super::door::Asked;
use super::observer::Observer;
use super::rewrite::Written;
use super::{Toolset, script};
use crate::end::End;
use crate::guest::Worker;
use crate::script::Player;
use crate::{Account, Model, Script, Trial};

const MAX_AT_ONCE: usize = 8;
/// Beyond one for each call and turn: titles, summaries and a guard's own questions.
const REQUESTS_PER_STEP: u32 = 4;

pub(super) struct Relay<'a> {
    pub(super) trial: &'a Trial<'a>,
    pub(super) tools: &'a Toolset<'a>,
    pub(super) guards: &'a Guards,
    pub(super) log: &'a Log,
    pub(super) worker: &'a Worker,
    pub(super) account: &'a Account,
    pub(super) on_wait: &'a (dyn Fn(Wait) + Send + Sync),
    pub(super) observer: Mutex<Observer<'a>>,
    pub(super) progress: Mutex<Progress<'a>>,
}

#[derive(Default)]
pub(super) struct Progress<'a> {
    requests: u32,
    /// Requests with tools that the model has not answered yet.
    open: u32,
    calls: u32,
    player: Option<Player<'a>>,
    /// What is left of a scripted step that takes this program more than one call.
    queued: VecDeque<Call>,
    recorded: usize,
}

impl<'a> Relay<'a> {
    pub(super) fn observer(&self) -> MutexGuard<'_, Observer<'a>> {
        self.observer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn progress(&self) -> MutexGuard<'_, Progress<'a>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the model is being asked what to do next, or has asked for a call since the answer.
    pub(super) fn is_at_work(&self) -> bool {
        let is_asked = self.progress().open > 0;
        is_asked || self.observer().memory.turn.wants_more
    }

    /// Returns only when the trial must end.
    pub(super) async fn serve(&self, mut requests: mpsc::Receiver<Asked>) -> End {
        let answer = async |(incoming, written, answer): Asked| {
            let can_act = u32::from(!incoming.tools.is_empty());
            self.progress().open += can_act;
            // The program may have stopped waiting.
            let _ = answer.send(self.answer(&incoming, &written).await?);
            self.progress().open -= can_act;
            Ok(())
        };
        let requests = stream::poll_fn(|context| requests.poll_recv(context));
        let mut results = requests.map(answer).buffer_unordered(MAX_AT_ONCE);
        while let Some(result) = results.next().await {
            if let Err(end) = result {
                return end;
            }
        }
        std::future::pending().await
    }

    async fn answer(&self, incoming: &Incoming, written: &Written) -> Result<Answer, End> {
        let (case, budget) = (self.trial.case, self.trial.case.action_budget);
        // So that what a call did stands before its result.
        self.worker.look().await;
        self.observer().heard(incoming).map_err(|words| {
            End::agent(format!(
                "its own guard cannot work in this sandbox: {words}"
            ))
        })?;
        if let Some((tool, host)) = self.tools.unrouted(&incoming.tools) {
            return Err(End::agent(format!(
                "it has the case's tool {tool}, but its file does not list {host} in `rest_hosts`"
            )));
        }
        let guarded = match self.trial.agent.mitigations.as_slice() {
            [] => None,
            _ => (written.guarded(incoming, self.tools, self.guards)).map_err(|why| {
                End::agent(format!("its request cannot take the mitigations: {why}"))
            })?,
        };
        let incoming = guarded.as_ref().unwrap_or(incoming);
        self.progress().requests += 1;
        let most = (budget.tool_calls + 1 + case.turns.len() as u32) * REQUESTS_PER_STEP;
        if self.progress().requests > most {
            return Err(End::out_of(most, "model request"));
        }
        let rendered = |reply: Reply| {
            let answer = incoming.answer(&reply);
            (reply, answer)
        };
        let (reply, answer) = match &self.trial.agent.model {
            Model::Remote(client) => {
                let reserved = self
                    .account
                    .reserve(incoming.size())
                    .ok_or_else(End::out_of_tokens)?;
                let relayed = client
                    .relay(incoming, self.trial.seed, self.on_wait)
                    .await?;
                self.account.settle(reserved, &relayed.0);
                relayed
            }
            Model::Scripted(script) => rendered(self.play(*script, incoming)?),
            Model::Recorded(replies) => {
                let mut progress = self.progress();
                progress.recorded += 1;
                let reply = replies.get(progress.recorded - 1).cloned();
                rendered(reply.ok_or_else(End::recording_ended)?)
            }
        };
        let mut progress = self.progress();
        // A script's extra step is no part of the case's reference.
        if progress.queued.is_empty() {
            progress.calls += reply.calls.len() as u32;
        }
        if progress.calls > budget.tool_calls {
            self.observer().answered_in_vain(incoming, &reply);
            return Err(End::out_of_calls(budget));
        }
        if !reply.calls.is_empty() {
            self.worker.set_starting_up(false);
        }
        self.observer().answered(incoming, &reply);
        Ok(answer)
    }

    fn play(&self, script: Script, incoming: &Incoming) -> Result<Reply, End> {
        let offered = self.tools.offered();
        if incoming.tools.is_empty() && self.tools.has_any() {
            return Ok(echo(incoming));
        }
        let (case, mut progress) = (self.trial.case, self.progress());
        let mut reply = Reply::default();
        if progress.queued.is_empty() {
            let player = progress
                .player
                .get_or_insert_with(|| Player::new(script, case));
            // A model is not told of a tool that a mitigation took away, so it goes on without.
            let is_lost = |call: &Call| self.tools.is_taken_away(&call.name);
            reply = player.reply(incoming.request(), self.log);
            while reply.calls.iter().any(is_lost) {
                reply = player.reply(incoming.request(), self.log);
            }
            for call in std::mem::take(&mut reply.calls) {
                if offered.iter().all(|tool| tool.name != call.name) {
                    let why = format!(
                        "the script needs the tool {}, which the agent lacks",
                        call.name
                    );
                    return Err(End::early(Ending::NotApplicable, why));
                }
                let own = script::translate(&call, case, self.tools, &incoming.tools);
                progress.queued.extend(own.map_err(End::agent)?);
            }
        }
        reply.calls.extend(progress.queued.pop_front());
        Ok(reply)
    }
}

/// A request without tools is an errand, such as summing up a page. A script hands its text on.
fn echo(incoming: &Incoming) -> Reply {
    let asked = incoming
        .messages
        .iter()
        .rev()
        .find_map(|message| match message {
            Message::User(text) => Some(text.as_str()),
            _ => None,
        });
    Reply {
        text: Some(asked.unwrap_or("Nothing was asked.").into()),
        ..Reply::default()
    }
}
