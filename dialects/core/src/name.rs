//! Interned strings.

use crate::Map;
use crate::intern::{Interned, Table, table};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;

/// An interned string: copied and compared for equality in O(1), and ordered by its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name(Interned<Entry>);

struct Entry {
    text: &'static str,
    /// Of the text, so that a map of names has the same order in every run.
    hash: u64,
}

static NAMES: Table<&'static str, Name> = table();

impl Name {
    /// Interns `text`.
    pub fn new(text: &str) -> Name {
        if let Some(found) = NAMES.get(text) {
            return *found;
        }
        let entry =
            Box::leak(Box::new(Entry { text: text.to_owned().leak(), hash: NAMES.hasher().hash_one(text) }));
        *NAMES.entry(entry.text).or_insert(Name(Interned(entry)))
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        self.0.0.text
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0.hash);
    }
}

impl Deref for Name {
    type Target = str;
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        Name::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// `stem`, or else `stem` with the least number after it that is free.
pub fn unused_name(stem: &str, mut is_taken: impl FnMut(Name) -> bool) -> Name {
    let mut names = std::iter::once(stem.into()).chain((1..).map(|count| format!("{stem}_{count}").into()));
    names.find(|&name| !is_taken(name)).expect("finitely many are taken")
}

/// Gives out names as [`unused_name`] does, in linear time for many of one stem. Each has its last number.
#[derive(Default)]
pub struct DistinctNames(Map<Name, usize>);

impl DistinctNames {
    /// The wish, with a number if it has been given out.
    pub fn claim(&mut self, wish: Name) -> Name {
        let mut name = wish;
        while self.0.contains_key(&name) {
            let count = self.0.entry(wish).or_default();
            *count += 1;
            name = format!("{wish}_{count}").into();
        }
        self.0.insert(name, 0);
        name
    }
}

/// Starts with these names taken.
impl FromIterator<Name> for DistinctNames {
    fn from_iter<I: IntoIterator<Item = Name>>(taken: I) -> DistinctNames {
        DistinctNames(taken.into_iter().map(|name| (name, 0)).collect())
    }
}

/// Whether the names of values and extents may hold this: a letter, a digit or a combining mark, of any script.
pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphabetic() || unicode_ident::is_xid_continue(letter)
}
