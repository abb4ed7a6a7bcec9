//! The flags that describe seeded random inputs.

use clap::ValueEnum;
use terrace_interp::Values;
use terrace_ir::Name;

/// The value of `--random`.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Random {
    /// From -1 to 1
    #[default]
    Uniform,
    /// Whole numbers from -3 to 3, which add exactly in any order
    Exact,
}

impl From<Random> for Values {
    fn from(random: Random) -> Values {
        match random {
            Random::Uniform => Values::Uniform,
            Random::Exact => Values::Exact,
        }
    }
}

/// Reads one value of `--dim`.
pub fn parse_dimension(text: &str) -> Result<(Name, i64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, as in n=128")?;
    let number = value.parse().ok().filter(|number| *number >= 0);
    Ok((
        name.into(),
        number.ok_or_else(|| format!("expected a whole number from 0 to 2^63 - 1, found '{value}'"))?,
    ))
}
