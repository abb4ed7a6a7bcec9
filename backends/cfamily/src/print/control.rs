//! Loops, branches and failures.

use super::Printer;
use crate::term::Term;
use crate::text::string_literal;
use itertools::Itertools;
use terrace_dialects::tir::{Assert, For, If, LoopKind, While};
use terrace_dialects::{rt, simt};
use terrace_ir::{Block, Result, Value, bail};

/// A parallel loop, which nothing may leave early. An iteration that fails records that and ends.
struct Team {
    variable: String,
    /// The variable that holds the failure of the earliest iteration.
    failure: String,
    /// The end of the body. It is chosen by the first failure.
    label: Option<String>,
    /// How many buffers were live outside the loop.
    live: usize,
}

/// Where a failure goes.
#[derive(Default)]
pub(super) struct Exits {
    teams: Vec<Team>,
    labels: usize,
    may_return: bool,
}

impl Exits {
    /// Whether the function has a statement that returns a failure.
    pub(crate) fn may_return(&self) -> bool {
        self.may_return
    }
}

impl Printer<'_, '_> {
    pub(super) fn for_loop(&mut self, each: For) -> Result<()> {
        let (ir, kind, flavour) = (self.ir, each.kind(self.ir), self.unit.spell.flavour);
        let Some(pragmas) = flavour.loop_pragmas(kind, &self.index(&each.extent(ir))) else {
            bail!(
                ir.loc(each),
                "the {} target cannot translate a `{kind}` loop: no pass has lowered it",
                flavour.target()
            );
        };
        let (lower, upper) = (self.index(&each.lower(ir)), self.index(&each.upper(ir)));
        self.finish_reads();
        let failure =
            (kind == LoopKind::Parallel && !self.is_hardware()).then(|| self.unit.names.claim("failure"));
        if let Some(failure) = &failure {
            self.out.definition(failure, format!("void *{failure} = NULL;"));
        }
        // A loop that waits for signals gains nothing from copies of its body, which only miss the instruction cache.
        if self.is_on_device() && ir.pre_order(each.op()).any(|op| ir.is::<simt::Await>(op)) {
            self.out.line("#pragma unroll 1");
        }
        pragmas.into_iter().for_each(|pragma| self.out.line(pragma));
        let mark = self.unit.names.mark();
        let (variable, ty) = (self.name(each.variable(ir), "i"), self.indices.type_of([each.variable(ir)]));
        let ty = self.spell().ty(ty);
        self.indices.note(each.variable(ir), &each.lower(ir));
        self.receive(each.variable(ir), &variable);
        let goes_on = self.terms[&each.variable(ir)].infix("<", &upper);
        let label = self.loop_label(&variable);
        self.out.declaration(
            &variable,
            format!("{label}for ({ty} {variable} = {lower}; {goes_on}; {variable}++) {{"),
        );
        if self.is_hardware() {
            self.loop_directives(each)?;
        }
        let team = failure.map(|failure| Team { variable, failure, label: None, live: self.frame.depth() });
        let is_parallel = team.is_some();
        self.exits.teams.extend(team);
        self.nested(|printer| printer.block(each.body(ir), |_, _| ()))?;
        self.unit.names.release(mark);
        match self.exits.teams.pop_if(|_| is_parallel) {
            Some(Team { failure, label: Some(label), .. }) => {
                self.out.line(format!("{label}:;\n}}"));
                self.fail_if(&failure, Some(format!("terrace_raise_kept({failure})")));
            }
            _ => self.out.line("}"),
        }
        Ok(())
    }

    pub(super) fn while_loop(&mut self, each: While) -> Result<()> {
        let ir = self.ir;
        self.statement("for (;;) {".into());
        let start = self.out.len();
        self.nested(|printer| {
            let live = printer.frame.depth();
            let goes_on = printer.block(each.test(ir), |printer, yielded| {
                // The test's buffers are released before the branch.
                if printer.frame.depth() > live {
                    printer.finish_reads();
                }
                printer.term(yielded[0])
            })?;
            if printer.out.len() == start {
                printer.out.replace(start - 1, format!("while ({goes_on}) {{"));
            } else {
                printer.out.line(format!("if ({}) break;", goes_on.not()));
            }
            printer.block(each.body(ir), |_, _| ())
        })?;
        self.out.line("}");
        Ok(())
    }

