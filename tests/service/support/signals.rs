//! Sending signals to the service.

use std::process::{Command, ExitStatus};

use super::{TestApp, eventually};

impl TestApp {
    pub fn send_sigterm(&self) {
        self.send_signal("TERM");
    }

    pub fn send_signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        let process = self.process.as_mut().unwrap();
        eventually("the service to exit", async || process.try_wait().unwrap()).await
    }
}
