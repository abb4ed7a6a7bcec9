//! The passes that take other crates' dialects to Terrace's own.

use super::{Pass, Pipeline};

/// One use of [`lowering!`](crate::lowering!).
pub struct Lowering {
    /// The module and line of the declaration.
    pub place: (&'static str, u32),
    /// Its passes, in order.
    pub passes: &'static [&'static Pass],
}

inventory::collect!(Lowering);

/// The passes of every [`lowering!`](crate::lowering!) that is linked in.
pub fn lowerings() -> Pipeline {
    // The order of registration follows the linker's whim.
    let mut groups: Vec<_> = inventory::iter::<Lowering>.into_iter().collect();
    groups.sort_by_key(|group| group.place);
    groups.into_iter().flat_map(|group| group.passes).copied().collect()
}

/// Makes passes run, in order, before a program is scheduled and compiled: `lowering!(CX_TO_TE, CX_TO_ARITH);`
///
/// They must leave only Terrace's own dialects, so a dialect that lowers to another lists that one's passes
/// after its own. They cannot count on a target, and also run on programs that have nothing for them to do.
#[macro_export]
macro_rules! lowering {
    ($($pass:path),+ $(,)?) => {
        $crate::__private::inventory::submit!($crate::__private::Lowering {
            place: (module_path!(), line!()),
            passes: &[$(&$pass),+],
        });
    };
}
