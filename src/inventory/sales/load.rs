//! Importing a file of sales, in one transaction, and undoing that.

use sqlx::AnyConnection;

use super::counting::Day;
use super::deduct::Deductions;
use super::file::SalesFile;
use super::matching::{self, Matched};
use super::outcome::{Overlap, SalesOutcome};
use crate::inventory::item::LONGEST_LABEL;
use crate::inventory::movement::Booking;
use crate::inventory::store::sales::{self, SalesImport};
use crate::inventory::store::{WriteLock, imports, movements};
use crate::inventory::{
    Advice, Consent, ImportKind, Inventory, InventoryError, LoadOutcome, Remedy, Result, keys,
};
use crate::text::printable;

/// Each day takes a statement, under the write lock.
const MOST_DAYS: i64 = 3660;
const NOTHING_DEDUCTED: &str = "This import takes nothing off the stock, as its sales are all counted \
    already. If the earlier import did not take them off, undo that first, then import this file again.";

pub struct SalesRequest {
    /// What the file is called in the list of imports.
    pub source: String,
    pub consent: Consent,
    pub dry_run: bool,
    /// Also takes the newly counted sales off the stock.
    pub deduct: bool,
    /// Counts a day although another till has just the same totals for it.
    pub again: bool,
}

impl Inventory {
    pub async fn import_sales(
        &self,
        mut file: SalesFile,
        request: SalesRequest,
    ) -> Result<(LoadOutcome, SalesOutcome)> {
        let (matches, mut sales) = self.match_products(&mut file).await?;
        let source =
            keys::tidy(request.source.clone(), LONGEST_LABEL).unwrap_or_else(|| "a file".into());
        // A dry run does the same, and is then rolled back.
        let mut lock = WriteLock::take(&self.database).await?;
        let latest = sales::imports(&mut lock.tx).await?.into_iter().find(|it| !it.is_undone);
        sales.currency =
            self.settle_currency(&mut lock.tx, sales.currency, latest.as_ref()).await?;
        let (overlap, deductions) = self.count_days(&mut lock, &file, &matches, &request).await?;
        let mut warnings =
            Vec::from_iter(sales.warnings(self.today()).into_iter().chain(overlap.warning()));
        if overlap.new_lines > 0
            && !movements::during(&mut lock.tx, "'sale'", sales.days, None).await?.is_empty()
        {
            warnings.push("Sales were also recorded by hand on these days. Any that the file has too count twice.".into());
        }
        let (deducted, recounted, untracked) = deductions
            .book(&mut Booking::new(self, &mut lock, &source, None), &file.places)
            .await?;
        sales.deducted = deducted;
        warnings.extend(untracked.map(Advice::from));

        let Overlap { new_lines: added, revised_lines: changed, .. } = overlap;
        let lines = file.lines.iter().filter(|line| !line.is_void).count() as u64;
        if request.deduct && lines > 0 && added + changed == 0 {
            warnings.push(NOTHING_DEDUCTED.into());
        }
        let live = imports::live(&mut lock.tx).await?;
        let totals = self.summary_of(&mut lock.tx, &live, None).await?;
        let alerts: Vec<_> = overlap.alerts().into_iter().chain(recounted).collect();
        // Another import or a new alert since the dry run is a reason to ask again.
        let cautions: String = alerts.iter().map(|alert| &*alert.message).collect();
        let base = (live.generation, latest.as_ref().map(|import| import.revision));
        let held = serde_json::to_string(&sales)?;
        let check = keys::digest(&format!("{added} {changed} {lines} {held}{cautions}{base:?}"));
        let mut outcome = LoadOutcome {
            id: None,
            kind: ImportKind::Sales,
            check: format!("{check:016x}"),
            totals,
            added,
            changed,
            unchanged: lines.saturating_sub(added + changed),
            archived: 0,
            changes: Vec::new(),
            archived_sample: Vec::new(),
            alerts: Vec::new(),
            warnings,
        };
        outcome.add_first(alerts, Vec::new());
        if request.dry_run || !request.consent.allows(&outcome)? {
            return Ok((outcome, sales));
        }
        let import = match latest {
            // An import that adds nothing does not use up the undo.
            Some(latest) if outcome.changes_nothing() => latest,
            _ => {
                let import = SalesImport {
                    revision: lock.revision,
                    id: uuid::Uuid::now_v7().to_string(),
                    source,
                    is_undone: false,
                    imported_at: self.settings.now().timestamp(),
                    days: sales.days,
                    currency: sales.currency.clone(),
                    added,
                    changed,
                };
                sales::add_import(&mut lock, &import).await?;
                lock.commit().await?;
                tracing::info!(
                    "Import of {}: {added} sales lines added, {changed} replaced",
                    printable(&import.source)
                );
                import
            }
        };
        Ok((LoadOutcome { id: Some(import.id), ..outcome }, sales))
    }

