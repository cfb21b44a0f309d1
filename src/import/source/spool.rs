//! A sheet copied to a temporary file, which is far quicker to read again than the workbook.

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;

use csv::StringRecord;
use tempfile::NamedTempFile;

use super::workbook::Workbook;
use super::{Record, Visit};
use crate::import::{ImportError, MAX_BYTES};

/// For a cell that is merged with those below it, by line and column: the last line it covers.
type Merges = HashMap<(u64, usize), u64>;

pub struct Spool(NamedTempFile);

impl Spool {
    /// Keeps `width` columns. In `labels`, a merged cell counts for each row that it covers.
    pub fn new(
        book: &mut Workbook,
        sheet: &str,
        width: usize,
        labels: &[usize],
    ) -> Result<Self, ImportError> {
        let (spool, has_gaps) = Self::write(book, sheet, width, labels, &Merges::new())?;
        // Merges are listed after the cells, so asking for them costs another pass.
        let merged = if has_gaps { book.merged_cells(sheet)? } else { Vec::new() };
        let merges: Merges = merged
            .iter()
            .filter(|area| area.end.0 > area.start.0 && labels.contains(&(area.start.1 as usize)))
            .map(|area| {
                ((u64::from(area.start.0) + 1, area.start.1 as usize), u64::from(area.end.0) + 1)
            })
            .collect();
        if merges.is_empty() {
            return Ok(spool);
        }
        Ok(Self::write(book, sheet, width, labels, &merges)?.0)
    }

    fn write(
        book: &mut Workbook,
        sheet: &str,
        width: usize,
        labels: &[usize],
        merges: &Merges,
    ) -> Result<(Self, bool), ImportError> {
        let file = NamedTempFile::new()?;
        let mut writer = csv::Writer::from_writer(file.reopen()?);
        let mut carried = vec![(0, String::new()); width];
        let (mut size, mut has_gaps) = (0, false);
        book.each(sheet, &mut |record| {
            has_gaps |= labels.iter().any(|&column| record.get(column).is_empty());
            for &column in labels.iter().filter(|&&column| column < width) {
                if let Some(&last) = merges.get(&(record.line, column)) {
                    carried[column] = (last, record.get(column).to_owned());
                }
            }
            let cells = carried.iter().enumerate().map(|(column, (last, text))| {
                if record.line <= *last { text.as_str() } else { record.get(column) }
            });
            let line = record.line.to_string();
            let types = &record.types[..record.types.len().min(width)];
            // One shared string can fill any number of cells.
            size += cells.clone().map(|cell| cell.len() as u64 + 1).sum::<u64>();
            if size > MAX_BYTES {
                return Err(ImportError::TooLarge);
            }
            writer
                .write_record([&line, types].into_iter().chain(cells))
                .map_err(io::Error::from)?;
            Ok(ControlFlow::Continue(()))
        })?;
        writer.flush()?;
        Ok((Self(file), has_gaps))
    }

    pub fn each(&self, visit: Visit) -> Result<(), ImportError> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(self.0.reopen()?);
        let (mut stored, mut record) = (StringRecord::new(), Record::default());
        while reader.read_record(&mut stored).map_err(io::Error::from)? {
            let mut cells = stored.iter();
            record.clear();
            record.line = cells.next().and_then(|line| line.parse().ok()).unwrap_or_default();
            record.types.push_str(cells.next().unwrap_or_default());
            record.cells.extend(cells);
            record.width = record.len();
            if !record.is_blank() && visit(&record)? == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }
}
