//! The GPU at hand.

use crate::Failure;
use std::fmt::Write;
use std::sync::OnceLock;
use terrace_ir::{Loc, Result, error};
use terrace_runtime::device::{Api, Device};
use terrace_target::{Gpu, Kind, Target, TensorCores};

/// No GPU runs more threads in a block, so a schedule that is tried on a CPU may not either.
const MAX_THREADS: i64 = 1024;

fn api_of(kind: Kind) -> Option<Api> {
    kind.is_gpu().then_some(if kind == Kind::Cuda { Api::Cuda } else { Api::OpenCl })
}

/// The limits that a device reports, with the other traits of the nearest GPU that has a name. A CPU
/// stands in for a GPU, and gets the traits of the generic one.
fn describe(device: &Device) -> Gpu {
    let name = match device.capability() {
        Some(90) => "sm_90a",
        Some(..80) => "sm_75",
        Some(_) => "sm_80",
        None if device.name().contains("Mali") => "mali",
        None => "generic",
    };
    let nearest = Gpu::named(name).expect("it is built in").clone();
    let limited = Gpu {
        threads: device.threads.min(MAX_THREADS),
        threads_along: device.threads_along.map(|threads| threads.min(MAX_THREADS)),
        shared_bytes: device.shared_bytes,
        capability: device.capability(),
        tensor_cores: nearest
            .tensor_cores
            .map(|cores| TensorCores { shared_bytes: device.most_shared_bytes, ..cores }),
        ..nearest
    };
    match device.is_gpu() {
        true => Gpu { has_fast_shared: device.has_fast_shared(), cores: device.cores, ..limited },
        false => limited,
    }
}

/// Opens the device of a GPU target: the one that `choice` names as `--device` does, or else a GPU if
/// there is one. A process uses one device for each target. Unless the target has a description, the
/// result has that of the device.
pub fn for_device_at_hand(target: &Target, choice: Option<&str>) -> Result<Target> {
    static DESCRIBED: [OnceLock<Gpu>; 2] = [const { OnceLock::new() }; 2];
    let Some(api) = api_of(target.kind()) else { return Ok(target.clone()) };
    let device = api.open(choice).map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))?;
    Ok(match target.device_name() {
        Some(_) => target.clone(),
        None => target.with_gpu(DESCRIBED[api as usize].get_or_init(|| describe(device))),
    })
}

/// As [`for_device_at_hand`], for code that is kept: only a real GPU says anything about where it will run.
pub(crate) fn for_gpu_at_hand(target: &Target) -> Target {
    let api = api_of(target.kind()).filter(|_| target.device_name().is_none());
    let has_gpu = api.is_some_and(|api| api.open(None).is_ok_and(Device::is_gpu));
    has_gpu.then(|| for_device_at_hand(target, None).ok()).flatten().unwrap_or_else(|| target.clone())
}

/// The name of the device that runs a target's kernels.
pub(crate) fn device_name(target: &Target) -> Option<String> {
    Some(api_of(target.kind())?.open(None).ok()?.name())
}

/// A line for each device of a GPU target. Any other target stands for both, which may then have none.
pub(crate) fn list_devices(target: &Target) -> Result<String, Failure> {
    let mut text = String::new();
    for kind in Kind::ALL.into_iter().filter(|&kind| kind == target.kind() || !target.kind().is_gpu()) {
        let lines = match api_of(kind).map(Api::devices) {
            Some(Ok(devices)) => {
                devices.iter().enumerate().map(|(at, it)| format!(" {at}: {}", summary(it))).collect()
            }
            Some(Err(reason)) if kind == target.kind() => return Err(Failure::refused(reason.0)),
            Some(Err(reason)) => vec![format!(": none; {reason}")],
            None => Vec::new(),
        };
        lines
            .iter()
            .for_each(|line| writeln!(text, "{}{line}", kind.name()).expect("a string takes any text"));
    }
    Ok(text)
}

fn summary(device: &Device) -> String {
    let kind = if device.is_gpu() { "GPU" } else { "not a GPU" };
    let capability = device.capability().map(|capability| format!(", sm_{capability}")).unwrap_or_default();
    format!(
        "{} ({kind}{capability}, {} cores, {} MiB; {} threads and {} KiB shared in a block{})",
        device.name(),
        device.cores,
        device.memory_bytes >> 20,
        device.threads,
        device.shared_bytes >> 10,
        if device.has_f64() { "" } else { "; no f64" }
    )
}
