//! What a server's error means, and whether waiting may help.

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use crate::model::ModelError;
use crate::text::shorten;

const CONTEXT_SIGNS: [&str; 4] =
    ["context_length", "context length", "context size", "context window"];
const NO_TOOLS_SIGNS: [&str; 4] =
    ["does not support tools", "tool-call-parser", "tool choice requires", "--jinja"];
/// How a reasoning model may say that it spent the limit before its first word.
pub const OUT_OF_TOKENS_SIGN: &str = "output limit was reached";

pub struct Refusal {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
}

impl Refusal {
    /// Whether the same request may succeed with one of its options left out.
    pub fn may_be_about_a_feature(&self) -> bool {
        matches!(self.status.as_u16(), 400 | 403 | 422 | 500 | 501)
            && !self.has(&CONTEXT_SIGNS)
            && !self.has(&NO_TOOLS_SIGNS)
    }

    pub fn is_out_of_tokens(&self) -> bool {
        self.status == StatusCode::BAD_REQUEST && self.has(&[OUT_OF_TOKENS_SIGN])
    }

    pub fn is_passing(&self) -> bool {
        let by_status = matches!(self.status.as_u16(), 408 | 409 | 429 | 500..);
        let lasting = self.has(&["insufficient_quota"]) || self.has(&NO_TOOLS_SIGNS);
        self.header("x-should-retry").map_or(by_status && !lasting, |said| said == "true")
    }

    /// The wait that the server asks for: in milliseconds, in seconds or until a date.
    pub fn wait(&self) -> Option<Duration> {
        let number = |name: &str| self.header(name)?.parse::<f64>().ok();
        let until_date = || {
            let date = DateTime::parse_from_rfc2822(self.header(RETRY_AFTER.as_str())?).ok()?;
            Some((date.to_utc() - Utc::now()).as_seconds_f64())
        };
        let seconds = number("retry-after-ms").map(|ms| ms / 1e3);
        let seconds = seconds.or_else(|| number(RETRY_AFTER.as_str())).or_else(until_date)?;
        Some(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))
    }

    pub fn error(&self, model: &str) -> ModelError {
        let (status, said) = (self.status, message(&self.body));
        ModelError::Unavailable(match status.as_u16() {
            400 | 413 | 422 if self.has(&CONTEXT_SIGNS) => return ModelError::ContextFull,
            400 if self.has(&["content_filter"]) => return filtered(),
            // Such a message is not repeated: it tends to quote a part of the key.
            401 | 403 => format!(
                "The model server refused the key ({status}). \
                 Set AGENT_MODEL_API_KEY to one that may use {model}."
            ),
            300..400 | 404 | 405 => format!(
                "The model server has no model {model} at this address ({status}: {said}). \
                 Check --model and --model-url."
            ),
            _ if self.has(&NO_TOOLS_SIGNS) => format!(
                "The model {model} does not support tools natively here ({said}). \
                 Use --tool-mode constrained, or another model."
            ),
            429 if self.has(&["insufficient_quota"]) => {
                "The model server's account has used up its quota. Check its billing.".to_owned()
            }
            429 | 503 => format!("The model server is busy ({said}). Try again shortly."),
            _ => return failed(&format!("{status}: {said}")),
        })
    }

    fn has(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.body.contains(sign))
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
    }
}

/// An error that came after the status 200.
pub fn in_stream(body: &str) -> ModelError {
    match CONTEXT_SIGNS.iter().any(|sign| body.contains(sign)) {
        true => ModelError::ContextFull,
        false => failed(&message(body)),
    }
}

pub fn filtered() -> ModelError {
    let detail = "The model server's content filter stopped the reply. Reword the question.";
    ModelError::Failed(detail.to_owned())
}

fn failed(said: &str) -> ModelError {
    ModelError::Failed(format!("The model server failed ({said}). Check its log, then ask again."))
}

fn message(body: &str) -> String {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&parsed["error"]["message"], &parsed["error"], &parsed["message"]];
    shorten(places.into_iter().find_map(Value::as_str).unwrap_or(body).trim(), 500).into_owned()
}
