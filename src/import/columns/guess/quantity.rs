//! Finding the stock on hand among a file's figures.

use super::Guesser;
use crate::import::columns::arithmetic::{Balance, Figures};
use crate::import::columns::phrase::Phrase;
use crate::import::columns::{Cue, Field};
use crate::import::values::{Number, key, quoted};
use crate::inventory::ImportKind;
use crate::inventory::{Advice, Remedy};

impl Guesser<'_> {
    pub(super) fn find_quantity(&mut self) {
        let value = self
            .unused()
            .find(|at| self.phrases[*at].is_value() && self.contents[*at].are_figures());
        self.mapping.value = value;
        let is_settled = Field::QUANTITIES.iter().any(|field| self.fixed.contains(field));
        if is_settled
            || !self.mapping.sites.is_empty()
            || self.mapping.layout.no_stock_hint.is_some()
        {
            return;
        }
        if self.mapping.layout.name.is_none() && self.kind != ImportKind::Delivery {
            self.follow_reserved();
            self.suggest_total();
            if self.suggestions.is_empty() {
                self.follow_balance();
            }
        }
        for step in [Self::read_quantity_words, Self::follow_value, Self::suggest_quantity] {
            if !self.has_quantity() && self.suggestions.is_empty() {
                step(self);
            }
        }
    }

    fn label(&self, column: usize) -> String {
        quoted(&self.header.label(column))
    }

    /// The unassigned numeric columns that could be the stock.
    fn candidates(&self) -> Vec<usize> {
        let counts = |at: &usize| {
            let contents = &self.contents[*at];
            let is_code = contents.are_barcodes()
                || contents.are_row_numbers()
                || contents.are_serial_numbers();
            contents.are_figures() && (!is_code || self.phrases[*at].stock_rank() > 0)
        };
        self.unused().filter(|at| self.phrases[*at].may_be_stock()).filter(counts).collect()
    }

    /// Takes a column whose header does not prove it to be the stock, and says so.
    fn assume(&mut self, column: usize, reason: &str) {
        self.assign_because(Field::OnHand, column, reason);
        let phrase = &self.phrases[column];
        if phrase.stock_rank() == 0 || phrase.has_unknown_words {
            let used = self.label(column);
            let lead =
                format!("{used} was taken as the quantity. {reason} If it is something else, use");
            self.mapping.warnings.push(choose_quantity(lead, "COLUMN"));
        }
    }

    /// On hand - reserved = available. Without the first two, what is reserved would be missing from the stock.
    fn follow_reserved(&mut self) {
        let columns = &self.mapping.columns;
        let Some(available) = columns.get(Field::Available).filter(|at| *at < self.contents.len())
        else {
            return;
        };
        if columns.has(Field::OnHand) || columns.has(Field::Committed) {
            return;
        }
        let Some([on_hand, reserved]) =
            Figures::among(&self.contents, self.unused()).difference(available)
        else {
            return;
        };
        if self.phrases[on_hand].may_be_stock() && !self.phrases[reserved].has(Cue::Flow) {
            let [a, b, rest] = [on_hand, reserved, available].map(|at| self.label(at));
            let reason = format!("In the first rows, {a} - {b} = {rest}.");
            self.assume(on_hand, &reason);
            if !self.fixed.contains(&Field::Committed) {
                self.assign_because(Field::Committed, reserved, &reason);
            }
        }
    }

    /// A column for each place, and one for their sum: a guess at any one of the places would lose the others.
    fn suggest_total(&mut self) {
        let candidates = self.candidates();
        let is_closing = |at: &usize| self.phrases[*at].has(Cue::Closing);
        if self.has_quantity() || candidates.iter().any(is_closing) {
            return;
        }
        if let Some((total, parts)) = Figures::among(&self.contents, candidates.into_iter()).total()
        {
            let [first, last] = parts.map(|at| self.label(at));
            let reason =
                format!("In the first rows, it is the sum of the columns from {first} to {last}.");
            self.suggest(Field::OnHand, total, &reason);
        }
    }

    /// Opening + in - out = closing. It also overrules a "Stock" that turns out to be the opening figure.
    fn follow_balance(&mut self) {
        let chosen = self.mapping.columns.get(Field::OnHand).filter(|at| *at < self.contents.len());
        // On hand + ordered - reserved = projected has the same shape.
        let is_stock = |at: &usize| {
            !self.phrases[*at].has_any(&[
                Cue::Value,
                Cue::Cost,
                Cue::Price,
                Cue::Other,
                Cue::Minimum,
            ])
        };
        let mut columns: Vec<_> = self.unused().chain(chosen).filter(is_stock).collect();
        columns.sort_unstable();
        let balances = Figures::among(&self.contents, columns.into_iter()).balances();
        let readings = balances.into_iter().filter_map(|balance| self.closing_last(balance));
        let rank = |[.., closing]: &Balance| {
            (self.phrases[*closing].stock_rank(), self.contents[*closing].are_whole())
        };
        let Some(balance) = readings.rev().max_by_key(rank) else { return };
        let [opening, inward, outward, closing] = balance.map(|at| self.label(at));
        let reason = format!("In the first rows, {opening} + {inward} - {outward} = {closing}.");
        match chosen {
            None => self.assume(balance[3], &reason),
            Some(chosen) if balance[..2].contains(&chosen) => {
                self.release(Field::OnHand, chosen);
                self.assign_because(Field::OnHand, balance[3], &reason);
                let passed = self.label(chosen);
                let lead = format!(
                    "The quantity was read from {closing}, not from {passed}. {reason} To change that, use"
                );
                self.mapping.warnings.push(choose_quantity(lead, &passed));
            }
            Some(_) => {}
        }
    }

    /// Reorders a balance so that the closing stock is last. The sum alone cannot tell it from what
    /// went out, so the headers decide, or else the rightmost column wins.
    fn closing_last(&self, [a, b, c, d]: Balance) -> Option<Balance> {
        let orders = [[c, d, b, a], [c, d, a, b], [a, b, d, c], [a, b, c, d]].into_iter();
        let possible = orders.filter(|[.., closing]| self.phrases[*closing].may_be_stock());
        possible.max_by_key(|[.., closing]| (self.phrases[*closing].has(Cue::Closing), *closing))
    }

    fn read_quantity_words(&mut self) {
        let mut columns = self.candidates();
        let best =
            columns.iter().map(|at| self.phrases[*at].stock_rank()).max().unwrap_or_default();
        columns.retain(|at| best > 0 && self.phrases[*at].stock_rank() == best);
        match columns[..] {
            [] => {}
            [only] if self.header.names[only].ends_with(')') && self.find_named_sites(&columns) => {
            }
            [only]
                if self.phrases[only].has(Cue::Stock) || !self.phrases[only].has_unknown_words =>
            {
                self.assume(
                    only,
                    "The words of its header name the stock, and its values are figures.",
                );
            }
            [_] => {}
            _ if self.find_named_sites(&columns) => {}
            _ => self.suggest_among(&columns),
        }
    }

    /// Columns that are named alike are either places, which add up, or dates, of which the last holds.
    fn suggest_among(&mut self, columns: &[usize]) {
        let is_dated = |at: &usize| {
            let name = &self.header.names[*at];
            let is_month = |word: &str| {
                word.len() < 10 && self.vocabulary.words.months.iter().any(|it| it.starts(word))
            };
            name.bytes().filter(u8::is_ascii_digit).count() > 1 || name.split(' ').any(is_month)
        };
        let are_places = columns.iter().all(|at| self.phrases[*at].may_be_place() && !is_dated(at));
        let (chosen, reason) = match columns.split_last() {
            Some((last, _)) if !are_places => (
                std::slice::from_ref(last),
                "It is the last of several whose headers name a quantity.",
            ),
            _ => (
                columns,
                "Its header names a quantity and perhaps a place. Each would be a location.",
            ),
        };
        chosen.iter().for_each(|column| self.suggest(Field::OnHand, *column, reason));
    }

    /// Quantity x price = value.
    fn follow_value(&mut self) {
        let money = [Field::Cost, Field::Price].map(|field| self.mapping.columns.get(field));
        let money: Vec<_> =
            money.into_iter().flatten().filter(|at| *at < self.contents.len()).collect();
        let mut columns: Vec<_> = self.unused().chain(money.clone()).collect();
        columns.sort_unstable();
        let candidates = self.candidates();
        for [a, b, value] in Figures::among(&self.contents, columns.into_iter()).products() {
            let rank = |at: usize| {
                (
                    candidates.contains(&at),
                    self.phrases[at].stock_rank(),
                    self.contents[at].are_whole(),
                )
            };
            let is_a =
                (rank(a), -self.contents[a].median()) >= (rank(b), -self.contents[b].median());
            let (quantity, price) = if is_a { (a, b) } else { (b, a) };
            // A case's price is also a product: of the price, and the number in a case.
            if !candidates.contains(&quantity)
                || money.contains(&value)
                || self.phrases[value].has(Cue::Other)
            {
                continue;
            }
            let [q, p, v] = [quantity, price, value].map(|at| self.label(at));
            let reason = format!("In the first rows, {q} x {p} = {v}.");
            if rank(quantity) == rank(price) {
                return self.suggest(
                    Field::OnHand,
                    quantity,
                    &format!("{reason} It is the smaller of the two."),
                );
            }
            self.mapping.value = Some(value);
            return self.assume(quantity, &reason);
        }
    }

    /// Advice for a file that has cases and a case size. Its other quantity is most likely the
    /// loose units, so no one column holds the stock.
    fn why_no_column_fits(&self) -> Option<Advice> {
        let size = self.label(self.mapping.columns.get(Field::CaseSize)?);
        let cases = self.label(*self.free(&self.vocabulary.words.cases).first()?);
        let lead = format!(
            "The stock seems to be {cases} times {size}, plus any loose units, so no one column holds \
             it. Add a column \"Quantity\" with that sum. If a column does hold it, use"
        );
        Some(choose_quantity(lead, "COLUMN"))
    }

    fn suggest_quantity(&mut self) {
        if let Some(reason) = self.why_no_column_fits() {
            self.mapping.layout.no_stock_hint = Some(reason);
            return;
        }
        let candidates = self.candidates();
        let rank = |at: &&usize| {
            let contents = &self.contents[**at];
            let is_varied = contents.distinct > 2 || contents.distinct == contents.filled;
            (
                self.phrases[**at].stock_rank(),
                is_varied,
                contents.are_whole(),
                contents.is_full(),
                -contents.median() as i64,
            )
        };
        let reason = match candidates.len() {
            1 => "It is the only column of figures that could be the stock.".to_owned(),
            count => format!(
                "Of {count} columns of figures that could be the stock, it looks most like counts."
            ),
        };
        if let Some(column) = candidates.iter().rev().max_by_key(rank) {
            self.suggest(Field::OnHand, *column, &reason);
        }
    }

    /// `sure` is false where the quantity was a last resort.
    pub(super) fn warn_of_doubt(&mut self, sure: bool) {
        let Some(column) = self.mapping.columns.get(Field::OnHand) else { return };
        self.mapping.value.take_if(|value| *value == column);
        if self.fixed.contains(&Field::OnHand)
            || self.mapping.warnings.iter().any(|it| it.suggests_mapping("quantity"))
        {
            return;
        }
        if self
            .keys
            .get(column)
            .is_some_and(|key| self.vocabulary.quantity_names(self.kind).contains(key))
        {
            return;
        }
        let names = self.vocabulary.names.get(&Field::OnHand).map_or(&[][..], Vec::as_slice);
        let ignored = (0..self.keys.len()).filter(|&at| {
            let name = key(&self.header.names[at]);
            self.mapping.layout.ignore.contains(&self.keys[at])
                && name.starts_with(&self.keys[column].0)
        });
        let own_rank = self.phrases.get(column).map_or(0, |phrase| phrase.stock_rank());
        let is_plain_table = self.mapping.layout.name.is_none() && self.kind == ImportKind::Stock;
        let is_known = self.vocabulary.knows(&self.keys[column]);
        let is_rival =
            |phrase: &Phrase| phrase.stock_rank() > own_rank || !is_known && phrase.has(Cue::Stock);
        let plainer = self
            .candidates()
            .into_iter()
            .filter(|at| is_plain_table && is_rival(&self.phrases[*at]));
        let has_figures = |&at: &usize| self.header.values(at).any(|c| Number::read(c).is_some());
        let rival = self.free(names).into_iter().chain(ignored).chain(plainer).find(has_figures);
        let used = self.label(column);
        let warning = match rival.map(|rival| self.label(rival)) {
            Some(rival) => choose_quantity(
                format!("The quantity was read from {used}, not from {rival}. To change that, use"),
                &rival,
            ),
            None if !sure => choose_quantity(
                format!(
                    "{used} was taken as the quantity, for want of a clearer name. If it is \
                 something else, use"
                ),
                "COLUMN",
            ),
            None => return,
        };
        self.mapping.warnings.push(warning);
    }
}

fn choose_quantity(lead: String, column: &str) -> Advice {
    Advice::ending_in(lead, Remedy::column("quantity", column))
}
