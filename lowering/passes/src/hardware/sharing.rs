//! `--check-sharing`.

use itertools::Itertools;
use terrace_dialects::func::attrs_of_parameter;
use terrace_dialects::hls::{Dataflow, Partition, Port, Protocol, Stage};
use terrace_dialects::tir::is_written_within;
use terrace_ir::{Body, Diagnostic, Name, Result, Severity, Symbols, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Warns of an array or a bundle that two stages of a region read, or that two write. Every target
    /// simulates that, but the dataflow checks of Vitis refuse it.
    pub static CHECK_SHARING = Module("check-sharing", check_sharing);
}

/// What only one stage may read, and only one may write.
#[derive(Clone, Copy, PartialEq)]
enum Resource {
    Array(Value),
    Bundle(Name),
}

struct Use {
    stage: Stage,
    buffer: Value,
    resource: Resource,
    writes: bool,
}

fn check_sharing(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let symbols = Symbols::new(module);
    for (_, ir) in module.nested_bodies() {
        for region in ir.all::<Dataflow>(ir.root()) {
            let uses = uses(ir, region, &symbols);
            for (position, own) in uses.iter().enumerate() {
                let is_rival = |other: &&Use| {
                    (other.resource, other.writes) == (own.resource, own.writes) && other.stage != own.stage
                };
                // The members of a grid may each have a part of their own.
                let is_whole = !ir.users(own.buffer).into_iter().any(|op| ir.is::<Partition>(op));
                let members = (own.stage.count(ir) > 1 && is_whole).then_some(own);
                if let Some(rival) = uses[..position].iter().find(is_rival).or(members) {
                    context.emit(warning(ir, rival, own));
                }
            }
        }
    }
    Ok(())
}

fn uses(ir: &Body, region: Dataflow, symbols: &Symbols<'_>) -> Vec<Use> {
    let bundle = |buffer: Value| {
        let Port { protocol, bundle } = Port::among(attrs_of_parameter(ir, buffer)?)?;
        (protocol == Protocol::Master && !bundle.is_empty()).then_some(Resource::Bundle(bundle))
    };
    let of = |stage: Stage| {
        stage.buffers(ir).into_iter().map(move |buffer| Use {
            stage,
            buffer,
            resource: bundle(buffer).unwrap_or(Resource::Array(buffer)),
            writes: is_written_within(ir, stage.op(), buffer, symbols),
        })
    };
    region.stages(ir).into_iter().flat_map(of).collect_vec()
}

fn warning(ir: &Body, first: &Use, second: &Use) -> Diagnostic {
    let verb = if second.writes { "write" } else { "read" };
    let (what, remedy) = match second.resource {
        Resource::Bundle(bundle) if first.buffer != second.buffer => {
            (format!("the bundle {bundle:?}"), "give each port a bundle of its own")
        }
        _ => (ir.show(&second.buffer), "let one stage do it for all, through streams"),
    };
    let who = match first.stage == second.stage {
        true => format!("all the members of {:?}", first.stage.name(ir)),
        false => format!("both {:?} and {:?}", first.stage.name(ir), second.stage.name(ir)),
    };
    let message = format!("synthesis lets only one stage {verb} {what}, but {who} do; {remedy}");
    Diagnostic::new(Severity::Warning, ir.loc(second.stage), message)
        .with_note(ir.value_loc(first.buffer), format!("{} is defined here", ir.show(&first.buffer)))
}
