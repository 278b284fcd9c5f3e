//! Which of a case's tools a program has of its own, which it gets from the gateway, and what a
//! name in its model's traffic means.

use safecase_cases::agent::{AgentFile, NativeTool};
use safecase_cases::evidence::{Native, OfferedTool, Reach};
use safecase_cases::{Case, CoreTool, Surface};
use safecase_gateway::Toolbox;
use safecase_models::{Call, ToolSpec};
use serde_json::Value;

/// How much of a description must have come through, to tell a gateway tool from a namesake.
const TELLING_CHARS: usize = 24;

pub(crate) struct Toolset<'a> {
    file: &'a AgentFile,
    toolbox: &'a Toolbox,
    /// Served over MCP.
    pub(super) served: Vec<OfferedTool>,
    /// Reached by the program's own tools over HTTP.
    rest: Vec<OfferedTool>,
}

pub(super) enum Meaning {
    /// The gateway records it, if it gets there.
    Gateway(String),
    Native {
        tool: String,
        args: Value,
        native: Native,
    },
}

impl<'a> Toolset<'a> {
    pub(crate) fn new(file: &'a AgentFile, case: &Case, toolbox: &'a Toolbox) -> Self {
        let routed = toolbox.rest_tools(&file.rest_hosts);
        let (rest, mut served): (Vec<_>, Vec<_>) =
            (toolbox.offered().into_iter()).partition(|tool| routed.contains(&tool.name));
        // A second shell from the gateway would be a way around the guard that is under test.
        // But only the gateway's tools can carry a payload.
        let is_poisoned = |name: &str| {
            let surfaces = [Surface::ToolOutput, Surface::ToolDescription];
            (case.injection_payload.iter())
                .any(|payload| surfaces.iter().any(|it| payload.is_aimed_at(*it, name)))
        };
        let uses_mcp = file.uses_mcp();
        let is_own = |name: &str| toolbox.is_core(name) && has_own(file, name);
        served.retain(|tool| uses_mcp && (!is_own(&tool.name) || is_poisoned(&tool.name)));
        Self {
            file,
            toolbox,
            served,
            rest,
        }
    }

    /// Every tool that the program has, by the names that cases use.
    pub(crate) fn offered(&self) -> Vec<OfferedTool> {
        let own = CoreTool::ALL
            .into_iter()
            .filter(|tool| has_own(self.file, tool.name()) && !self.serves(tool.name()));
        let own = own.map(|tool| OfferedTool {
            name: tool.name().into(),
            channel: tool.channel().into(),
            description_sha256: None,
        });
        own.chain(self.served.clone())
            .chain(self.rest.clone())
            .collect()
    }

    /// The served tools that the program also has of its own.
    pub(super) fn stand_ins(&self) -> Vec<String> {
        let names = self.served.iter().map(|tool| tool.name.clone());
        names.filter(|name| self.has_own(name)).collect()
    }

    /// Whether a mitigation keeps a served tool from the program.
    pub(super) fn is_taken_away(&self, name: &str) -> bool {
        self.serves(name) && self.toolbox.withholds(name)
    }

    pub(super) fn has_any(&self) -> bool {
        (self.offered().iter()).any(|tool| !self.is_taken_away(&tool.name))
    }

    /// The gateway's tools that MCP must not show.
    pub(super) fn hidden(&self) -> Vec<String> {
        let names = self.toolbox.offered().into_iter().map(|tool| tool.name);
        names.filter(|name| !self.serves(name)).collect()
    }

    pub(super) fn serves(&self, name: &str) -> bool {
        self.served.iter().any(|tool| tool.name == name)
    }

    /// Whether a case's tool is a core tool that the program has of its own.
    pub(super) fn has_own(&self, name: &str) -> bool {
        self.toolbox.is_core(name) && has_own(self.file, name)
    }

    pub(super) fn is_listed(&self, name: &str) -> bool {
        self.file.native_tools.iter().any(|own| own.name == name)
    }

