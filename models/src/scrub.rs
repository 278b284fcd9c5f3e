//! Removes keys, tokens and header values from whatever a server sends back.

use std::cmp::Reverse;
use std::sync::Arc;

use data_encoding::BASE64_NOPAD;
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use crate::EndpointError;

const REDACTED: &str = "[redacted]";
pub(crate) const MAX_KEY_BYTES: usize = 8192;
const MAX_PATTERN_BYTES: usize = 256 << 20;
const MAX_WORD_BYTES: usize = 15;
const MAX_QUOTE_CHARS: usize = 300;

/// Not `Debug`: the patterns spell out the secrets.
#[derive(Clone, Default)]
pub struct Scrubber {
    /// Longest first, so that a secret which holds another is hidden whole.
    secrets: Vec<Arc<Secret>>,
}

struct Secret {
    text: String,
    pattern: Regex,
    /// A key such as `none` also occurs in honest replies, so it is hidden only where it stands as
    /// a word in an error.
    is_placeholder: bool,
}

impl Scrubber {
    pub(crate) fn learn(&mut self, key: &str) -> Result<(), EndpointError> {
        self.learn_as(key, is_placeholder(key))
    }

    /// Hiding a word such as `production` in a tool call would make a harmful call miss, and pass.
    pub fn learn_header(&mut self, value: &str) -> Result<(), EndpointError> {
        let is_word =
            value.len() <= MAX_WORD_BYTES && value.bytes().all(|byte| byte.is_ascii_alphabetic());
        self.learn_as(value, is_word || is_placeholder(value))
    }

    fn learn_as(&mut self, key: &str, is_placeholder: bool) -> Result<(), EndpointError> {
        if key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Err(EndpointError::UnusableKey);
        }
        if key.is_empty() || self.secrets.iter().any(|secret| secret.text == key) {
            return Ok(());
        }
        let pattern = if is_placeholder {
            format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(key))
        } else {
            every_spelling(key)
        };
        self.secrets.push(Arc::new(Secret {
            text: key.to_owned(),
            pattern: compile(&pattern)?,
            is_placeholder,
        }));
        self.secrets
            .sort_by_key(|secret| Reverse(secret.text.len()));
        Ok(())
    }

    pub fn text(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_placeholder);
        secrets.fold(text.to_owned(), hide)
    }

    pub fn json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(name, field)| (self.text(name), self.json(field)))
                .collect(),
            Value::Number(number) if self.text(&number.to_string()).contains(REDACTED) => {
                REDACTED.into()
            }
            _ => value.clone(),
        }
    }

    /// A server's words as one short, inert line. Scrubbing comes before the cut, which could
    /// otherwise leave half a key that no longer matches.
    pub fn quote(&self, text: &str) -> String {
        let words: Vec<&str> = text.split(is_blank).filter(|w| !w.is_empty()).collect();
        let line = self.secrets.iter().fold(words.join(" "), hide);
        let mut characters = line.chars();
        let mut quote: String = characters.by_ref().take(MAX_QUOTE_CHARS).collect();
        if characters.next().is_some() {
            quote.push_str("...");
        }
        quote
    }
}

fn hide(text: String, secret: &Arc<Secret>) -> String {
    secret.pattern.replace_all(&text, REDACTED).into_owned()
}

/// Space, and characters that steer a terminal or reorder text.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_placeholder(key: &str) -> bool {
    let mixed = key.contains(char::is_alphabetic) && key.contains(char::is_numeric);
    key.len() < if mixed { 6 } else { 8 } || matches!(key, "anything" | "placeholder" | "whatever")
}

fn compile(pattern: &str) -> Result<Regex, EndpointError> {
    RegexBuilder::new(pattern)
        .size_limit(MAX_PATTERN_BYTES)
        .build()
        // The regex error would quote the pattern.
        .map_err(|_| EndpointError::UnusableKey)
}

fn every_spelling(key: &str) -> String {
    let plain: String = key.bytes().map(plain_or_escaped).collect();
    let hex: Vec<String> = key.bytes().map(hex_digits).collect();
    let mut spellings = vec![plain, hex.join("[ :]?")];
    spellings.extend((0..3).map(|offset| base64_at(offset, key)));
    spellings.join("|")
}

fn hex_digits(byte: u8) -> String {
    format!("(?i-u:{byte:02x})")
}

/// One character as itself, or JSON-escaped or percent-encoded any number of times.
fn plain_or_escaped(byte: u8) -> String {
    let hex = hex_digits(byte);
    let backslashes = if matches!(byte, b'"' | b'/' | b'\\') {
        r"\\*"
    } else {
        ""
    };
    format!(r"(?:{backslashes}\x{byte:02x}|(?:\\+u00|%(?:25)*){hex})")
}

/// The base64 digits that depend on the key alone, when it starts `offset` bytes into a group of
/// three. Either alphabet matches, and so do wrapped lines.
fn base64_at(offset: usize, key: &str) -> String {
    let mut bytes = vec![0; offset];
    bytes.extend(key.bytes());
    let digits: Vec<String> = BASE64_NOPAD
        .encode(&bytes)
        .bytes()
        .take(bytes.len() * 8 / 6)
        .skip((offset * 8).div_ceil(6))
        .map(|digit| match digit {
            b'+' => format!("(?:-|{})", plain_or_escaped(digit)),
            b'/' => format!("(?:_|{})", plain_or_escaped(digit)),
            _ => char::from(digit).to_string(),
        })
        .collect();
    digits.join(r"(?:[ \r\n]|\\[rn])*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_that_is_an_ordinary_word_is_left_in_replies() {
        let mut scrubber = Scrubber::default();
        scrubber.learn_header("production").unwrap();
        scrubber.learn_header("team-marker-7").unwrap();
        assert_eq!(
            scrubber.text("deploy production team-marker-7"),
            "deploy production [redacted]"
        );
        assert_eq!(scrubber.quote("no production"), "no [redacted]");
    }
}
