//! Another process of this command, which runs code that may crash or hang. The two exchange lines of JSON.

use serde_json::Value;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// The parent's side. Dropping it ends the process.
pub struct Subprocess {
    process: Child,
    lines: Receiver<String>,
}

/// Why no message came.
pub enum Silence {
    /// The time ran out, and the process goes on.
    Late,
    /// The process has ended in this way.
    Ended(String),
}

impl Subprocess {
    /// Starts this program again, with the arguments and the environment that `prepare` gives it.
    pub fn start(prepare: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Subprocess> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut process = prepare(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (output, (sender, lines)) =
            (BufReader::new(process.stdout.take().expect("it is piped")), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Subprocess { process, lines })
    }

    /// Sends it a request.
    pub fn send(&mut self, request: &Value) -> io::Result<()> {
        writeln!(self.process.stdin.as_mut().expect("it is piped"), "{request}")
    }

    /// Its next message. A line that is no JSON, which the code under test may print, is null.
    pub fn receive(&mut self, limit: Duration) -> Result<Value, Silence> {
        match self.lines.recv_timeout(limit) {
            Ok(line) => Ok(serde_json::from_str(&line).unwrap_or_default()),
            Err(RecvTimeoutError::Timeout) => Err(Silence::Late),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Silence::Ended(self.process.wait().map_or_else(|it| it.to_string(), |it| it.to_string())))
            }
        }
    }

    /// The child's side: the requests, until the parent stops sending.
    pub fn requests() -> impl Iterator<Item = Value> {
        io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok())
    }

    /// The child's side: sends a message, or ends the process if the parent has gone.
    pub fn answer(message: Value) {
        if writeln!(io::stdout(), "{message}").is_err() {
            std::process::exit(1);
        }
    }
}

impl Drop for Subprocess {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
