//! A new, empty database for one test.

use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;

use super::Database;

/// SQLite in a temporary folder or, with `TEST_POSTGRES_URL` set, a new database on that server.
pub struct ScratchDatabase {
    pub database: Database,
    pub url: String,
    _folder: TempDir,
}

impl ScratchDatabase {
    pub async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let url = match std::env::var("TEST_POSTGRES_URL") {
            Ok(server) => create_on(&server).await,
            Err(_) => format!("sqlite://{}", folder.path().join("test.db").display()),
        };
        Self { database: Database::open(&url).await.unwrap(), url, _folder: folder }
    }
}

async fn create_on(server: &str) -> String {
    sqlx::any::install_default_drivers();
    let name = format!("test_{}", uuid::Uuid::now_v7().simple());
    let mut connection = AnyConnection::connect(server).await.unwrap();
    let create = AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
    let mut url = reqwest::Url::parse(server).unwrap();
    url.set_path(&name);
    url.into()
}
