//! jerry
