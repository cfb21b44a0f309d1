//! Rows on their way into a table, many to a statement.

use std::sync::Arc;

use sqlx::{AnyConnection, AssertSqlSafe};

use crate::db::Database;
use crate::inventory::Result;

const ROWS_PER_STATEMENT: usize = 200;
/// A batch fits a short transaction, and a few of them fit in memory.
const ROWS_PER_BATCH: usize = 4000;
const BYTES_PER_BATCH: usize = 2 << 20;

/// There is no null, whose type PostgreSQL would have to guess.
#[derive(Debug)]
pub enum Cell {
    Integer(i64),
    Real(f64),
    Text(String),
}

#[derive(Debug)]
pub struct Rows {
    table: &'static str,
    columns: usize,
    cells: Vec<Cell>,
    bytes: usize,
}

impl Rows {
    pub(super) fn new(table: &'static str) -> Self {
        Self { table, columns: 1, cells: Vec::new(), bytes: 0 }
    }

    /// The cells are in the order of the table's columns.
    pub(super) fn push<const COLUMNS: usize>(&mut self, row: [Cell; COLUMNS]) {
        self.columns = COLUMNS;
        let size = |cell: &Cell| if let Cell::Text(text) = cell { text.len() } else { 8 };
        self.bytes += row.iter().map(size).sum::<usize>();
        self.cells.extend(row);
    }

    /// Roughly what they take in the database.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn is_full(&self) -> bool {
        self.len() >= ROWS_PER_BATCH || self.bytes >= BYTES_PER_BATCH
    }

    fn len(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.table))
    }

    pub async fn insert(self, database: &Database, db: &mut AnyConnection) -> Result<()> {
        let mut left = self.len();
        let mut cells = self.cells.into_iter();
        let mut sql: Arc<str> = Arc::default();
        while left > 0 {
            let rows = left.min(ROWS_PER_STATEMENT);
            if sql.is_empty() || rows < ROWS_PER_STATEMENT {
                let values = database.value_rows(rows, self.columns);
                sql = format!("INSERT INTO {} VALUES {values}", self.table).into();
            }
            // Cache only the common sizes, so that one-off statements do not evict them.
            let is_common = rows == ROWS_PER_STATEMENT || rows <= 4;
            let mut query = sqlx::query(AssertSqlSafe(Arc::clone(&sql))).persistent(is_common);
            for cell in cells.by_ref().take(rows * self.columns) {
                query = match cell {
                    Cell::Integer(value) => query.bind(value),
                    Cell::Real(value) => query.bind(value),
                    Cell::Text(value) => query.bind(value),
                };
            }
            query.execute(&mut *db).await?;
            left -= rows;
        }
        Ok(())
    }
}