    pub(super) fn branch(&mut self, branch: If) -> Result<()> {
        let (ir, guard) = (self.ir, branch.guard(self.ir));
        let condition = match branch.condition(ir).map(|condition| self.term(condition)) {
            Some(condition) if guard.is_empty() => condition,
            Some(condition) => condition.and(&self.holds(&guard)),
            None => self.holds(&guard),
        };
        self.finish_reads();
        let results = branch.results(ir).iter().map(|&result| self.variable(result)).collect_vec();
        let mut arm = |opening: String, block: Block| {
            self.out.line(opening);
            self.nested(|printer| {
                printer.block(block, |printer, yielded| printer.assign(results.clone(), yielded))
            })
        };
        arm(format!("if ({condition}) {{"), branch.then(ir))?;
        branch.otherwise(ir).map(|block| arm("} else {".into(), block)).transpose()?;
        self.out.line("}");
        for (name, _) in results.iter().zip(branch.results(ir)).filter(|(_, result)| !ir.is_used(**result)) {
            self.out.line(format!("(void){name};"));
        }
        Ok(())
    }

    /// Assigns variables, which no waiting read can depend on.
    pub(super) fn assign(&mut self, variables: impl IntoIterator<Item = String>, values: &[Value]) {
        for (variable, &value) in variables.into_iter().zip(values) {
            let value = self.canonical(value);
            self.out.line(format!("{variable} = {value};"));
        }
    }

    pub(super) fn assert(&mut self, assert: Assert) {
        let (ir, condition) = (self.ir, self.term(assert.condition(self.ir)));
        let message = rt::failed_assertion(ir, assert);
        self.fail_unless(&condition, "AssertionError", &message, &[]);
    }

    pub(super) fn check(&mut self, check: rt::Check) {
        let (ir, operands) = (self.ir, self.operands(check.op()));
        self.fail_unless(&operands[0], check.failure(ir).as_str(), &check.message(ir), &operands[1..]);
    }

    /// `message` and `values` are as for `rt.check`.
    pub(super) fn fail_unless(&mut self, condition: &Term, kind: &str, message: &str, values: &[Term]) {
        let is_hardware = self.is_hardware();
        let values = values.iter().map(|value| {
            let value = self.spell().canonical(value);
            self.spell().fully_typed(&value).text
        });
        if is_hardware {
            let arguments = [string_literal(message)].into_iter().chain(values).join(", ");
            return self.out.line(format!("if ({})\n  TERRACE_FAIL({arguments});", condition.not()));
        }
        let arguments = [kind, message].map(string_literal).into_iter().chain(values).join(", ");
        self.fail_if(&condition.not().text, Some(format!("terrace_fail({arguments})")));
    }

    /// Where the condition holds, makes the call that reports a failure, unless it has been reported,
    /// then frees the live temporaries and leaves.
    pub(super) fn fail_if(&mut self, condition: &str, report: Option<String>) {
        let exits = &mut self.exits;
        let frees = self.frame.frees_since(exits.teams.last().map_or(0, |team| team.live));
        let mut steps = report.iter().map(|report| format!("{report};")).chain(frees).collect_vec();
        if let Some(Team { variable, failure, label, .. }) = exits.teams.last_mut() {
            // A label's scope is its whole function.
            let label = label.get_or_insert_with(|| {
                exits.labels += 1;
                format!("next_iteration{}", exits.labels)
            });
            steps
                .extend([format!("terrace_keep_failure(&{failure}, {variable});"), format!("goto {label};")]);
        } else {
            exits.may_return = true;
            match report {
                Some(report) if steps.len() == 1 => steps[0] = format!("return {report};"),
                _ => steps.push("return -1;".into()),
            }
        }
        self.out.line(match &steps[..] {
            [only] => format!("if ({condition})\n  {only}"),
            _ => format!("if ({condition}) {{\n  {}\n}}", steps.join("\n  ")),
        });
    }
}
