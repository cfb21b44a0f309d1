//! Turns the rows of a Markdown table into sentences, so that each cell is read with its column's title.

/// In words.
const LONGEST_TITLE: usize = 3;

#[derive(Default)]
pub struct Table {
    titles: Vec<String>,
}

impl Table {
    /// The line as a sentence, or `None` if it is no row. The titles are checked with each row.
    pub fn sentence(&mut self, line: &str) -> Option<String> {
        let Some(row) = line.trim().strip_prefix('|') else {
            self.titles.clear();
            return None;
        };
        let cells = row.trim_end_matches('|').split('|').map(str::trim);
        if !row.contains(char::is_alphanumeric) {
            return Some(String::new());
        }
        if self.titles.is_empty() {
            self.titles = cells.map(str::to_owned).collect();
            // A title with a figure or a whole statement in it is checked like any other text.
            let is_title = |it: &String| {
                !it.contains(char::is_numeric) && it.split(' ').count() <= LONGEST_TITLE
            };
            let others = self.titles.iter().filter(|title| !is_title(title));
            return Some(Vec::from_iter(others.cloned()).join(", "));
        }
        let titles = self.titles.iter().map(String::as_str).chain(std::iter::repeat(""));
        let fields = titles.zip(cells).filter(|(_, cell)| cell.contains(char::is_alphanumeric));
        Some(format!(
            "\n{}",
            Vec::from_iter(fields.map(|(title, cell)| format!("{title}: {cell}"))).join(", ")
        ))
    }
}
