//! Proposing changes to the sample's mouse, of which 4 are on hand.

use serde_json::{Value, json};
use sqlx::Connection;

use super::{Launch, Reply, TestApp, decision};

pub const DELIVERED: &str = "12 PRD002 were delivered";

pub fn change(kind: &str, quantity: u32) -> Reply {
    decision(
        "proposeStockChange",
        json!({"kind": kind, "productId": "PRD002", "quantity": quantity}),
    )
}

/// The scripted calls need not fit their questions, and the tool's words are the answer.
pub fn proposing() -> Launch {
    Launch::args(&["--answers", "direct"]).trusting()
}

pub fn id_of(record: &Value) -> String {
    record["id"].as_str().unwrap_or_else(|| panic!("no id in {record}")).to_owned()
}

pub async fn outcome(request: reqwest::RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

impl TestApp {
    /// Asks in the thread `t`, and gives the proposal's id.
    pub async fn propose(&self, call: Reply) -> String {
        self.model.script([call]);
        let run = self.ask(json!({"query": DELIVERED, "threadId": "t"})).await;
        assert!(run["proposals"][0].is_object(), "{run}");
        id_of(&run["proposals"][0])
    }

    /// `verdict` is `approve` or `reject`.
    pub async fn settle(&self, id: &str, verdict: &str) -> (u16, Value) {
        outcome(self.post(&format!("/api/proposals/{id}/{verdict}"))).await
    }

    pub async fn status_of(&self, proposal: &str) -> Value {
        self.get_json(&format!("/api/proposals/{proposal}")).await["status"].take()
    }

    pub async fn mice(&self) -> Value {
        self.get_json("/api/inventory/products?q=PRD002").await["items"][0]["onHand"].take()
    }

    pub async fn sell_a_mouse(&self) {
        let sale = json!({"product": "PRD002", "kind": "sale", "quantity": "1"});
        assert_eq!(outcome(self.post("/api/inventory/movements").json(&sale)).await.0, 201);
    }

    /// The service's own SQLite file.
    pub async fn database(&self) -> sqlx::AnyConnection {
        sqlx::any::install_default_drivers();
        let url = format!("sqlite://{}", self.path("test.db").display());
        sqlx::AnyConnection::connect(&url).await.unwrap()
    }

    pub async fn age_proposals(&self) {
        let sql = "UPDATE proposals SET expires_at = 0, record = json_set(record, '$.expiresAt', '1970-01-01T00:00:00Z')";
        sqlx::raw_sql(sql).execute(&mut self.database().await).await.unwrap();
    }
}
