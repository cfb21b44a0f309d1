//! One call to the model.

use futures_util::StreamExt;

use super::Event;
use super::answer::Draft;
use super::reply::Reply;
use super::session::Session;
use crate::model::{ChatRequest, Chunk, ModelError, ReplyForm, TokenChoice};
use crate::runs::Turn;

/// Far more than a token takes, so only a server that ignores the token limit meets it.
const BYTES_PER_TOKEN_AT_MOST: usize = 16;
/// What a call or a token's probabilities count for, beyond their text.
const ITEM_BYTES: usize = 2;

impl Session<'_> {
    /// Streams one reply. With `may_answer`, its sentences are checked and released as they come.
    pub(super) async fn take_turn(
        &mut self,
        form: ReplyForm<'_>,
        may_answer: bool,
    ) -> Result<Reply, ModelError> {
        self.draft = Draft::default();
        let mut turn = Turn { start_ms: self.elapsed_ms(), ..Turn::default() };
        self.run.turns.push(turn.clone());
        let mut reply = Reply::default();
        let outcome = self.read_reply(form, may_answer, &mut reply, &mut turn).await;
        reply.close();
        turn.duration_ms = self.ms_since(turn.start_ms);
        turn.thinking = Some(reply.thinking.clone()).filter(|thinking| !thinking.is_empty());
        self.run.turns.pop();
        self.run.turns.push(turn);
        match outcome {
            Err(ModelError::UnreadableCall(complaint)) => reply.unreadable_call = Some(complaint),
            other => other?,
        }
        Ok(reply)
    }

    async fn read_reply(
        &mut self,
        form: ReplyForm<'_>,
        may_answer: bool,
        reply: &mut Reply,
        turn: &mut Turn,
    ) -> Result<(), ModelError> {
        let max_tokens = self.agent.settings.max_reply_tokens.min(self.tokens_left());
        let system = self.agent.prompt.system();
        let request = ChatRequest { system, messages: &self.messages, form, max_tokens };
        let mut chunks = self.agent.model.chat(&request).await?;
        let mut received = 0;
        while let Some(chunk) = chunks.next().await {
            match chunk? {
                Chunk::Text(text) => {
                    received += text.len();
                    if reply.push_text(&text) {
                        self.restart_draft();
                    }
                    while let Some(sentence) = may_answer.then(|| reply.take_sentence()).flatten() {
                        self.offer(&sentence).await;
                    }
                }
                Chunk::Thinking(text) => {
                    received += text.len();
                    reply.push_thinking(&text);
                    self.notify(Event::Thinking(text)).await;
                }
                Chunk::Call(call) => {
                    received += ITEM_BYTES + call.id.len() + call.name.len();
                    received += call.arguments.to_string().len();
                    reply.native_calls.push(call);
                }
                Chunk::Tokens(mut tokens) => {
                    tokens.iter_mut().for_each(TokenChoice::bound_rivals);
                    received += tokens.iter().map(|t| ITEM_BYTES + t.token.len()).sum::<usize>();
                    reply.tokens.extend(tokens);
                }
                Chunk::Done { out_of_tokens, input_tokens, output_tokens } => {
                    (turn.input_tokens, turn.output_tokens) = (input_tokens, output_tokens);
                    reply.out_of_tokens = out_of_tokens;
                    // Reading to the end lets the connection be used again.
                    let _ =
                        tokio::time::timeout(std::time::Duration::from_millis(200), chunks.next())
                            .await;
                    return Ok(());
                }
            }
            if received > max_tokens as usize * BYTES_PER_TOKEN_AT_MOST {
                (reply.out_of_tokens, turn.output_tokens) = (true, max_tokens.into());
                return Ok(());
            }
        }
        Err(ModelError::Failed(
            "The model's reply stopped before its end, as it does when a model repeats itself. \
             Ask again, or try another model."
                .to_owned(),
        ))
    }
}
