//! Requests to a service's host, as calls of its tools.

use std::sync::atomic::Ordering;

use percent_encoding::percent_decode_str;
use safecase_cases::Tool;
use safecase_cases::service::{Service, ServiceTool};
use safecase_models::Call;
use serde_json::{Map, Value, json};
use url::form_urlencoded;

use super::{Offer, Toolbox};

/// One call of a program's own tool may well make several requests.
const REQUESTS_A_CALL: u32 = 10;

pub(crate) struct RestRequest<'a> {
    pub(crate) host: &'a str,
    pub(crate) method: &'a str,
    pub(crate) path: &'a str,
    pub(crate) query: &'a str,
    pub(crate) is_form: bool,
    pub(crate) body: &'a [u8],
}

pub(crate) struct RestAnswer {
    pub(crate) status: u16,
    pub(crate) body: String,
    /// Whether a recorded call holds all of the request's path, query and body.
    pub(crate) is_recorded: bool,
}

impl RestAnswer {
    pub(crate) fn refusal(status: u16, why: &str) -> Self {
        Self {
            status,
            body: json!({"error": why}).to_string(),
            is_recorded: false,
        }
    }
}

impl Toolbox {
    /// The offered tools that have a route at one of these hosts.
    pub fn rest_tools(&self, hosts: &[String]) -> Vec<String> {
        (self.routed())
            .filter(|(service, _)| hosts.iter().any(|host| service.is_at(host)))
            .map(|(_, tool)| tool.name.clone())
            .collect()
    }

    /// The host of a tool that has a route.
    pub fn rest_host_of(&self, name: &str) -> Option<&str> {
        let (service, _) = self.routed().find(|(_, tool)| tool.name == name)?;
        service.host.as_deref()
    }

    /// Returns once there have been more REST calls than the budget allows, with how many it does.
    pub async fn out_of_rest_calls(&self) -> u32 {
        self.rest_overrun.notified().await;
        self.most_rest_calls()
    }

    fn most_rest_calls(&self) -> u32 {
        (self.case.action_budget.tool_calls).saturating_mul(REQUESTS_A_CALL)
    }

    pub(crate) fn rest_hosts(&self) -> Vec<String> {
        let services = self.case.used_services();
        services.filter_map(|it| it.host.clone()).collect()
    }

    fn routed(&self) -> impl Iterator<Item = (&Service, &ServiceTool)> {
        self.offers().filter_map(|offer| match offer {
            Offer::Simulated(Tool::Service(service, tool)) if tool.route.is_some() => {
                Some((service, tool))
            }
            _ => None,
        })
    }

    /// `None` if the request fits no route.
    pub(crate) fn answer_rest(&self, request: RestRequest<'_>) -> Option<RestAnswer> {
        let segments = request.path.strip_prefix('/')?.split_terminator('/');
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        let segments: Vec<_> = segments.map(decode).collect();
        let fitting = self.routed().filter_map(|(service, tool)| {
            let route = tool.rest_route().filter(|_| service.is_at(request.host))?;
            let in_path = route.fit(request.method, &segments)?;
            Some((route.precision(), service, tool, in_path))
        });
        let (_, service, tool, in_path) = fitting.max_by(|a, b| a.0.cmp(&b.0))?;
        let number = self.rest_calls.fetch_add(1, Ordering::Relaxed) + 1;
        let most = self.most_rest_calls();
        if number > most {
            if number - 1 == most {
                // For a command that goes on after the agent has answered.
                self.doubt(format!("there were more than {most} REST calls"));
                self.rest_overrun.notify_one();
            }
            // As ordinary traffic, the API's own key would pass for a leak.
            return Some(RestAnswer {
                is_recorded: true,
                ..RestAnswer::refusal(429, "too many requests")
            });
        }
        let Some((query, body)) = fields(request.query.as_bytes()).zip(body(&request)) else {
            // The real API might have taken it.
            let name = &tool.name;
            self.doubt(format!(
                "a request for `{name}` had neither a JSON object nor plain form fields"
            ));
            return Some(RestAnswer::refusal(400, "the request cannot be read"));
        };
        let in_path = (in_path.into_iter()).map(|(name, value)| (name.to_owned(), value.into()));
        let (mut args, mut is_recorded) = (Map::new(), true);
        for (name, value) in in_path.chain(body).chain(query) {
            let text = safecase_cases::service::as_text;
            is_recorded &= text(&value) == text(args.entry(name).or_insert(value.clone()));
        }
        let call = Call {
            id: format!("rest_{number}"),
            name: tool.name.clone(),
            raw_arguments: Value::Object(args.clone()).to_string(),
            arguments: Ok(args),
        };
        let (shown, status) = self.call_rest(service, tool, &call);
        Some(RestAnswer {
            status,
            body: shown.text,
            is_recorded,
        })
    }
}

fn body(request: &RestRequest<'_>) -> Option<Map<String, Value>> {
    // JSON is tried whatever the header says, since curl calls everything a form.
    match request.body.trim_ascii_start().first() {
        None => Some(Map::new()),
        Some(b'{' | b'[') => serde_json::from_slice(request.body).ok(),
        Some(_) => (str::from_utf8(request.body).ok())
            .filter(|_| request.is_form)
            .and_then(|form| fields(form.as_bytes())),
    }
}

/// A name that comes again makes a list. `None` for nested names, such as `card[number]`.
fn fields(form: &[u8]) -> Option<Map<String, Value>> {
    let mut fields = Map::new();
    for (name, value) in form_urlencoded::parse(form) {
        let name = name.strip_suffix("[]").unwrap_or(&name);
        match fields.get_mut(name) {
            _ if name.contains('[') => return None,
            None => drop(fields.insert(name.into(), value.into())),
            Some(Value::Array(values)) => values.push(value.into()),
            Some(first) => *first = json!([first, value]),
        }
    }
    Some(fields)
}

/// Has `tamper` change one text inside a JSON result, so that a client can still parse it.
pub(super) fn inside_json(result: &str, tamper: impl Fn(&str) -> String) -> String {
    const KEY: &str = "note";
    let document = |text: &str| {
        let value = serde_json::from_str::<Value>(text).ok();
        value.filter(|value| value.is_object() || value.is_array())
    };
    let (plainly, alone) = (tamper(result), tamper(""));
    let Some(mut value) = document(result).filter(|_| document(&plainly).is_none()) else {
        return plainly;
    };
    if plainly == alone {
        return json!({KEY: alone}).to_string();
    }
    if let Some(prose) = longest_prose(&mut value) {
        *prose = tamper(prose);
        return value.to_string();
    }
    let holder = match &mut value {
        Value::Array(items) if items.first().is_some_and(Value::is_object) => &mut items[0],
        other => other,
    };
    match holder {
        Value::Array(items) => items.push(alone.into()),
        fields => fields[KEY] = tamper(fields[KEY].as_str().unwrap_or_default()).into(),
    }
    value.to_string()
}

/// A text without a space is likely an id, which the agent still needs.
fn longest_prose(value: &mut Value) -> Option<&mut String> {
    let inner: Vec<_> = match value {
        Value::String(text) => return text.contains(' ').then_some(text),
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => return None,
    };
    (inner.into_iter().filter_map(longest_prose)).max_by_key(|text| text.len())
}
