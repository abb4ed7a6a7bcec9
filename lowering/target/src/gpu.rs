//! What the compiler knows about a GPU, and the GPUs it knows by name.

/// The limits that a launch must fit, and the traits that rules shape kernels by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu {
    /// The name after the colon of a target.
    pub name: &'static str,
    /// The most threads in one block.
    pub threads: i64,
    /// The most threads along x, y and z.
    pub threads_along: [i64; 3],
    /// The most blocks along x, y and z.
    pub blocks_along: [i64; 3],
    /// The most shared memory for one block, as every API offers it.
    pub shared_bytes: i64,
    /// Whether shared memory is on the chip. If not, copying a tile into it gains nothing.
    pub has_fast_shared: bool,
    /// The 32-bit registers that a thread can use before it spills.
    pub registers: i64,
    /// The cores that blocks are shared among.
    pub cores: i64,
    /// NVIDIA's compute capability, as 90 for 9.0.
    pub capability: Option<u32>,
    /// What CUDA offers for tiles. Ask a [`Target`](crate::Target), which knows whether it is CUDA.
    pub tensor_cores: Option<TensorCores>,
}

/// Tensor cores that warps feed, with asynchronous copies, and what newer chips add to those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TensorCores {
    /// The most shared memory for one block of a kernel that asks for it.
    pub shared_bytes: i64,
    /// Whether there is an engine that copies whole tiles.
    pub has_bulk_copies: bool,
    /// Whether groups of warps multiply straight from shared memory. No later chip runs such code.
    pub has_groups: bool,
}

/// What any OpenCL 1.2 GPU or CPU in use offers.
const GENERIC: Gpu = Gpu {
    name: "generic",
    threads: 256,
    threads_along: [256, 256, 64],
    blocks_along: [(1 << 23) - 1, 65535, 65535],
    shared_bytes: 32 << 10,
    has_fast_shared: true,
    registers: 128,
    cores: 16,
    capability: None,
    tensor_cores: None,
};

const AMPERE: Gpu = Gpu {
    name: "sm_80",
    threads: 1024,
    threads_along: [1024, 1024, 64],
    blocks_along: [(1 << 31) - 1, 65535, 65535],
    shared_bytes: 48 << 10,
    has_fast_shared: true,
    registers: 255,
    cores: 108,
    capability: Some(80),
    // As much as every later chip has too.
    tensor_cores: Some(TensorCores { shared_bytes: 99 << 10, has_bulk_copies: false, has_groups: false }),
};

const HOPPER_CORES: TensorCores =
    TensorCores { shared_bytes: 227 << 10, has_bulk_copies: true, has_groups: false };
const HOPPER: Gpu =
    Gpu { name: "sm_90", cores: 132, capability: Some(90), tensor_cores: Some(HOPPER_CORES), ..AMPERE };

static NAMED: [Gpu; 6] = [
    GENERIC,
    Gpu { name: "mali", has_fast_shared: false, registers: 64, cores: 8, ..GENERIC },
    Gpu { name: "sm_75", cores: 40, capability: Some(75), tensor_cores: None, ..AMPERE },
    AMPERE,
    HOPPER,
    // The same chip, with the instructions that no later one has.
    Gpu { name: "sm_90a", tensor_cores: Some(TensorCores { has_groups: true, ..HOPPER_CORES }), ..HOPPER },
];

impl Gpu {
    /// The description of this name.
    pub fn named(name: &str) -> Result<&'static Gpu, String> {
        NAMED.iter().find(|gpu| gpu.name == name).ok_or_else(|| {
            format!(
                "unknown GPU '{name}': expected one of {}",
                NAMED.each_ref().map(|gpu| gpu.name).join(", ")
            )
        })
    }

    /// The description for an unknown device, or for an unknown one of NVIDIA's.
    pub(crate) fn fallback(is_nvidia: bool) -> &'static Gpu {
        if is_nvidia { &AMPERE } else { &GENERIC }
    }
}
