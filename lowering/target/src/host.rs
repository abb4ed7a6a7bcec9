//! Describing the CPU that this process runs on.

use std::sync::OnceLock;

use crate::{Arch, Caches, Cpu};

impl Cpu {
    pub fn host() -> &'static Cpu {
        static HOST: OnceLock<Cpu> = OnceLock::new();
        HOST.get_or_init(|| {
            let (arch, features) = instruction_set();
            Cpu { name: "host", arch, llvm_name: None, features: features.leak(), caches: caches() }
        })
    }
}

#[cfg(target_arch = "x86_64")]
fn instruction_set() -> (Arch, Vec<&'static str>) {
    macro_rules! detect {
        ($($name:tt)*) => { [$(is_x86_feature_detected!($name).then_some($name)),*] };
    }
    let features = detect!("sse4.1" "avx2" "bmi2" "fma" "f16c" "avx512f" "avx512bw" "avx512dq" "avx512vl"
        "avx512vbmi" "avx512vnni" "avx512bf16");
    (Arch::X86_64, features.into_iter().flatten().collect())
}

#[cfg(target_arch = "aarch64")]
fn instruction_set() -> (Arch, Vec<&'static str>) {
    use std::arch::is_aarch64_feature_detected as detected;
    let features =
        [Some("neon"), detected!("fp16").then_some("fullfp16"), detected!("dotprod").then_some("dotprod")];
    (Arch::AArch64, features.into_iter().flatten().collect())
}

/// The sizes that Linux reports. Where it reports none, sizes that nearly every CPU reaches.
fn caches() -> Caches {
    let mut caches = Caches { l1: 32 << 10, l2: 256 << 10 };
    for (level, bytes) in (0..8).filter_map(data_cache) {
        match level {
            1 => caches.l1 = bytes,
            2 => caches.l2 = bytes,
            _ => {}
        }
    }
    caches
}

/// The level and size of the first core's cache number `index`, unless it holds instructions.
fn data_cache(index: usize) -> Option<(u32, usize)> {
    let read =
        |field| std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{field}"));
    if read("type").ok()?.trim() == "Instruction" {
        return None;
    }
    let kib: usize = read("size").ok()?.trim().strip_suffix('K')?.parse().ok()?;
    (kib > 0).then_some((read("level").ok()?.trim().parse().ok()?, kib << 10))
}
