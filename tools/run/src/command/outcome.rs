//! What the run tool prints, as text or as JSON.

use super::flags::Flags;
use super::summary::Output;
use crate::Timing;
use crate::device::device_name;
use serde_json::json;
use std::time::Duration;
use terrace_interp::{Agreement, Arguments, Signature};
use terrace_runtime::device::Activity;

pub(super) struct Outcome<'a> {
    pub flags: &'a Flags,
    pub signature: &'a Signature,
    pub arguments: &'a Arguments,
    pub outputs: Vec<Output<'a>>,
    pub agreement: Option<Agreement>,
    pub timing: Option<Timing>,
    /// How long compiling took.
    pub time: Duration,
}

impl Outcome<'_> {
    pub(super) fn text(&self) -> String {
        let unsaved = self.outputs.iter().skip(self.flags.output.len()).map(Output::text);
        let check = self.agreement.map(|agreement| format!("check passed: {agreement}"));
        let bench = self.timing.map(|Timing { median, fastest, runs, .. }| {
            format!(
                "bench: median {median:.3?}, fastest {fastest:.3?}, over {runs} runs; compiled in {:.3?}",
                self.time
            )
        });
        let device = self.timing.zip(device_name(&self.flags.target)).map(|(timing, name)| {
            let Activity { launches, temporaries, uploads, downloads, kernel_seconds, copy_seconds } =
                timing.device;
            let [kernels, copies] = [kernel_seconds, copy_seconds].map(Duration::from_secs_f64);
            format!(
                "device: {name}; kernels {kernels:.3?}, copies {copies:.3?}; launches {launches}, \
                 temporaries {temporaries}, uploads {uploads}, downloads {downloads}"
            )
        });
        unsaved.chain(check).chain(bench).chain(device).map(|line| line + "\n").collect()
    }

    pub(super) fn json(&self) -> String {
        let extents = self.arguments.extents.iter().map(|(name, value)| (name.to_string(), value.into()));
        let mut outcome = json!({
            "entry": self.signature.name.as_str(),
            "target": self.flags.target.to_string(),
            "extents": extents.collect::<serde_json::Map<_, _>>(),
            "outputs": self.outputs.iter().map(Output::json).collect::<Vec<_>>(),
            "compile_seconds": self.time.as_secs_f64(),
        });
        if let Some(agreement @ Agreement { total, exact, bounded, unbounded }) = self.agreement {
            outcome["check"] = json!({
                "passed": true, "sampled": agreement.compared() < total,
                "total": total, "exact": exact, "bounded": bounded, "unbounded": unbounded,
            });
        }
        if let Some(Timing { median, fastest, runs, device }) = self.timing {
            outcome["bench"] = json!({"median_seconds": median.as_secs_f64(), "fastest_seconds": fastest.as_secs_f64(), "runs": runs});
            if self.flags.target.kind().is_gpu() {
                let bench = &mut outcome["bench"];
                bench["kernel_seconds"] = device.kernel_seconds.into();
                bench["copy_seconds"] = device.copy_seconds.into();
                bench["launches"] = device.launches.into();
                bench["temporaries"] = device.temporaries.into();
                bench["uploads"] = device.uploads.into();
                bench["downloads"] = device.downloads.into();
            }
        }
        if let Some(name) = device_name(&self.flags.target) {
            outcome["device"] = name.into();
        }
        format!("{outcome}\n")
    }
}
