//! Recent answers. The copies of an unrolled body ask the same dear questions over and over.

use std::cell::RefCell;
use terrace_ir::{Cond, Map};

const MAX_ANSWERS: usize = 4096;

thread_local! {
    static ANSWERS: RefCell<Map<Vec<Cond>, bool>> = RefCell::default();
}

/// `decide` depends on the conditions alone, so that what a thread was asked before changes no answer.
pub(super) fn remembered(conds: &[&Cond], decide: fn(&[&Cond]) -> bool) -> bool {
    let question = conds.iter().copied().cloned().collect();
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() == MAX_ANSWERS {
            answers.clear();
        }
        *answers.entry(question).or_insert_with(|| decide(conds))
    })
}
