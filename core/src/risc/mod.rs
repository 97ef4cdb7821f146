//! risc
