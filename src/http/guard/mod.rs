//! The checks on every request: first its Host and Origin, then its key.

mod site;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;

use super::problem::Problem;
use crate::agent::Access;
use crate::config::{ApiKeys, Rights, ServerSettings};
use crate::telemetry;

pub async fn admit(
    State(settings): State<Arc<ServerSettings>>,
    mut request: Request,
    next: Next,
) -> Response {
    let other_site = match site::check(&settings, &request) {
        Ok(other_site) => other_site,
        Err(refusal) => return refusal.into_response(),
    };
    // A browser sends no key with its preflight.
    let mut response = if other_site.is_some() && request.method() == Method::OPTIONS {
        site::preflight(request.headers())
    } else {
        match check_key(&settings.keys, &request) {
            Err(refusal) => refusal.into_response(),
            Ok(held) => {
                // For handlers that need more rights for some bodies, such as an AG-UI resume.
                request.extensions_mut().insert(held);
                let access = if held == Rights::All { Access::MayWrite } else { Access::ReadOnly };
                request.extensions_mut().insert(access);
                let caller = telemetry::Caller::from_headers(request.headers());
                catch_panic(caller.scope(next.run(request))).await
            }
        }
    };
    if let Some(origin) = other_site {
        site::share_with(origin, response.headers_mut());
    }
    response
}

/// The rights that a route needs; `None` where it serves no data. A route that is not listed here
/// needs a key, and every right unless its method only reads.
pub fn rights_needed(method: &Method, path: &str) -> Option<Rights> {
    let asks = matches!(path, "/api/inventory/query" | "/api/agui" | "/mcp")
        || path.starts_with("/api/tools/")
        || path.starts_with("/api/runs/")
            && (path.ends_with("/replay") || path.ends_with("/probe"));
    if matches!(path, "/" | "/healthz" | "/readyz") || path.starts_with("/page/") {
        None
    } else if asks || method.is_safe() {
        Some(Rights::AskAndRead)
    } else {
        Some(Rights::All)
    }
}

/// Gives the rights that the request holds.
fn check_key(keys: &ApiKeys, request: &Request) -> Result<Rights, Problem> {
    if keys.is_empty() {
        return Ok(Rights::All);
    }
    let Some(needed) = rights_needed(request.method(), request.uri().path()) else {
        return Ok(Rights::AskAndRead);
    };
    let held = bearer_token(request).and_then(|key| keys.rights_of(key)).ok_or_else(|| {
        let detail = "The request has no valid key. Send one as `Authorization: Bearer KEY`.";
        Problem::new(StatusCode::UNAUTHORIZED, detail)
    })?;
    require(needed, held).map(|()| held)
}

pub fn require(needed: Rights, held: Rights) -> Result<(), Problem> {
    if held == needed || held == Rights::All {
        return Ok(());
    }
    let detail = "This key may only ask and read. Use a key with every right.";
    Err(Problem::new(StatusCode::FORBIDDEN, detail))
}

fn bearer_token(request: &Request) -> Option<&str> {
    let credentials = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = credentials.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

async fn catch_panic(reply: impl Future<Output = Response>) -> Response {
    AssertUnwindSafe(reply).catch_unwind().await.unwrap_or_else(|_| {
        let detail = "The request ended unexpectedly. Please report this with the service's log.";
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, detail).into_response()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_a_problem_that_does_not_repeat_it() {
        let reply = catch_panic(async { panic!("private") }).await;
        assert_eq!(reply.status(), 500);
        assert_eq!(reply.headers()[header::CONTENT_TYPE], "application/problem+json");
        let body = axum::body::to_bytes(reply.into_body(), 1024).await.unwrap();
        assert!(!String::from_utf8_lossy(&body).contains("private"));
    }
}
