
# Run it in this folder, as `vitis_hls -f run.tcl` or `vitis-run --mode hls --tcl run.tcl`.
set part xcu250-figd2104-2L-e
set nanoseconds 3.33

set flags "-std=gnu++14 -ffp-contract=off"
foreach folder $includes {
  append flags " -I[file normalize $folder]"
}

foreach top $tops {
  open_project -reset ${top}_project
  set_top $top
  add_files design.cpp -cflags $flags
  add_files -tb bench.cpp -cflags $flags
  add_files -tb data
  open_solution -reset solution -flow_target vivado
  set_part $part
  create_clock -period $nanoseconds
  csim_design -ldflags -pthread
  csynth_design
  close_project
}
exit
