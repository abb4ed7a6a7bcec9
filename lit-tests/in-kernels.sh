#!/usr/bin/env bash
# in-kernels.sh FILE: prints a program with the body of each public function on buffers inside a launch of one
# thread, so that a test written for the host runs on a device.
set -euo pipefail

terrace-opt "$1" | awk '
  /^ *func\.func @.*!tir\.buffer.*\) \{$/ && !/\) -> / {
    print $0 "\nsimt.launch \"all\" blocks [%_bx : 1, %_by : 1, %_bz : 1] threads [%_tx : 1, %_ty : 1, %_tz : 1] {"
    inside = 1
    next
  }
  inside && /^ *(func\.)?return$/ { print "}"; inside = 0 }
  { print }'
