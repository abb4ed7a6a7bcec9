//! Checks `assume_independent`: no instance of a loop or block writes what another one touches.

use super::{Frame, Storage};
use crate::code::{Access, Site};
use itertools::Itertools;
use smallvec::SmallVec;
use terrace_ir::{Diagnostic, Map, Result, error};

/// The values of the variables that tell instances apart.
type Key = SmallVec<[i64; 2]>;

#[derive(Clone, Copy)]
struct Touch<'p> {
    instance: usize,
    is_write: bool,
    access: &'p Access,
}

/// Enough of an element's history to find any conflict: a write, and reads by two instances.
#[derive(Default)]
struct History<'p> {
    write: Option<Touch<'p>>,
    reads: [Option<Touch<'p>>; 2],
}

struct Claim<'p> {
    site: &'p Site,
    keys: Vec<Key>,
    instances: Map<Key, usize>,
    /// The instance that is running, and the first serial number of the storage that is its own.
    current: Option<(usize, u64)>,
    /// By serial number and position.
    histories: Map<(u64, usize), History<'p>>,
}

/// The claims being checked, outermost first.
#[derive(Default)]
pub(crate) struct Claims<'p>(Vec<Claim<'p>>);

impl<'p> Claims<'p> {
    #[inline]
    pub(crate) fn any_open(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn open(&mut self, site: &'p Site) -> usize {
        let (keys, instances, histories) = Default::default();
        self.0.push(Claim { site, keys, instances, current: None, histories });
        self.0.len() - 1
    }

    pub(crate) fn close(&mut self) {
        self.0.pop();
    }

    pub(crate) fn enter(&mut self, claim: usize, key: Key, next_serial: u64) {
        let Claim { keys, instances, current, .. } = &mut self.0[claim];
        let instance = *instances.entry(key).or_insert_with_key(|key| {
            keys.push(key.clone());
            keys.len() - 1
        });
        *current = Some((instance, next_serial));
    }

    pub(crate) fn leave(&mut self, claim: usize) {
        self.0[claim].current = None;
    }

    pub(crate) fn touch(
        &mut self,
        storage: &Storage,
        position: usize,
        access: &'p Access,
        frame: &Frame,
        is_write: bool,
    ) -> Result<()> {
        if storage.origin == crate::code::Origin::Given {
            return Ok(());
        }
        for claim in &mut self.0 {
            let Some((instance, _)) = claim.current.filter(|&(_, own)| storage.serial < own) else {
                continue;
            };
            let history = claim.histories.entry((storage.serial, position)).or_default();
            let touch = Touch { instance, is_write, access };
            let reads = history.reads.into_iter().flatten().filter(|_| is_write);
            if let Some(earlier) =
                history.write.into_iter().chain(reads).find(|other| other.instance != instance)
            {
                return Err(claim.violation(earlier, touch, frame));
            }
            match history.reads {
                _ if is_write => history.write = Some(touch),
                [None, _] => history.reads[0] = Some(touch),
                [Some(first), None] if first.instance != instance => history.reads[1] = Some(touch),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Claim<'_> {
    #[cold]
    fn violation(&self, earlier: Touch<'_>, later: Touch<'_>, frame: &Frame) -> Diagnostic {
        let describe = |touch: Touch<'_>| {
            let values = self.site.variables.iter().zip(&self.keys[touch.instance]);
            let values = values.map(|((name, _), value)| format!("{name} = {value}")).format(", ");
            format!(
                "{} is {} at {values}",
                touch.access.site.text,
                if touch.is_write { "written" } else { "read" }
            )
        };
        let (first, second, element) = (describe(earlier), describe(later), later.access.element(frame));
        error!(
            self.site.loc,
            "{} is marked `assume_independent`, but {first} and {second}, and both are element {element}",
            self.site.text
        )
        .with_note(earlier.access.site.loc, first)
        .with_note(later.access.site.loc, second)
    }
}
