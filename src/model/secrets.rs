//! What we send to a model server to be let in, and must take out of whatever it says back.

use percent_encoding::percent_decode_str;
use reqwest::{Client, Url, header};

/// Anything shorter is a placeholder, and removing it would garble ordinary words.
const SHORTEST: usize = 4;

/// Each secret in every spelling that a server might echo, longest first.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(client: &Client, url: &Url, key: Option<&str>) -> Self {
        let in_query = url.query_pairs().filter(|(name, _)| name != "api-version");
        let mut secrets: Vec<String> = in_query.map(|(_, value)| value.into_owned()).collect();
        secrets.extend(key.map(str::to_owned));
        // Without a password, the user's name is the token.
        let password = url.password().unwrap_or(url.username());
        secrets.push(percent_decode_str(password).decode_utf8_lossy().into_owned());
        secrets.push(password.to_owned());
        secrets.extend(basic_credentials(client, url));
        let spellings = secrets.into_iter().filter(|s| s.len() >= SHORTEST).flat_map(|secret| {
            let in_json = secret.replace('\\', "\\\\").replace('"', "\\\"");
            [in_json.replace('/', "\\/"), in_json, secret]
        });
        let mut spellings: Vec<_> = spellings.collect();
        spellings.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(spellings)
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
    }
}

/// The address's name and password as they travel.
fn basic_credentials(client: &Client, url: &Url) -> Option<String> {
    let request = client.get(url.clone()).build().ok()?;
    let value = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?;
    value.strip_prefix("Basic ").map(str::to_owned)
}
