//! Running the user's test.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use terrace_ir::Map;
use terrace_opt_driver::Failure;

pub(crate) struct Test {
    script: String,
    limit: Duration,
    folder: TempDir,
    hasher: RandomState,
    /// By the hash of the text.
    verdicts: Map<u64, bool>,
}

fn trouble(reason: io::Error) -> Failure {
    Failure::refused(format!("cannot run the test: {reason}"))
}

impl Test {
    pub(crate) fn new(command: &str, limit: Duration) -> Result<Test, Failure> {
        let script = if command.contains("{}") {
            command.replace("{}", "\"$1\"")
        } else {
            format!("{command} \"$1\"")
        };
        let folder = TempDir::with_prefix("terrace-reduce").map_err(trouble)?;
        Ok(Test { script, limit, folder, hasher: RandomState::new(), verdicts: Map::default() })
    }

    pub(crate) fn runs(&self) -> usize {
        self.verdicts.len()
    }

    pub(crate) fn accepts(&mut self, text: &str) -> Result<bool, Failure> {
        let key = self.hasher.hash_one(text);
        if !self.verdicts.contains_key(&key) {
            self.verdicts.insert(key, self.run(text).map_err(trouble)?);
        }
        Ok(self.verdicts[&key])
    }

    fn run(&self, text: &str) -> io::Result<bool> {
        let path = self.folder.path().join("candidate.mlir");
        std::fs::write(&path, text)?;
        let mut shell = Command::new("sh");
        shell.args(["-c", &self.script, "sh"]).arg(path).process_group(0);
        let mut child = shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let started = Instant::now();
        while started.elapsed() < self.limit {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success());
            }
            std::thread::sleep(Duration::from_micros(500).max(started.elapsed() / 20));
        }
        // The group holds just the shell and what it started, which would otherwise run on.
        Command::new("sh").args(["-c", &format!("kill -s KILL -- -{}", child.id())]).status()?;
        child.wait().map(|_| false)
    }
}
