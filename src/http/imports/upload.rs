//! An upload's options, and its file on the way to disk.

use std::path::Path;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use chrono::{DateTime, Utc};
use futures_util::{Stream, StreamExt};
use tempfile::NamedTempFile;
use tokio::io::{AsyncWriteExt, BufWriter};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::FORM_OVERHEAD;
use crate::http::problem::Problem;
use crate::import::{ImportError, ImportOptions, MAX_BYTES};
use crate::inventory::Consent;
use crate::text::shorten;

const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// The bytes that all uploads together may hold in the temporary folder. Bytes are counted rather
/// than uploads, so that slow uploads keep nobody waiting.
static DISK_ROOM: Semaphore = Semaphore::const_new(DISK_BYTES);
/// Room for four of the largest files, or as much as a 32-bit semaphore can count.
const DISK_BYTES: usize =
    if usize::BITS > 32 { 4 * MAX_BYTES as usize } else { Semaphore::MAX_PERMITS };

/// Each option's name, type and meaning.
pub const OPTIONS: [(&str, &str, &str); 17] = [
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
    ("noHeader", "boolean", "The file has no header, so its columns go by their numbers"),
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
    /// The file counts as saved when its upload begins, since it lacks any sale made after that.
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
            "noHeader" => options.has_no_header = flag()?,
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
    pub async fn read_form(&mut self, request: Request) -> Result<Spooled, Problem> {
        let form = Multipart::from_request(request, &()).await;
        let mut form = form.map_err(|rejection| broken(rejection.body_text()))?;
        let mut file = None;
        while let Some(part) = with_idle_timeout(form.next_field()).await?.map_err(broken)? {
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

/// An upload on disk. Dropping it deletes the file and gives its room back.
#[derive(Debug)]
pub struct Spooled {
    file: NamedTempFile,
    _room: SemaphorePermit<'static>,
}

impl Spooled {
    pub fn path(&self) -> &Path {
        self.file.path()
    }
}

pub async fn spool<E: std::fmt::Display>(
    chunks: impl Stream<Item = Result<Bytes, E>>,
    limit: u64,
) -> Result<Spooled, Problem> {
    spool_within(&DISK_ROOM, chunks, limit).await
}

async fn spool_within<E: std::fmt::Display>(
    disk_room: &'static Semaphore,
    chunks: impl Stream<Item = Result<Bytes, E>>,
    limit: u64,
) -> Result<Spooled, Problem> {
    let mut room = take_room(disk_room, 0)?;
    let file = NamedTempFile::new().map_err(ImportError::Io)?;
    let handle = tokio::fs::File::from_std(file.reopen().map_err(ImportError::Io)?);
    let mut writer = BufWriter::with_capacity(1 << 18, handle);
    let mut chunks = std::pin::pin!(chunks);
    let mut size = 0;
    while let Some(chunk) = with_idle_timeout(chunks.next()).await? {
        let chunk = chunk.map_err(broken)?;
        size += chunk.len() as u64;
        if size > limit {
            return Err(ImportError::TooLarge.into());
        }
        room.merge(take_room(disk_room, chunk.len())?);
        writer.write_all(&chunk).await.map_err(ImportError::Io)?;
    }
    writer.flush().await.map_err(ImportError::Io)?;
    Ok(Spooled { file, _room: room })
}

/// It does not wait for room, since uploads that each hold some would wait for one another.
fn take_room(disk_room: &Semaphore, bytes: usize) -> Result<SemaphorePermit<'_>, Problem> {
    disk_room.try_acquire_many(u32::try_from(bytes).unwrap_or(u32::MAX)).map_err(|_| {
        let detail = "Too many large files are being imported, so this one was not. \
            Send it again when they are done.";
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    })
}

async fn with_idle_timeout<T>(arrival: impl Future<Output = T>) -> Result<T, Problem> {
    tokio::time::timeout(IDLE_TIMEOUT, arrival).await.map_err(|_| broken("it stalled"))
}

fn broken(cause: impl std::fmt::Display) -> Problem {
    Problem::bad_request(format!(
        "The upload did not arrive whole ({cause}), so nothing was imported. Send it again."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn uploads_share_the_disk_and_give_their_room_back() {
        static ROOM: Semaphore = Semaphore::const_new(10);
        let six_bytes = || {
            let chunks = [b"abc", b"def"].map(|chunk| Ok::<_, String>(Bytes::from_static(chunk)));
            spool_within(&ROOM, futures_util::stream::iter(chunks), 100)
        };
        let first = six_bytes().await.unwrap();
        assert_eq!(six_bytes().await.unwrap_err().status, 503);
        drop(first);
        assert_eq!(ROOM.available_permits(), 10);
        assert_eq!(std::fs::read(six_bytes().await.unwrap().path()).unwrap(), b"abcdef");
    }
}
