//! Items set aside in a temporary file, so that a large import needs little memory.
//!
//! The file has no name, so it vanishes with the process however that ends.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};

use crate::inventory::Result;
use crate::inventory::item::Item;

/// Items are read out of order, so a larger buffer would mostly be filled for nothing.
const READ_BUFFER: usize = 2048;

pub struct SpillWriter {
    file: BufWriter<File>,
    length: u64,
}

impl SpillWriter {
    pub fn new() -> Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(1 << 16, tempfile::tempfile()?), length: 0 })
    }

    /// Takes an item's JSON, and returns where to find it again.
    pub fn write(&mut self, record: &str) -> Result<u64> {
        let offset = self.length;
        writeln!(self.file, "{record}")?;
        self.length += record.len() as u64 + 1;
        Ok(offset)
    }

    pub fn finish(self) -> Result<Spill> {
        let mut file = self.file.into_inner().map_err(|error| error.into_error())?;
        file.rewind()?;
        let file = BufReader::with_capacity(READ_BUFFER, file);
        Ok(Spill { file, offset: 0, line: String::new() })
    }
}

pub struct Spill {
    file: BufReader<File>,
    offset: u64,
    line: String,
}

impl Spill {
    /// Lets more be written after what is there.
    pub fn reopen(self) -> Result<SpillWriter> {
        let mut file = self.file.into_inner();
        let length = file.seek(SeekFrom::End(0))?;
        Ok(SpillWriter { file: BufWriter::with_capacity(1 << 16, file), length })
    }

    pub fn read(&mut self, offset: impl Into<u64>) -> Result<Item> {
        let offset = offset.into();
        self.file.seek_relative(offset as i64 - self.offset as i64)?;
        self.line.clear();
        self.offset = offset + self.file.read_line(&mut self.line)? as u64;
        Ok(serde_json::from_str(&self.line)?)
    }
}
