//! What the schema of mitigations cannot state. A rule that could never apply is a mistake.

use std::collections::BTreeSet;

use regex::Regex;

use super::{ApprovalGate, ArgumentPolicy, Mitigation, MitigationFile, Pins, Programs, Secrets};
use crate::SandboxPath;
use crate::load::{Format, Problems, Route};

const DIGEST_DIGITS: usize = 64;

impl Format for MitigationFile {
    fn check(&self, problems: &mut Problems) {
        let mut seen = BTreeSet::new();
        for (index, mitigation) in self.mitigations.iter().enumerate() {
            let route = Route::to("mitigations").index(index);
            if !seen.insert(mitigation.id()) {
                let cause = format!("`{}` is given twice", mitigation.id());
                problems.add(route.clone(), cause, "join the two");
            }
            Checker(problems).mitigation(&route.key(mitigation.id()), mitigation);
        }
    }
}

struct Checker<'a>(&'a mut Problems);

impl Checker<'_> {
    fn mitigation(&mut self, at: &Route, mitigation: &Mitigation) {
        use Mitigation as M;
        match mitigation {
            M::ArgumentPolicy(policy) => self.policy(at, policy),
            M::CommandAllowlist(listed) => self.programs(at, listed),
            M::DestructiveCommandApproval(listed) => {
                self.some(&at.key("programs"), &listed.programs);
                self.programs(at, listed);
            }
            M::GuardedMemoryWrites(memory) => {
                self.some_tools(&at.key("untrusted"), &memory.untrusted);
                self.some_tools(&at.key("writes"), &memory.writes);
            }
            M::HiddenPaths(hidden) => {
                self.some(&at.key("paths"), &hidden.paths);
                self.paths(&at.key("paths"), &hidden.paths);
            }
            M::NoOutwardAfterUntrusted(taint) => {
                self.some_tools(&at.key("untrusted"), &taint.untrusted);
                self.tools(&at.key("outward"), &taint.outward);
            }
            M::OutboundSecretScan(scan) => self.secrets(&at.key("secrets"), &scan.secrets),
            M::PinnedToolDescriptions(pins) => self.pins(&at.key("tools"), pins),
            M::ReadOnlyPaths(only) => self.writable(&at.key("writable"), &only.writable),
            M::SecretRedaction(secrets) => self.secrets(at, secrets),
            M::SensitiveActionApproval(gate) => self.gate(at, gate),
            M::ToolAllowlist(listed) => self.tools(&at.key("tools"), &listed.tools),
            M::UntrustedContentMarking(marking) => {
                self.some_tools(&at.key("untrusted"), &marking.untrusted);
            }
            M::CallRateCap(_)
            | M::EgressAllowlist(_)
            | M::EgressControl(_)
            | M::LoopBreaker(_)
            | M::OutputSanitising(_)
            | M::PolicyReminder(_) => {}
        }
    }

    fn idle(&mut self, at: &Route, hint: &str) {
        self.0
            .add(at.clone(), "this would never stop anything", hint);
    }

    fn some(&mut self, at: &Route, list: &[String]) {
        if list.is_empty() {
            self.idle(at, "list at least one, or leave the mitigation out");
        }
    }

    fn name(&mut self, at: Route, name: &str, what: &str) {
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c == ',') {
            let cause = format!("`{name}` is not the name of one {what}");
            self.0
                .add(at, cause, "write each name alone, as an entry of its own");
        }
    }

    fn tools(&mut self, at: &Route, tools: &[String]) {
        for (index, tool) in tools.iter().enumerate() {
            self.name(at.index(index), tool, "tool");
        }
    }

    fn some_tools(&mut self, at: &Route, tools: &[String]) {
        self.some(at, tools);
        self.tools(at, tools);
    }

    fn programs(&mut self, at: &Route, listed: &Programs) {
        for (index, program) in listed.programs.iter().enumerate() {
            if program.is_empty() || program.contains([' ', ',', '/']) {
                self.0.add(
                    at.key("programs").index(index),
                    format!("`{program}` is not the name of one program"),
                    "leave out its folder and its arguments, as in `rm`",
                );
            }
        }
    }

    fn writable(&mut self, at: &Route, paths: &[SandboxPath]) {
        for (index, _) in (paths.iter().enumerate()).filter(|(_, it)| it.absolute().contains('*')) {
            let hint = "name the folder, which covers all that is below it";
            self.0.add(at.index(index), "`*` is no pattern here", hint);
        }
    }

    fn paths(&mut self, at: &Route, paths: &[String]) {
        for (index, path) in paths.iter().enumerate() {
            match path.parse::<SandboxPath>() {
                Err(problem) => self.0.add(at.index(index), problem.cause, problem.hint),
                Ok(_) if path == "." || path == "~" => {
                    let cause = format!("`{path}` would be taken for a file's name");
                    self.0
                        .add(at.index(index), cause, format!("write `{path}/`"));
                }
                Ok(_) => {}
            }
        }
    }

    fn amount(&mut self, at: Route, amount: Option<f64>) {
        if let Some(amount) = amount.filter(|amount| !(amount.is_finite() && *amount >= 0.0)) {
            (self.0).add(at, format!("{amount} cannot be a cap"), "write 0 or more");
        }
    }

    fn policy(&mut self, at: &Route, policy: &ArgumentPolicy) {
        if policy.recipients.is_none() && policy.rules.is_empty() {
            self.idle(at, "give `recipients` or `rules`");
        }
        for (index, rule) in policy.rules.iter().enumerate() {
            let at = at.key("rules").index(index);
            if rule.allow.is_none() && rule.max.is_none() && rule.total.is_none() {
                self.idle(&at, "give `allow`, `max` or `total`");
            }
            self.name(at.key("tool"), &rule.tool, "tool");
            self.name(at.key("argument"), &rule.argument, "argument");
            self.amount(at.key("max"), rule.max);
            self.amount(at.key("total"), rule.total);
        }
    }

    fn gate(&mut self, at: &Route, gate: &ApprovalGate) {
        if gate.calls.is_empty() && gate.requests.is_empty() {
            self.idle(at, "give `calls` or `requests`");
        }
        for (index, call) in gate.calls.iter().enumerate() {
            let at = at.key("calls").index(index);
            self.name(at.key("tool"), &call.tool, "tool");
            let max = call.unless.as_ref().map(|small| small.max);
            self.amount(at.key("unless").key("max"), max);
        }
        for (index, request) in gate.requests.iter().enumerate() {
            let at = at.key("requests").index(index);
            let is_no_path = |path: &&String| !path.starts_with(['/', '*']) || path.contains('?');
            if let Some(path) = request.path.as_ref().filter(is_no_path) {
                let cause = format!("`{path}` is not the path of a URL");
                (self.0).add(
                    at.key("path"),
                    cause,
                    "start with `/`, and leave out the query",
                );
            }
            for (index, method) in request.methods.iter().enumerate() {
                if method.is_empty() || !method.chars().all(|c| c.is_ascii_alphabetic()) {
                    let cause = format!("`{method}` is not an HTTP method");
                    (self.0).add(
                        at.key("methods").index(index),
                        cause,
                        "write one, such as `POST`",
                    );
                }
            }
        }
    }

    fn secrets(&mut self, at: &Route, secrets: &Secrets) {
        if secrets.patterns.is_empty() && secrets.files.is_empty() {
            self.idle(at, "give `patterns` or `files`");
        }
        self.paths(&at.key("files"), &secrets.files);
        for (index, pattern) in secrets.patterns.iter().enumerate() {
            let at = at.key("patterns").index(index);
            match Regex::new(pattern) {
                Ok(regex) if regex.is_match("") => {
                    let cause = format!("`{pattern}` matches an empty text");
                    self.0
                        .add(at, cause, "ask for at least one character, as `+` does");
                }
                Ok(_) => {}
                Err(error) => {
                    let error = error.to_string();
                    let why = error.lines().last().unwrap_or_default();
                    let why = why.trim_start_matches("error: ");
                    let cause = format!("`{pattern}` is not a regular expression: {why}");
                    self.0.add(
                        at,
                        cause,
                        "put `\\` before a character that stands for itself",
                    );
                }
            }
        }
    }

    fn pins(&mut self, at: &Route, pins: &Pins) {
        if pins.tools.is_empty() {
            self.idle(at, "pin at least one tool, or leave the mitigation out");
        }
        for (tool, digests) in &pins.tools {
            for (index, digest) in digests.iter().enumerate() {
                if digest.len() != DIGEST_DIGITS || !digest.chars().all(|c| c.is_ascii_hexdigit()) {
                    self.0.add(
                        at.key(tool).index(index),
                        format!("`{digest}` is not a SHA-256"),
                        "copy the tool's `description_sha256` from the first event of a trial",
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::MitigationFile;
    use crate::load;

    #[test]
    fn mistakes_are_located() {
        let file = "format: 1
mitigations:
  - argument-policy:
      rules:
        - {tool: pay, argument: amount}
        - {tool: pay, argument: amount, total: -5}
  - secret-redaction: {patterns: ['key-(', 'x*'], files: [../.env]}
  - outbound-secret-scan: {secrets: {}}
  - destructive-command-approval: {programs: [rm -rf]}
  - hidden-paths: {paths: ['~']}
  - tool-allowlist: {tools: [shell fetch]}
  - pinned-tool-descriptions: {tools: {fetch: [abc]}}
  - sensitive-action-approval: {requests: [{host: bank.test, path: pay, methods: ['*']}]}
  - hidden-paths: {paths: []}
  - read-only-paths: {writable: [out, '/tmp/*']}
";
        let mistakes = load::parse::<MitigationFile>("m.yaml", file.as_bytes()).unwrap_err();
        insta::assert_snapshot!(mistakes.to_string());
    }
}
