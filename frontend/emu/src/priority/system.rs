//! Any other system.

use std::io;

use super::Broker;

pub struct Claim {
    pub name: &'static str,
}

impl Claim {
    pub fn make(_period: f64, _broker: Option<Broker>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
