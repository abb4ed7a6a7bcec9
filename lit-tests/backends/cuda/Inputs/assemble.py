"""assemble.py ARCH [OUT]: compiles CUDA C++ from standard input to machine code, and prints what ptxas says.

PTX alone proves little, since NVRTC passes inline instructions through unread.
"""

import ctypes
import os
import sys
from pathlib import Path

folder = Path(os.environ["TERRACE_NVRTC"])
ctypes.CDLL(str(next(folder.glob("libnvrtc-builtins.so*"))))
nvrtc = ctypes.CDLL(str(next(folder.glob("libnvrtc.so*"))))
program = ctypes.c_void_p()
assert (
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), sys.stdin.buffer.read(), b"kernels.cu", 0, None, None)
    == 0
)
options = [f"-arch={sys.argv[1]}".encode(), b"--fmad=false", b"--disable-warnings", b"--ptxas-options=-v"]
status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))


def fetch(what):
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    data = ctypes.create_string_buffer(size.value)
    getattr(nvrtc, f"nvrtcGet{what}")(program, data)
    return data


print(fetch("ProgramLog").value.decode())
if status == 0 and len(sys.argv) > 2:
    Path(sys.argv[2]).write_bytes(fetch("CUBIN").raw)
sys.exit(status)