    /// It also puts the lines in the order of their days and places.
    async fn match_products(&self, file: &mut SalesFile) -> Result<(Vec<Matched>, SalesOutcome)> {
        file.lines.sort_unstable_by_key(|line| (line.day, line.place));
        let mut numbered: Vec<_> = std::mem::take(&mut file.products).into_iter().collect();
        numbered.sort_unstable_by_key(|(_, (number, _))| *number);
        let products: Vec<_> =
            numbered.into_iter().map(|(product, (_, line))| (product, line)).collect();
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let matches =
            matching::find(&mut tx, generation, &Vec::from_iter(products.iter().map(|it| &it.0)))
                .await?;
        let sales = SalesOutcome::of(&file.lines, &products, &matches, file.currency.clone());
        if (sales.days.to - sales.days.from).num_days() > MOST_DAYS {
            return Err(InventoryError::TooLarge(format!(
                "The file's sales run from {} to {}, which is over ten years. Check its dates, or export it in parts.",
                sales.days.from, sales.days.to
            )));
        }
        Ok((matches, sales))
    }

    /// Revenue is added up, so all imported sales are in one currency.
    async fn settle_currency(
        &self,
        db: &mut AnyConnection,
        said: Option<String>,
        latest: Option<&SalesImport>,
    ) -> Result<Option<String>> {
        match (said, latest.and_then(|it| it.currency.clone())) {
            (Some(said), Some(held)) if !crate::units::is_same_currency(&said, &held) => {
                let problem = format!(
                    "The file's amounts are in {said}, but the sales so far are in {held}, and the two cannot \
                     be added. Export it in {held}, or leave its amounts unread with"
                );
                let remedy = Remedy::new("map", &["revenue=", "price=", "currency="]);
                Err(InventoryError::ClashingFile(Advice::ending_in(problem, remedy)))
            }
            (None, None) => self.price_currency(db).await,
            (said, held) => Ok(held.or(said)),
        }
    }

    async fn count_days(
        &self,
        lock: &mut WriteLock,
        file: &SalesFile,
        matches: &[Matched],
        request: &SalesRequest,
    ) -> Result<(Overlap, Deductions)> {
        let (mut overlap, mut deductions, channels) =
            (Overlap::default(), Deductions::default(), file.channels());
        for lines in file.lines.chunk_by(|left, right| left.day == right.day) {
            let (date, mut rows) = (lines[0].day, Vec::new());
            let mut day = Day::of(sales::of_day(&mut lock.tx, date).await?, matches);
            for lines in lines.chunk_by(|left, right| left.place == right.place) {
                let hashes = channels[usize::from(lines[0].place)];
                let addition =
                    day.add(lines, hashes, file.has_occasions).unless_copy(request.again);
                overlap.note(date, &addition);
                rows.extend(addition.row(hashes.1));
                if request.deduct {
                    deductions.add(date, lines[0].place, &addition.totals)?;
                }
            }
            sales::day_rows(date, lock.revision, rows).insert(&self.database, &mut lock.tx).await?;
        }
        Ok((overlap, deductions))
    }

    /// Also puts back what it took off the stock, unless that has been reversed already.
    pub(in crate::inventory) async fn undo_sales(
        &self,
        lock: &mut WriteLock,
        import: &SalesImport,
    ) -> Result<()> {
        let has_deducted = !movements::of_revision(&mut lock.tx, import.revision).await?.is_empty();
        if has_deducted && !movements::is_reversed(&mut lock.tx, import.revision).await? {
            let note = format!("Undoes the import of {}", import.source);
            Booking::new(self, lock, &note, None).reverse(import.revision).await?;
        }
        sales::undo_import(lock, import).await
    }
}
