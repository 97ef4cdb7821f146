//! Builds and runs the test programs.

pub fn run(_names: &[String]) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
