//! Reads a server's address the way Ollama reads `OLLAMA_HOST`.

use std::net::Ipv6Addr;

use reqwest::Url;

use super::ModelError;

const OLLAMA_PORT: u16 = 11434;

pub fn parse(address: &str) -> Result<Url, ModelError> {
    let address = address.trim().trim_matches(['"', '\'']).trim();
    let spelled_out =
        if address.contains("://") { address.to_owned() } else { with_scheme(address) };
    let url = Url::parse(&spelled_out).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| {
        let remedy = "Give --model-url as HOST, HOST:PORT or http://HOST:PORT.";
        ModelError::Unavailable(format!("The model server's address is not valid. {remedy}"))
    })?;
    // A server told to listen on every address is reached on loopback.
    let loopback = match url.host_str() {
        Some("0.0.0.0") => "127.0.0.1",
        Some("[::]") => "[::1]",
        _ => return Ok(url),
    };
    let _ = url.set_host(Some(loopback));
    Ok(url)
}

fn with_scheme(address: &str) -> String {
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let authority = match authority.rsplit_once(':') {
        _ if authority == "ollama.com" => return format!("https://{address}"),
        _ if authority.is_empty() => format!("127.0.0.1:{OLLAMA_PORT}"),
        _ if authority.parse::<Ipv6Addr>().is_ok() => format!("[{authority}]:{OLLAMA_PORT}"),
        Some(("", port)) => format!("127.0.0.1:{port}"),
        Some((_, port)) if !port.ends_with(']') => authority.to_owned(),
        _ => format!("{authority}:{OLLAMA_PORT}"),
    };
    format!("http://{authority}/{path}")
}

/// `base` with `path` added to whatever path it has.
pub fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

/// The address without any password or query, for messages.
pub fn shown(url: &Url) -> String {
    url.origin().ascii_serialization()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form_of_ollama_host() {
        for (given, expected) in [
            ("", "http://127.0.0.1:11434/api/chat"),
            (" \"box\" ", "http://box:11434/api/chat"),
            ("box:9", "http://box:9/api/chat"),
            (":9", "http://127.0.0.1:9/api/chat"),
            ("0.0.0.0", "http://127.0.0.1:11434/api/chat"),
            ("::", "http://[::1]:11434/api/chat"),
            ("[::1]", "http://[::1]:11434/api/chat"),
            ("[::1]:9", "http://[::1]:9/api/chat"),
            ("http://box", "http://box/api/chat"),
            ("https://box/llm/", "https://box/llm/api/chat"),
        ] {
            assert_eq!(join(&parse(given).unwrap(), "api/chat").as_str(), expected, "{given}");
        }
        assert!(parse("ftp://box").is_err());
        assert_eq!(shown(&parse("http://me:secret@box:9/x").unwrap()), "http://box:9");
    }
}
