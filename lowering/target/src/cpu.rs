//! What the compiler knows about a CPU, and the CPUs it knows by name.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    X86_64,
    AArch64,
}

impl Arch {
    /// The Linux triple of this architecture.
    pub fn triple(self) -> &'static str {
        match self {
            Arch::X86_64 => "x86_64-unknown-linux-gnu",
            Arch::AArch64 => "aarch64-unknown-linux-gnu",
        }
    }
}

/// Data cache sizes in bytes, for each core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caches {
    pub l1: usize,
    pub l2: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// The name after the colon of a target, or `host`.
    pub name: &'static str,
    pub arch: Arch,
    /// LLVM's name for it. `None` for the host, which LLVM identifies itself.
    pub llvm_name: Option<&'static str>,
    /// LLVM's names of its extensions that matter to generated code. `llvm_name` implies them all.
    pub features: &'static [&'static str],
    pub caches: Caches,
}

const X86_V3: &[&str] = &["sse4.1", "avx2", "bmi2", "fma", "f16c"];
const X86_V4: &[&str] =
    &["sse4.1", "avx2", "bmi2", "fma", "f16c", "avx512f", "avx512bw", "avx512dq", "avx512vl"];
const ZEN4: &[&str] = &[
    "sse4.1",
    "avx2",
    "bmi2",
    "fma",
    "f16c",
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx512vbmi",
    "avx512vnni",
    "avx512bf16",
];

const fn cpu(name: &'static str, arch: Arch, features: &'static [&'static str], kib: [usize; 2]) -> Cpu {
    let caches = Caches { l1: kib[0] << 10, l2: kib[1] << 10 };
    Cpu { name, arch, llvm_name: Some(name), features, caches }
}

static NAMED: [Cpu; 10] = [
    cpu("x86-64", Arch::X86_64, &[], [32, 256]),
    cpu("x86-64-v3", Arch::X86_64, X86_V3, [32, 256]),
    cpu("x86-64-v4", Arch::X86_64, X86_V4, [32, 1024]),
    cpu("skylake-avx512", Arch::X86_64, X86_V4, [32, 1024]),
    cpu("znver2", Arch::X86_64, X86_V3, [32, 512]),
    cpu("znver3", Arch::X86_64, X86_V3, [32, 512]),
    cpu("znver4", Arch::X86_64, ZEN4, [32, 1024]),
    cpu("znver5", Arch::X86_64, ZEN4, [48, 1024]),
    Cpu { llvm_name: Some("generic"), ..cpu("aarch64", Arch::AArch64, &["neon"], [32, 256]) },
    cpu("cortex-a76", Arch::AArch64, &["neon", "fullfp16", "dotprod"], [64, 512]),
];

impl Cpu {
    /// The CPU called `name`, or a message that lists the known names.
    pub fn named(name: &str) -> Result<&'static Cpu, String> {
        NAMED.iter().find(|cpu| cpu.name == name).ok_or_else(|| {
            let known: Vec<&str> = NAMED.iter().map(|cpu| cpu.name).collect();
            format!("unknown CPU '{name}': expected one of {}", known.join(", "))
        })
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(&feature)
    }

    /// The width of a vector register.
    pub fn vector_bits(&self) -> usize {
        match self.arch {
            Arch::X86_64 if self.has("avx512vl") => 512,
            Arch::X86_64 if self.has("avx2") => 256,
            Arch::X86_64 | Arch::AArch64 => 128,
        }
    }

    pub fn vector_registers(&self) -> usize {
        if self.arch == Arch::AArch64 || self.has("avx512vl") { 32 } else { 16 }
    }

    /// Whether a fused multiply-add is one instruction, for f32 and f64.
    pub fn has_fma(&self) -> bool {
        self.arch == Arch::AArch64 || self.has("fma")
    }

    /// Whether converting between f16 and f32 is one instruction.
    pub fn has_f16_conversions(&self) -> bool {
        self.arch == Arch::AArch64 || self.has("f16c")
    }

    /// Says why code made for this CPU cannot run in this process, if it cannot.
    pub fn check_runs_on_host(&self) -> Result<(), String> {
        let (name, host) = (self.name, Cpu::host());
        if self.arch != host.arch {
            let (expected, found) = (self.arch.triple(), host.arch.triple());
            return Err(format!("code for '{name}' needs an {expected} machine, and this one is {found}"));
        }
        let missing: Vec<&str> = self.features.iter().copied().filter(|feature| !host.has(feature)).collect();
        match missing.is_empty() {
            true => Ok(()),
            false => Err(format!("code for '{name}' needs {}, which this CPU lacks", missing.join(", "))),
        }
    }
}
