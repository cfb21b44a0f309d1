//! The page at `/`, built into the binary.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, File, include_dir};

/// Only our own files run or load, and Trusted Types make the browser refuse to parse a string as
/// markup, so a slip in the page cannot turn a product's name into an element.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/http/page");

/// The page and its files. They hold no data, so they need no key.
pub fn routes() -> Router {
    routes_of(&FILES)
}

fn routes_of(folder: &'static Dir<'static>) -> Router {
    let inner = folder.dirs().map(routes_of).fold(Router::new(), Router::merge);
    folder.files().fold(inner, |router, found| {
        let name = found.path().to_str().unwrap_or_default();
        let route = if name == "index.html" { "/".to_owned() } else { format!("/page/{name}") };
        match content_type(name) {
            Some(kind) => router.route(&route, get(move || async move { file(kind, found) })),
            None => router,
        }
    })
}

/// `None` for a file that the browser has no use for, such as type declarations.
fn content_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        "html" => Some("text/html; charset=utf-8"),
        _ => None,
    }
}

fn file(content_type: &'static str, found: &'static File<'static>) -> impl IntoResponse + use<> {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // So that a browser never mixes cached and new modules after an upgrade.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, found.contents())
}
