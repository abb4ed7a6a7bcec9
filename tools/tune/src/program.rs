//! A program, and the schedule that is tried on it.

use crate::command::Flags;
use itertools::Itertools;
use std::path::Path;
use terrace_dialects::sched::Sequence;
use terrace_dialects::tir::If;
use terrace_ir::{Atom, Body, Diagnostic, Name, Place, PrintOptions, Symbols, print};
use terrace_passes::pipeline::to_blocks;
use terrace_rewrite::PassManager;
use terrace_run_driver::{
    Choice, Extents, Failure, Signature, entry_function, for_device_at_hand, given_extents, load_entry,
    schedule,
};
use terrace_target::{Kind, Target};

pub(crate) struct Program {
    pub(crate) module: Body,
    pub(crate) entry: Name,
    pub(crate) extents: Extents,
    pub(crate) target: Target,
}

pub(crate) fn text_of(body: &Body) -> String {
    print(body, PrintOptions::default())
}

impl Program {
    pub(crate) fn load(flags: &Flags, path: &Path) -> Result<Program, Failure> {
        if matches!(flags.target.kind(), Kind::Interp | Kind::Hls) {
            let found = &flags.target;
            return Err(Failure::usage(format!(
                "expected --target llvm, c, opencl or cuda to time, found {found}"
            )));
        }
        let module = load_entry(path, flags.entry.as_deref())?;
        let entry = entry_function(&module, flags.entry.as_deref())?;
        let extents = given_extents(&flags.dim, &Signature::of(&module, entry)?)?;
        Ok(Program {
            module,
            entry,
            extents,
            target: for_device_at_hand(&flags.target, flags.device.as_deref())?,
        })
    }

    /// The name of the schedule that is saved.
    pub(crate) fn schedule_name(&self) -> Name {
        format!("tuned_{}", self.entry).into()
    }

    /// The text of a chosen schedule, under the name that it will be saved by.
    pub(crate) fn starting_schedule(&self, choice: Choice, target: &Target) -> Result<String, Failure> {
        choice.check(&self.module).map_err(Failure::Usage)?;
        let mut blocks = self.module.clone();
        PassManager::new(Some(&self.target)).run(&to_blocks(), &mut blocks)?;
        let all = terrace_rules::schedules(&blocks, Some(&self.target), choice)?;
        let Some((_, mut text)) = all.into_iter().find(|(function, _)| *function == self.entry) else {
            return Err(Failure::usage(format!(
                "expected a schedule of @{} to start from, found {choice}",
                self.entry
            )));
        };
        let sequence: Sequence = text.cast(text.root()).expect("a schedule is a sequence");
        sequence.set_sym_name(&mut text, self.schedule_name());
        sequence.set_target(&mut text, Some(target.to_string().into()));
        Ok(text_of(&text))
    }

    /// The module with this schedule as its first, in place of any that has its name.
    pub(crate) fn with(&self, schedule: &str) -> Result<Body, Vec<Diagnostic>> {
        let (parsed, mut module) =
            (terrace_parser::parse_text("<candidate>", schedule)?, self.module.clone());
        let (_, sequence) = parsed.nested_bodies().next().expect("the text is a sequence");
        let (written, entry) =
            (module.all::<Sequence>(module.root()), module.entry().expect("a module has a block"));
        let (old, new) = (Symbols::new(&module).op(self.schedule_name()), module.adopt(sequence.clone()));
        module.insert(new, written.first().map_or(Place::End(entry), |first| Place::Before(first.op())));
        old.into_iter()
            .filter(|&op| module.is::<Sequence>(op))
            .collect_vec()
            .into_iter()
            .for_each(|op| module.erase(op));
        terrace_ir::verify(&module).map(|()| module)
    }

    /// The scheduled loops that run at these extents. Schedules that differ only in other variants agree on it.
    pub(crate) fn fingerprint(&self, module: &Body) -> Result<String, Vec<Diagnostic>> {
        let mut scheduled = module.clone();
        schedule(&mut scheduled, &self.target, Choice::Named(self.schedule_name()))?;
        let mut ir = Symbols::new(&scheduled).body(self.entry).expect("it is the entry").clone();
        let mut value =
            |atom: &Atom| if let Atom::Extent(name) = atom { self.extents.get(*name) } else { None };
        for branch in ir.all::<If>(ir.root()) {
            if ir.is_erased(branch.op()) || branch.condition(&ir).is_some() || !branch.results(&ir).is_empty()
            {
                continue;
            }
            let truths: Option<Vec<_>> =
                branch.guard(&ir).iter().map(|cond| cond.evaluate(&mut value)).collect();
            let idle = truths.and_then(|all| {
                if all.contains(&false) { Some(branch.then(&ir)) } else { branch.otherwise(&ir) }
            });
            let ops = idle.into_iter().flat_map(|block| ir.ops(block)).collect_vec();
            ops.into_iter().rev().for_each(|op| ir.erase(op));
        }
        Ok(text_of(&ir))
    }
}
