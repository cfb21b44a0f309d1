//! A sheet copied to a temporary file, which is far quicker to read again than the workbook.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::StringRecord;
use tempfile::TempDir;

use super::record::MAX_COLUMNS;
use super::workbook::Merge;
use super::{Record, Visit};
use crate::import::ImportError;

/// A row is its line, its depth and its types, then the column and the text of each filled cell.
pub struct SpoolWriter(csv::Writer<File>);

impl SpoolWriter {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(csv::WriterBuilder::new().flexible(true).from_path(path)?))
    }

    /// Gives the number of bytes of text.
    pub fn write(
        &mut self,
        line: u64,
        depth: u8,
        cells: &[(usize, bool, String)],
    ) -> io::Result<u64> {
        let types: String =
            cells.iter().map(|(_, is_number, _)| if *is_number { 'n' } else { 't' }).collect();
        for field in [line.to_string(), depth.to_string(), types] {
            self.0.write_field(field)?;
        }
        for (column, _, text) in cells {
            self.0.write_field(column.to_string())?;
            self.0.write_field(text)?;
        }
        self.0.write_record(None::<&[u8]>)?;
        Ok(cells.iter().map(|(.., text)| text.len() as u64 + 1).sum())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct Spool {
    path: PathBuf,
    _folder: Arc<TempDir>,
    /// Every row is given this many cells. Without it, as many as it has.
    width: Option<usize>,
    /// For a cell that is merged with those below it, by line and column: the last line it covers.
    merges: HashMap<(u64, usize), u64>,
}

impl Spool {
    pub fn new(path: PathBuf, folder: Arc<TempDir>) -> Self {
        Self { path, _folder: folder, width: None, merges: HashMap::new() }
    }

    /// Keeps `width` columns. In `labels`, a merged cell counts for each row that it covers.
    pub fn narrow(&mut self, width: usize, labels: &[usize], merges: &[Merge]) {
        let merges =
            merges.iter().filter(|merge| merge.column < width && labels.contains(&merge.column));
        self.merges = merges.map(|merge| ((merge.first, merge.column), merge.last)).collect();
        self.width = Some(width);
    }

    pub fn each(&self, visit: Visit) -> Result<(), ImportError> {
        let reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_path(&self.path);
        let mut reader = reader.map_err(io::Error::from)?;
        let (mut stored, mut record) = (StringRecord::new(), Record::default());
        let mut carried = vec![(0, String::new()); self.width.unwrap_or(MAX_COLUMNS)];
        while reader.read_record(&mut stored).map_err(io::Error::from)? {
            record.clear();
            (record.line, record.depth) = (number(&stored, 0), number(&stored, 1));
            let pad = |record: &mut Record, carried: &[(u64, String)], to: usize| {
                for (last, text) in carried.get(record.len()..to).unwrap_or_default() {
                    record.push(if record.line <= *last { text } else { "" }, false);
                }
            };
            for (kind, at) in stored.get(2).unwrap_or_default().chars().zip((3..).step_by(2)) {
                let (column, text) = (number(&stored, at), stored.get(at + 1).unwrap_or_default());
                if column >= carried.len() {
                    break;
                }
                pad(&mut record, &carried, column);
                if let Some(&last) = self.merges.get(&(record.line, column)) {
                    carried[column] = (last, text.to_owned());
                }
                record.push(text, kind == 'n');
            }
            pad(&mut record, &carried, self.width.unwrap_or_default());
            if !record.is_blank() && visit(&record)? == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }
}

fn number<T: std::str::FromStr + Default>(row: &StringRecord, at: usize) -> T {
    row.get(at).and_then(|text| text.parse().ok()).unwrap_or_default()
}
