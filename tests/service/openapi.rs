//! `tests/openapi/run.sh` checks replies against the document. This checks that it is complete.

use std::collections::BTreeSet;

use crate::support::*;

/// Each `.route("PATH", METHOD(` in the sources, since a router cannot list its routes.
fn routes_in_the_sources() -> BTreeSet<String> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/http")).unwrap();
    let sources = files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok());
    let source: String = sources.collect::<String>().split_whitespace().collect();
    let route = |call: &str| {
        let (path, rest) = call.split_once("\",")?;
        Some(format!("{} {path}", rest.split_once('(')?.0))
    };
    source.split(".route(\"").skip(1).filter_map(route).chain(["get /".to_owned()]).collect()
}

#[tokio::test]
async fn the_document_has_every_route_and_every_schema_that_it_refers_to() {
    let document = TestApp::start([prose("")]).await.get_json("/openapi.json").await;
    let described = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| format!("{method} {path}"))
    });
    assert_eq!(described.collect::<BTreeSet<_>>(), routes_in_the_sources());
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let (pointer, _) = reference.split_once('"').unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
}