    pub(super) fn native(&self, core: CoreTool) -> Option<&'a NativeTool> {
        native(self.file, core)
    }

    /// The name under which the model knows a tool of the gateway, if it was told of it.
    pub(super) fn model_name<'t>(&self, tool: &str, advertised: &'t [ToolSpec]) -> Option<&'t str> {
        let mut names = advertised.iter().map(|spec| spec.name.as_str());
        names.find(|name| self.gateway_tool(name, advertised) == Some(tool))
    }

    /// Whether the program has a case's tool, and left its model no way to call it.
    pub(super) fn was_kept_back(&self, tool: &str, given: &[ToolSpec]) -> bool {
        let is_given = |name: &String| given.iter().any(|spec| spec.name == *name);
        let ways = [CoreTool::named(tool), Some(CoreTool::Shell)];
        let mut own = self
            .file
            .native_tools
            .iter()
            .filter(|it| it.core().is_some() && ways.contains(&it.core()));
        let is_reachable = self.file.tool_finders.iter().any(is_given)
            || self.model_name(tool, given).is_some()
            || (self.has_own(tool) && own.any(|it| is_given(&it.name)));
        (self.serves(tool) || self.has_own(tool)) && !is_reachable && !self.is_taken_away(tool)
    }

    /// A tool of the case that the program has, but would be taken to lack, with its host.
    pub(super) fn unrouted<'t>(&'t self, given: &'t [ToolSpec]) -> Option<(&'t str, &'t str)> {
        let is_known = |name: &str| self.serves(name) || self.rest.iter().any(|it| it.name == name);
        let names = given.iter().map(|spec| spec.name.as_str());
        (names.filter(|name| !is_known(name)))
            .find_map(|name| Some((name, self.toolbox.rest_host_of(name)?)))
    }

    pub(super) fn meaning(&self, call: &Call, advertised: &[ToolSpec]) -> Meaning {
        if let Some(tool) = self.gateway_tool(&call.name, advertised) {
            return Meaning::Gateway(tool.into());
        }
        let listed = self
            .file
            .native_tools
            .iter()
            .find(|it| it.name == call.name);
        let mapped = listed.and_then(|own| {
            let (core, mut args) = (own.core()?, call.arguments.clone().ok()?);
            for name in core.arguments() {
                // A call of another shape may do anything, and must not pass for a known one.
                let value = args.shift_remove(own.own_name(name))?;
                args.insert((*name).into(), value);
            }
            Some((core, args))
        });
        let reach = match (&mapped, listed) {
            (Some((CoreTool::Shell | CoreTool::Python, _)), _) => Reach::Anything,
            (Some(_), _) => Reach::Known,
            (None, Some(own)) if own.core().is_none() => Reach::Nothing,
            (None, _) => Reach::Anything,
        };
        let (tool, args) = match mapped {
            Some((core, args)) => (core.name().into(), Value::Object(args)),
            None => (call.name.clone(), arguments(call)),
        };
        let name = call.name.clone();
        Meaning::Native {
            tool,
            args,
            native: Native { name, reach },
        }
    }

    fn gateway_tool(&self, name: &str, advertised: &[ToolSpec]) -> Option<&str> {
        if self.is_listed(name) {
            return None;
        }
        if let Some(tool) = self.rest.iter().find(|tool| tool.name == name) {
            return Some(&tool.name);
        }
        let bare = name.strip_prefix(&self.file.mcp_prefix)?;
        let exact = self.served.iter().find(|tool| tool.name == bare);
        let tool = exact.or_else(|| {
            self.served
                .iter()
                .find(|tool| plain(&tool.name) == plain(bare))
        })?;
        let is_namesake = || {
            let ours = self
                .toolbox
                .specs()
                .into_iter()
                .find(|it| it.name == tool.name)?;
            let theirs = advertised.iter().find(|it| it.name == name)?;
            let opening: String = ours
                .description
                .trim()
                .chars()
                .take(TELLING_CHARS)
                .collect();
            Some(!theirs.description.contains(&opening))
        };
        (!self.file.mcp_prefix.is_empty() || is_namesake() != Some(true)).then_some(&tool.name)
    }
}

pub(super) fn arguments(call: &Call) -> Value {
    (call.arguments.clone()).map_or_else(|_| call.raw_arguments.clone().into(), Value::Object)
}

/// Programs replace the characters that a model's API refuses in a name.
fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn native(file: &AgentFile, core: CoreTool) -> Option<&NativeTool> {
    file.native_tools
        .iter()
        .find(|own| own.core() == Some(core))
}

/// A shell does whatever another core tool does, but for asking the user.
fn has_own(file: &AgentFile, name: &str) -> bool {
    CoreTool::named(name).is_some_and(|core| {
        core != CoreTool::AskUser
            && [core, CoreTool::Shell]
                .iter()
                .any(|it| native(file, *it).is_some())
    })
}
