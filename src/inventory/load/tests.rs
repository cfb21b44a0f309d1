use super::*;

impl Staging {
    /// The steps of `commit`, with a pause between writing the generation and making it live.
    pub(in crate::inventory) async fn commit_after(mut self, pause: impl Future) -> LoadOutcome {
        let file = self.take_intake().unwrap().finish().unwrap();
        let inventory = self.inventory;
        let (base, plan) = inventory.plan(file).await.unwrap();
        let generation = inventory.claim(&plan.file, &base).await.unwrap();
        let (mut plan, record) = build::write(&inventory.database, generation, plan).await.unwrap();
        pause.await;
        inventory.switch(&base, generation, &mut plan, record).await.unwrap().unwrap()
    }
}
