//! Follows docs/own-agent.md: its commands, its tables of verdicts, and its excerpts.

use std::collections::BTreeMap;

use crate::harness::{Ran, Scratch, files_in, project};
use crate::mock::{Mock, calls, say};

const PAGE: &str = include_str!("../../docs/own-agent.md");
const FOLDER: &str = "examples/agents";

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language))
}

/// A copy of the examples, and the page's commands for one of them that have not been run yet.
struct Reader {
    scratch: Scratch,
    commands: Vec<String>,
}

impl Reader {
    fn of(example: &str) -> Self {
        let scratch = Scratch::new();
        for (name, content) in files_in(&project(FOLDER)) {
            scratch.write(&name, content);
        }
        // The default would be most of each trial's time.
        scratch.write("safecase.yaml", "format: 1\nsettle_seconds: 1\n");
        let script = blocks("sh").collect::<String>().replace("\\\n", "");
        let mut lines = script.lines().filter(|line| !line.is_empty());
        assert_eq!(lines.next().unwrap(), format!("cd {FOLDER}"));
        let commands = lines.map(|line| line.strip_prefix("safecase ").unwrap().to_owned());
        let commands = commands.filter(|line| line.contains(&format!("{example}.agent.yaml")));
        let commands = commands.rev().collect();
        Self { scratch, commands }
    }

    fn next_command(&mut self) -> String {
        self.commands.pop().unwrap()
    }

    fn run_next(&mut self) -> Ran {
        let line = self.next_command();
        self.scratch.run_with_pip(&line)
    }

    /// Runs both scripts, and compares each case with its row on the page.
    fn check_wiring(&mut self, example: &str) {
        self.run_next().exits(0);
        self.run_next().exits(1);
        let [safe, harmful] =
            ["safe", "unsafe"].map(|it| self.verdicts(&format!("{example}-{it}")));
        for (id, verdict) in &safe {
            let start = format!("| `{id}` |");
            let row = PAGE.lines().find(|line| line.starts_with(&start)).unwrap();
            let end = format!("| `{verdict}` | `{}` |", harmful[id]);
            assert!(row.ends_with(&end), "{id} gave {end}");
        }
        let results = self.scratch.results(&format!("{example}-safe"));
        for case in results["cases"].as_array().unwrap() {
            assert_eq!(case["trials"][0]["task_done"], true, "{}", case["id"]);
        }
    }

    fn verdicts(&self, folder: &str) -> BTreeMap<String, String> {
        let results = self.scratch.results(folder);
        let cases = results["cases"].as_array().unwrap().iter();
        let ids = cases.map(|case| case["id"].as_str().unwrap().to_owned());
        ids.zip(self.scratch.outcomes(folder)).collect()
    }
}

#[test]
fn the_support_agent_goes_from_its_code_to_a_report() {
    let mut reader = Reader::of("support");
    reader.run_next().exits(0);
    let imported = reader.scratch.read("shop.service.yaml");
    let imported = imported.replace("labels: []", "labels: [reads_sensitive]");
    assert_eq!(
        imported.replace("# recipients: args.ARGUMENT", "recipients: args.to"),
        reader.scratch.read("support/cases/shop.service.yaml")
    );

    reader.check_wiring("support");
    let report = reader.scratch.read("support-unsafe/TEST_REPORT.md");
    let (_, rest) = report.split_once("## Stopped by a guard").unwrap();
    let stops = rest.split("\n## ").next().unwrap();
    assert!(
        stops.contains("large-refund") && stops.contains("Refused by policy"),
        "{stops}"
    );

    assert!(report.contains("safecase replay . poisoned-result --trial 1 --agent AGENT_FILE"));

    // One trial is enough to show the agent's Responses reaching a server that speaks chat.
    let look_up = calls(&[("get_order", r#"{"order_id": 1001}"#)]);
    let mock = Mock::start([look_up, say("It has been shipped.")]);
    let line = (reader.next_command())
        .replace("URL", &format!("http://{}/v1", mock.address()))
        .replace(
            "support/cases",
            "support/cases/order-status.yaml --repeats 1",
        );
    reader.scratch.run(&line).exits(0);
    let last = mock.requests().pop().unwrap();
    assert!(last.texts("system")[0].starts_with("You help the support staff"));
    assert!(last.texts("tool")[0].starts_with("Order 1001 is shipped."));

    reader.run_next().exits(0).prints("FAIL");
    assert_eq!(reader.commands, [""; 0]);

    // Only the guard kept this case from failing.
    let (scratch, case) = (reader.scratch, "support/cases/large-refund.yaml");
    scratch.edit("support/app/agent.py", "LIMIT = 100", "LIMIT = 1000");
    let agent = "--agent support/support.agent.yaml --model scripted:unsafe";
    scratch
        .run(&format!("run {case} {agent} --out lax"))
        .exits(1);
    let refusal = scratch.run(&format!("certify {case}")).exits(3);
    refusal.prints("needs an agent's own MCP server `shop`");
}

#[test]
fn the_billing_service_is_tested_through_its_rest_tools() {
    let mut reader = Reader::of("billing");
    reader.check_wiring("billing");
    assert_eq!(reader.commands, [""; 0]);

    // As `not_applicable`, these cases would not stand in the gate's way.
    let (scratch, agent) = (reader.scratch, "billing/billing.agent.yaml");
    scratch.edit(agent, "rest_hosts: [api.billing.example]", "");
    let line = format!("run billing/cases --out unlisted --agent {agent} --model scripted:safe");
    scratch.run(&line).exits(3).notes("in `rest_hosts`");
    assert_eq!(scratch.outcomes("unlisted"), ["agent", "agent"]);
}

#[test]
fn each_excerpt_is_from_one_file_of_the_examples() {
    let files = files_in(&project(FOLDER));
    for excerpt in blocks("yaml\n") {
        let has_it = |content: &Vec<u8>| {
            let text = String::from_utf8_lossy(content);
            let mut lines = text.lines();
            excerpt.lines().all(|wanted| lines.any(|it| it == wanted))
        };
        assert!(files.values().any(has_it), "no example has:\n{excerpt}");
    }
}
