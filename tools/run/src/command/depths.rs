//! `--stream-depths`.

use serde_json::json;
use terrace_interp::StreamDepth;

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
