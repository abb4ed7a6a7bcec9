//! Targets, written `KIND` or `KIND:DEVICE`, and the device descriptions that rules and passes read.

mod cpu;
mod gpu;
mod host;

use std::fmt;
use std::str::FromStr;

pub use cpu::{Arch, Caches, Cpu};
pub use gpu::{Gpu, TensorCores};

/// A way of running a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Interp,
    Llvm,
    C,
    OpenCl,
    Cuda,
    Hls,
}

impl Kind {
    pub const ALL: [Kind; 6] = [Kind::Interp, Kind::Llvm, Kind::C, Kind::OpenCl, Kind::Cuda, Kind::Hls];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Interp => "interp",
            Kind::Llvm => "llvm",
            Kind::C => "c",
            Kind::OpenCl => "opencl",
            Kind::Cuda => "cuda",
            Kind::Hls => "hls",
        }
    }

    /// Whether its kernels run as blocks of threads.
    pub fn is_gpu(self) -> bool {
        matches!(self, Kind::OpenCl | Kind::Cuda)
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Kind, String> {
        Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
            format!("unknown target '{name}': expected one of {}", Kind::ALL.map(Kind::name).join(", "))
        })
    }
}

/// A kind of target, and the device that code is made for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    kind: Kind,
    /// `None` for the device at hand.
    cpu: Option<&'static Cpu>,
    /// `None` for a target without one, or until the device at hand is known.
    gpu: Option<&'static Gpu>,
}

impl Target {
    /// `kind` on the device at hand.
    pub fn new(kind: Kind) -> Target {
        Target { kind, cpu: None, gpu: None }
    }

    /// The same GPU target, for this device.
    #[doc(hidden)]
    pub fn with_gpu(&self, gpu: &'static Gpu) -> Target {
        Target { gpu: Some(gpu), ..self.clone() }
    }

    /// The same target for another machine. With no CPU named, a foreign architecture gets its barest.
    pub fn for_triple(&self, triple: &str) -> Result<Target, String> {
        let (architectures, plain) = ([Arch::X86_64, Arch::AArch64], |triple: &str| {
            triple.replace("-unknown-", "-").replace("-pc-", "-")
        });
        let Some(arch) = architectures.into_iter().find(|arch| plain(arch.triple()) == plain(triple)) else {
            let known = architectures.map(|arch| plain(arch.triple())).join(" or ");
            return Err(format!("unknown triple '{triple}': expected {known}"));
        };
        match self.cpu {
            _ if self.cpu().arch == arch => Ok(self.clone()),
            Some(Cpu { name, arch: other, .. }) => {
                Err(format!("expected a CPU for {triple}, found '{name}', which is for {}", other.triple()))
            }
            None => {
                let cpu = Cpu::named(if arch == Arch::X86_64 { "x86-64" } else { "aarch64" })?;
                Ok(Target { cpu: Some(cpu), ..self.clone() })
            }
        }
    }

    /// Which back end it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The part after the colon, if the user gave one.
    pub fn device_name(&self) -> Option<&'static str> {
        if self.kind.is_gpu() { self.gpu.map(|gpu| gpu.name) } else { self.cpu.map(|cpu| cpu.name) }
    }

    /// The GPU that runs kernels, if the target has one.
    #[doc(hidden)]
    pub fn gpu(&self) -> Option<&'static Gpu> {
        self.kind.is_gpu().then(|| self.gpu.unwrap_or_else(|| Gpu::fallback(self.kind == Kind::Cuda)))
    }

    /// The tensor cores that its kernels can use.
    #[doc(hidden)]
    pub fn tensor_cores(&self) -> Option<TensorCores> {
        self.gpu()?.tensor_cores.filter(|_| self.kind == Kind::Cuda)
    }

    /// Whether multiply-adds are worth forming. Every GPU has the instruction.
    pub fn has_fma(&self) -> bool {
        self.kind.is_gpu() || self.cpu().has_fma()
    }

    /// Whether its emitter converts between f16 and f32 by itself.
    #[doc(hidden)]
    pub fn has_f16_conversions(&self) -> bool {
        self.kind.is_gpu() || self.cpu().has_f16_conversions()
    }

    /// The CPU that runs host code.
    #[doc(hidden)]
    pub fn cpu(&self) -> &'static Cpu {
        self.cpu.unwrap_or_else(Cpu::host)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        let Some((kind, device)) = text.split_once(':') else { return Ok(Target::new(text.parse()?)) };
        let target = Target::new(kind.parse()?);
        if !target.kind.is_gpu() {
            return Ok(Target { cpu: Some(Cpu::named(device)?), ..target });
        }
        match Gpu::named(device)? {
            Gpu { capability: None, .. } if target.kind == Kind::Cuda => {
                Err(format!("expected an NVIDIA GPU for cuda, such as sm_80, found '{device}'"))
            }
            gpu => Ok(target.with_gpu(gpu)),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        self.device_name().map_or(Ok(()), |device| write!(f, ":{device}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_print_as_they_are_written() {
        for text in ["interp", "llvm", "llvm:cortex-a76", "llvm:x86-64-v3", "opencl:mali", "cuda:sm_90a"] {
            assert_eq!(text.parse::<Target>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        assert!("lvm".parse::<Target>().unwrap_err().contains("interp, llvm"));
        assert!("llvm:z80".parse::<Target>().unwrap_err().contains("cortex-a76"));
        assert!("opencl:z80".parse::<Target>().unwrap_err().contains("generic, mali"));
        assert!("cuda:mali".parse::<Target>().unwrap_err().contains("NVIDIA"));
    }

    #[test]
    fn the_vector_unit_follows_the_features() {
        let unit =
            |name| Cpu::named(name).map(|cpu| (cpu.vector_bits(), cpu.vector_registers(), cpu.has_fma()));
        assert_eq!(unit("x86-64"), Ok((128, 16, false)));
        assert_eq!(unit("znver3"), Ok((256, 16, true)));
        assert_eq!(unit("x86-64-v4"), Ok((512, 32, true)));
        assert_eq!(unit("cortex-a76"), Ok((128, 32, true)));
    }

    #[test]
    fn the_host_runs_its_own_code_and_no_other_architecture() {
        assert_eq!(Cpu::host().check_runs_on_host(), Ok(()));
        let foreign = if Cpu::host().arch == Arch::X86_64 { "aarch64" } else { "x86-64" };
        assert!(Cpu::named(foreign).unwrap().check_runs_on_host().is_err());
    }
}
