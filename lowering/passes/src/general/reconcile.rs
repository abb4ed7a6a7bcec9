//! Removing the casts that separate conversions leave between them.

use terrace_rewrite::{pass, reconcile_casts};

pass! {
    /// Removes each `builtin.unrealized_conversion_cast` that is unused or undoes others.
    pub static RECONCILE_CASTS = Any("reconcile-unrealized-casts", |ir, _| {
        reconcile_casts(ir);
        Ok(())
    });
}
