//! The transport of `--remote-debugging-pipe`: JSON messages, each ended by a zero byte.

use std::io;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::unix::pipe::{Receiver, Sender},
    sync::mpsc,
};

use super::Connection;

pub const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const BATCH: usize = 64;

impl Connection {
    pub fn over_pipe(commands: Sender, messages: Receiver) -> Self {
        let (connection, outbox) = Self::new();
        connection.mark_near();
        let pumped = connection.clone();
        tokio::spawn(async move {
            // Whatever ends this task, even a panic, must fail the calls in flight.
            let _closes = CloseOnDrop(&pumped);
            tokio::select! {
                _ = write_commands(commands, outbox) => {}
                _ = read_messages(messages, &pumped) => {}
                () = pumped.closed() => {}
            }
        });
        connection
    }
}

pub struct CloseOnDrop<'a>(pub &'a Connection);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

async fn write_commands(mut pipe: Sender, mut outbox: mpsc::Receiver<String>) -> io::Result<()> {
    let mut batch = Vec::new();
    while outbox.recv_many(&mut batch, BATCH).await > 0 {
        let bytes: String = batch.drain(..).map(|command| command + "\0").collect();
        pipe.write_all(bytes.as_bytes()).await?;
    }
    Ok(())
}

async fn read_messages(pipe: Receiver, connection: &Connection) -> io::Result<()> {
    let mut pipe = BufReader::with_capacity(1 << 16, pipe);
    let mut skipping = false;
    loop {
        let mut bytes = Vec::new();
        if (&mut pipe).take(MAX_MESSAGE_BYTES).read_until(0, &mut bytes).await? == 0 {
            return Ok(());
        }
        let is_whole = bytes.pop_if(|last| *last == 0).is_some();
        match (skipping, is_whole) {
            (true, _) => {}
            (false, true) => connection.receive(&String::from_utf8_lossy(&bytes)),
            (false, false) if bytes.len() as u64 == MAX_MESSAGE_BYTES => {
                connection.reject(&String::from_utf8_lossy(&bytes[..32]), "it is too large");
            }
            (false, false) => return Ok(()),
        }
        skipping = !is_whole;
    }
}
