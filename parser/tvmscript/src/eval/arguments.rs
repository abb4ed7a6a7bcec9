//! The arguments of a call, matched to parameters as Python does.

use crate::object::{Item, Object};
use itertools::Itertools;
use terrace_ir::{Loc, Name, Result, bail, ensure};

pub(crate) struct Arguments {
    pub callee: Name,
    pub loc: Loc,
    pub positional: Vec<Item>,
    pub keywords: Vec<(Name, Item)>,
}

impl Arguments {
    /// Takes out a keyword argument. `None` counts as absent.
    pub(crate) fn keyword(&mut self, name: &str) -> Option<Item> {
        let position = self.keywords.iter().position(|(keyword, _)| *keyword == name)?;
        Some(self.keywords.remove(position).1).filter(is_given)
    }

    /// One item for each name, where it is given.
    pub(crate) fn assign(self, names: &[&str]) -> Result<Vec<Option<Item>>> {
        let (callee, most, found) = (self.callee, names.len(), self.positional.len());
        ensure!(
            found <= most,
            self.loc,
            "too many arguments for `{callee}`: expected at most {most}, found {found}"
        );
        let mut items = self.positional.into_iter().map(Some).pad_using(most, |_| None).collect_vec();
        for (keyword, item) in self.keywords {
            let Some(position) = names.iter().position(|name| keyword == *name) else {
                bail!(item.loc, "cannot import the argument `{keyword}` of `{callee}`");
            };
            ensure!(items[position].is_none(), item.loc, "`{callee}` is given `{keyword}` twice");
            items[position] = Some(item);
        }
        Ok(items)
    }

    pub(crate) fn bind<const R: usize, const O: usize>(
        self,
        required: [&str; R],
        optional: [&str; O],
    ) -> Result<([Item; R], [Option<Item>; O])> {
        let (callee, loc) = (self.callee, self.loc);
        let items = self.assign(&[&required[..], &optional].concat())?;
        if let Some((name, _)) = required.iter().zip(&items).find(|(_, item)| item.is_none()) {
            bail!(loc, "expected the argument `{name}` for `{callee}`");
        }
        let mut items = items.into_iter();
        let required = required.map(|_| items.next().flatten().expect("none is missing"));
        Ok((required, optional.map(|_| items.next().flatten().filter(is_given))))
    }

    pub(crate) fn exactly<const N: usize>(self, names: [&str; N]) -> Result<[Item; N]> {
        Ok(self.bind(names, [])?.0)
    }

    /// The arguments of a function that takes any number.
    pub(crate) fn all(mut self) -> Result<Vec<Item>> {
        let all = std::mem::take(&mut self.positional);
        self.assign(&[]).map(|_| all)
    }
}

fn is_given(item: &Item) -> bool {
    !matches!(item.object, Object::None)
}
