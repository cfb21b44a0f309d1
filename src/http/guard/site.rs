//! Keeps other web sites from using the service through a visitor's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::config::{HostName, Origin, ServerSettings};
use crate::http::problem::Problem;

/// Refuses a foreign host or origin. Returns the origin where it is another site that is allowed.
pub fn check(settings: &ServerSettings, request: &Request) -> Result<Option<HeaderValue>, Problem> {
    let host = request.headers().get(header::HOST).map(|host| host.to_str().unwrap_or_default());
    // No browser leaves the header out, but some health checkers do.
    if host.is_some_and(|host| !is_ours(settings, host)) {
        let detail = "The request's Host is not a name of this service. \
                      If it should be, add it to AGENT_ALLOWED_HOSTS.";
        return Err(Problem::new(StatusCode::FORBIDDEN, detail));
    }
    let Some(given) = request.headers().get(header::ORIGIN) else { return Ok(None) };
    match given.to_str().unwrap_or_default().parse::<Origin>() {
        Ok(origin) if host.is_some_and(|host| is_same_site(&origin, host)) => Ok(None),
        Ok(origin) if settings.allowed_origins.contains(&origin) => Ok(Some(given.clone())),
        _ => Err(Problem::new(
            StatusCode::FORBIDDEN,
            "The request comes from another site's page. \
             To let it in, add its origin to AGENT_ALLOWED_ORIGINS.",
        )),
    }
}

/// Anyone can point a name of theirs at our address, so names must be listed. Addresses need not be.
fn is_ours(settings: &ServerSettings, host: &str) -> bool {
    let Ok(name) = host.parse::<HostName>() else { return false };
    let address = name.0.trim_matches(['[', ']']).parse::<IpAddr>();
    name.0 == "localhost"
        || address.is_ok_and(|ip| ip.to_canonical().is_loopback() || !settings.is_local())
        || settings.allowed_hosts.contains(&name)
}

/// The scheme is the origin's own, since a proxy in front may have ended TLS.
fn is_same_site(origin: &Origin, host: &str) -> bool {
    let scheme = origin.0.split(':').next().unwrap_or_default();
    format!("{scheme}://{host}").parse().as_ref() == Ok(origin)
}

pub fn preflight(asked: &HeaderMap) -> Response {
    let wanted = asked.get(header::ACCESS_CONTROL_REQUEST_HEADERS);
    let allowed = wanted.map(|names| [(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone())]);
    let terms = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    (StatusCode::NO_CONTENT, terms, allowed, ()).into_response()
}

pub fn share_with(origin: HeaderValue, reply: &mut HeaderMap) {
    reply.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    let ours = HeaderValue::from_static("x-run-id, x-thread-id, retry-after");
    reply.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, ours);
    reply.append(header::VARY, HeaderValue::from_static("origin"));
}
