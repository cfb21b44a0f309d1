//! `tests/openapi/run.sh` checks replies against the document. This checks that it is complete.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::*;

const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

/// The Rust sources in a folder and below it, without their tests.
fn sources(path: &Path) -> String {
    if path.file_stem().is_some_and(|name| name == "tests") {
        String::new()
    } else if path.is_dir() {
        std::fs::read_dir(path).unwrap().map(|entry| sources(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let text = std::fs::read_to_string(path).unwrap();
        text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
    } else {
        String::new()
    }
}

/// The methods in `get(list).post(add))...`, up to the bracket that closes the route.
fn methods(arguments: &str) -> Vec<&str> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for piece in arguments.split_inclusive(['(', ')']) {
        if let Some(called) = piece.strip_suffix('(') {
            let name = called.rsplit(['.', ':']).next().unwrap().trim_end_matches("_service");
            found.extend((depth == 0 && METHODS.contains(&name)).then_some(name));
            depth += 1;
        } else if depth == 0 {
            break;
        } else {
            depth -= 1;
        }
    }
    found
}

/// Each method of each `.route("PATH", ...)` in the sources, since a router cannot list its routes.
fn routes_in(folder: &Path) -> BTreeSet<String> {
    let source: String = sources(folder).split_whitespace().collect();
    let calls = source.split(".route(\"").skip(1).map(|call| call.split_once("\",").unwrap());
    let routes = calls.flat_map(|(path, arguments)| {
        let methods = methods(arguments);
        assert!(!methods.is_empty(), "the route {path} names no method");
        methods.into_iter().map(move |method| format!("{method} {path}"))
    });
    routes.collect()
}

#[test]
fn routes_are_found_in_subfolders_and_in_chains_but_not_in_tests() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("a/b");
    std::fs::create_dir_all(&inner).unwrap();
    let chain = r#"router.route("/deep", get(|| map.delete(1)).post(add).layer(x)).put(2)"#;
    std::fs::write(inner.join("mod.rs"), chain).unwrap();
    std::fs::write(inner.join("tests.rs"), r#"router.route("/fake", get(list))"#).unwrap();
    assert_eq!(Vec::from_iter(routes_in(folder.path())), ["get /deep", "post /deep"]);
}

#[tokio::test]
async fn the_document_has_every_route_and_every_schema_that_it_refers_to() {
    let document = TestApp::start([prose("")]).await.get_json("/openapi.json").await;
    let described = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| format!("{method} {path}"))
    });
    let mut served = routes_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/http"));
    // The page's routes are made from its files.
    served.insert("get /".to_owned());
    assert_eq!(described.collect::<BTreeSet<_>>(), served);
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let (pointer, _) = reference.split_once('"').unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
}
