//! The log. It goes to standard error, and its last lines are kept for a report of a problem.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The first lines say what the computer has, and the last what has just happened.
const FIRST_LINES: usize = 20;
const MOST_LINES: usize = 500;

pub fn start() {
    let mut logger = env_logger::Builder::from_env(env_logger::Env::new().filter_or("ONCA_LOG", "onca=info"));
    logger.format(|out, record| {
        let line = format!("{}: {}\n", record.level().as_str().to_lowercase(), record.args());
        out.write_all(line.as_bytes())?;
        let mut lines = lines();
        if lines.len() == MOST_LINES {
            lines.remove(FIRST_LINES);
        }
        lines.push_back(line);
        Ok(())
    });
    logger.init();
}

pub fn recent() -> String {
    lines().iter().map(String::as_str).collect()
}

fn lines() -> MutexGuard<'static, VecDeque<String>> {
    static LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());
    LINES.lock().unwrap_or_else(PoisonError::into_inner)
}
