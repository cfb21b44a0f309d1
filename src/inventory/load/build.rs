//! Writes a planned generation: one thread makes its rows while the database takes the last batch.

use std::time::Instant;

use tokio::sync::mpsc;

use super::blocking;
use super::outcome::Record;
use super::plan::{Output, Plan};
use crate::db::{Database, Reserve};
use crate::inventory::Result;
use crate::inventory::store::{GenerationWriter, Rows, give_way, imports};

pub async fn write(database: &Database, generation: i64, mut plan: Plan) -> Result<(Plan, Record)> {
    let (sender, mut batches) = mpsc::channel::<Rows>(4);
    let make = blocking(move || {
        // Sending fails once the import has failed or been dropped, which ends this thread.
        let send = |batches: Vec<Rows>| -> Result<()> {
            let sent = batches.into_iter().try_for_each(|rows| sender.blocking_send(rows));
            Ok(sent.map_err(|_| std::io::Error::from(std::io::ErrorKind::BrokenPipe))?)
        };
        let request = plan.file.scope.request.clone();
        let mut writer = GenerationWriter::new(request.cause(generation));
        let (record, tallies) = plan.run(generation, |output| match output {
            Output::Item(merged) => send(writer.push(&merged.item, &merged.changes)?),
            Output::Archive(item) => send(writer.file(item)?),
        })?;
        send(writer.finish(tallies)?)?;
        Ok((plan, record))
    });
    let store = async move {
        let mut reserve = Reserve::new(database);
        while let Some(rows) = batches.recv().await {
            reserve.cover(rows.bytes()).await?;
            let mut tx = database.begin_write().await?;
            let started = Instant::now();
            imports::keep_alive(&mut tx, generation).await?;
            rows.insert(database, &mut tx).await?;
            let held = started.elapsed();
            tx.commit().await?;
            give_way(held).await;
        }
        Ok(())
    };
    let ((), made) = tokio::try_join!(biased; store, make)?;
    Ok(made)
}
