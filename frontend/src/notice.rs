//! Messages for the player, from any thread. Each is logged; the window also shows it as a toast.

use std::sync::mpsc::{self, Receiver, Sender};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Clone)]
pub struct Notices(Sender<Notice>);

impl Notices {
    /// Drop the receiver if the log is enough.
    pub fn channel() -> (Self, Receiver<Notice>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub fn info(&self, text: impl Into<String>) {
        let text = text.into();
        log::info!("{text}");
        self.0.send(Notice { text, is_error: false }).ok();
    }

    /// Reports an error with its causes.
    pub fn error(&self, error: anyhow::Error) {
        let text = format!("{error:#}");
        log::error!("{text}");
        self.0.send(Notice { text, is_error: true }).ok();
    }
}
