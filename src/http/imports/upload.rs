//! An upload's options, and its file on the way to disk.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use chrono::{DateTime, Utc};
use futures_util::{Stream, StreamExt};
use tempfile::NamedTempFile;
use tokio::io::{AsyncWriteExt, BufWriter};

use super::FORM_OVERHEAD;
use crate::http::problem::Problem;
use crate::import::{ImportError, ImportOptions, MAX_BYTES};
use crate::inventory::Consent;
use crate::text::shorten;

const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// Each option's name, type and meaning.
pub const OPTIONS: [(&str, &str, &str); 16] = [
    ("dryRun", "boolean", "Only reports"),
    ("kind", "string", "stock, count, delivery or sales"),
    ("deduct", "boolean", "Takes a file's newly counted sales off the stock"),
    ("map", "array", "FIELD=COLUMN"),
    (
        "forgetMapping",
        "boolean",
        "Guesses the columns, although some were confirmed for these headers",
    ),
    ("askModel", "boolean", "False keeps the model out of a refusal's suggestions"),
    ("sheet", "string", "The sheet of a workbook"),
    ("decimal", "string", "The decimal mark, where the file leaves it in doubt"),
    ("dateOrder", "string", "The order of day and month, likewise"),
    ("encoding", "string", "The encoding of the text, likewise"),
    ("location", "string", "Where the rows are that name no location"),
    ("renameLocation", "array", "OLD=NEW"),
    ("savedAt", "string", "When the file was saved, in RFC 3339"),
    ("confirm", "string", "The check of a dry run: the import does exactly that, or nothing"),
    ("again", "boolean", "Counts a delivery, or a day of sales, that looks like a repeat"),
    ("name", "string", "The file's name, for the record"),
];

pub struct Upload {
    pub name: Option<String>,
    pub asks_model: bool,
    pub options: ImportOptions,
}

impl Upload {
    /// The file cannot know of a sale that is made while it is on its way.
    pub fn begin() -> Self {
        let options = ImportOptions { saved_at: Some(Utc::now()), ..ImportOptions::default() };
        Self { name: None, asks_model: true, options }
    }

    /// An unknown option is refused: a misspelt `dryRun` would otherwise replace the stock.
    pub fn set(&mut self, name: &str, value: String) -> Result<(), String> {
        let options = &mut self.options;
        let flag = || match value.to_lowercase().as_str() {
            "" | "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(format!("{name} is true or false.")),
        };
        match name {
            "dryRun" => options.dry_run |= flag()?,
            "kind" => options.kind = value.parse()?,
            "map" => options.map.push(value.parse()?),
            "forgetMapping" => options.forget_mapping = flag()?,
            "askModel" => self.asks_model = flag()?,
            "sheet" => options.sheet = Some(value),
            "decimal" => options.decimal = Some(value.parse()?),
            "dateOrder" => options.date_order = Some(value.parse()?),
            "encoding" => options.encoding = Some(value.parse()?),
            "location" => options.location = Some(value),
            "renameLocation" => options.renames.push(value.parse()?),
            "savedAt" => {
                let saved: DateTime<Utc> =
                    value.parse().map_err(|_| "Write savedAt as 2026-01-31T09:30:00Z.")?;
                options.saved_at = options.saved_at.min(Some(saved));
            }
            "confirm" => options.consent = Consent::Checked(value),
            "again" => options.again = flag()?,
            "deduct" => options.deduct = flag()?,
            "name" => self.name = Some(value),
            _ => {
                let known = OPTIONS.map(|(name, ..)| name).join(", ");
                return Err(format!(
                    "There is no option {:?}. The options are {known}.",
                    shorten(name, 40)
                ));
            }
        }
        Ok(())
    }

    /// The part that has a file name, or is called `file`, is the file. The others are options.
    pub async fn read_form(&mut self, request: Request) -> Result<NamedTempFile, Problem> {
        let form = Multipart::from_request(request, &()).await;
        let mut form = form.map_err(|rejection| broken(rejection.body_text()))?;
        let mut file = None;
        while let Some(part) = timely(form.next_field()).await?.map_err(broken)? {
            let name = part.name().unwrap_or_default().to_owned();
            if part.file_name().is_none() && name != "file" {
                let value = spool(part, FORM_OVERHEAD).await?;
                let value = tokio::fs::read(value.path()).await.map_err(ImportError::Io)?;
                let value = String::from_utf8_lossy(&value).into_owned();
                self.set(&name, value).map_err(Problem::bad_request)?;
            } else if file.is_none() {
                self.name = self.name.take().or(part.file_name().map(str::to_owned));
                file = Some(spool(part, MAX_BYTES).await?);
            } else {
                return Err(Problem::bad_request("The form holds several files. Send one."));
            }
        }
        file.ok_or_else(|| Problem::bad_request("The form holds no file. Send one, as `file`."))
    }
}

pub async fn spool<E: std::fmt::Display>(
    chunks: impl Stream<Item = Result<Bytes, E>>,
    limit: u64,
) -> Result<NamedTempFile, Problem> {
    let file = NamedTempFile::new().map_err(ImportError::Io)?;
    let handle = tokio::fs::File::from_std(file.reopen().map_err(ImportError::Io)?);
    let mut writer = BufWriter::with_capacity(1 << 18, handle);
    let mut chunks = std::pin::pin!(chunks);
    let mut size = 0;
    while let Some(chunk) = timely(chunks.next()).await? {
        let chunk = chunk.map_err(broken)?;
        size += chunk.len() as u64;
        if size > limit {
            return Err(ImportError::TooLarge.into());
        }
        writer.write_all(&chunk).await.map_err(ImportError::Io)?;
    }
    writer.flush().await.map_err(ImportError::Io)?;
    Ok(file)
}

async fn timely<T>(arrival: impl Future<Output = T>) -> Result<T, Problem> {
    tokio::time::timeout(IDLE_TIMEOUT, arrival).await.map_err(|_| broken("it stalled"))
}

fn broken(cause: impl std::fmt::Display) -> Problem {
    Problem::bad_request(format!(
        "The upload did not arrive whole ({cause}), so nothing was imported. Send it again."
    ))
}
