//! The page at `/`, built into the binary.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

/// Only our own files run or load, and Trusted Types make the browser refuse to parse a string as
/// markup, so a slip in the page cannot turn a product's name into an element.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$((concat!("/page/", $name), include_str!(concat!("page/", $name))),)*]
    };
}

/// Each file's route and text.
const FILES: &[(&str, &str)] = embed![
    "cards/card.js",
    "cards/chart.js",
    "cards/entry.js",
    "cards/head.js",
    "cards/history.js",
    "cards/order.js",
    "cards/product.js",
    "cards/proposal.js",
    "cards/table.js",
    "icon.svg",
    "inventory/advice.js",
    "inventory/dialog.js",
    "inventory/fields.js",
    "inventory/history.js",
    "inventory/importer.js",
    "inventory/mapping.js",
    "inventory/movements.js",
    "inventory/pending.js",
    "inventory/products.js",
    "inventory/record.js",
    "inventory/report.js",
    "inventory/summary.js",
    "lib/api.js",
    "lib/dom.js",
    "lib/download.js",
    "lib/format.js",
    "lib/key.js",
    "lib/readiness.js",
    "lib/widgets.js",
    "main.js",
    "run/answer.js",
    "run/comparison.js",
    "run/decision.js",
    "run/doubt.js",
    "run/exchange.js",
    "run/expectation.js",
    "run/feedback.js",
    "run/probe.js",
    "run/timeline.js",
    "styles/ask.css",
    "styles/base.css",
    "styles/cards.css",
    "styles/controls.css",
    "styles/run.css",
    "styles/views.css",
    "views/ask.js",
    "views/inventory.js",
    "views/quality.js",
    "views/run.js",
    "views/runs.js",
];

/// The page and its files. They hold no data, so they need no key.
pub fn routes() -> Router {
    let index = ("/", include_str!("page/index.html"));
    FILES.iter().chain([&index]).fold(Router::new(), |router, &(path, text)| {
        router.route(path, get(move || async move { file(path, text) }))
    })
}

fn file(path: &str, text: &'static str) -> impl IntoResponse + use<> {
    let content_type = match path.rsplit_once('.') {
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // After an upgrade, modules of two versions must never meet.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, text)
}
