//! `--stream-depths`.

use crate::backend::reached_from;
use crate::{Choice, Failure, schedule};
use serde_json::json;
use terrace_interp::{Arguments, StreamDepth, stream_depths};
use terrace_ir::{Body, Name};
use terrace_target::{Kind, Target};

/// Depths are a question about hardware, so the streams are those of the design for `hls`.
pub(super) fn find(
    module: &Body,
    entry: Name,
    choice: Choice,
    arguments: &Arguments,
) -> Result<Vec<StreamDepth>, Failure> {
    choice.check(module).map_err(Failure::Usage)?;
    let mut design = reached_from(module, entry, choice)?;
    schedule(&mut design, &Target::new(Kind::Hls), choice)?;
    Ok(stream_depths(&design, entry, arguments)?)
}

pub(super) fn describe(depths: &[StreamDepth], as_json: bool) -> String {
    if as_json {
        let entry = |StreamDepth { name, loc, declared, needed }: &StreamDepth| json!({"declared": declared, "location": loc.to_string(), "name": name, "needed": needed});
        return format!("{}\n", json!({"streams": depths.iter().map(entry).collect::<Vec<_>>()}));
    }
    let line = |StreamDepth { name, loc, declared, needed }: &StreamDepth| {
        format!("{loc}: {name} needs depth {needed}, and has {declared}\n")
    };
    if depths.is_empty() { "the run made no stream\n".into() } else { depths.iter().map(line).collect() }
}
