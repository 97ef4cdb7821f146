//! Runs single-instruction test vectors on the 68000.

pub fn run(_folder: &std::path::Path) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
