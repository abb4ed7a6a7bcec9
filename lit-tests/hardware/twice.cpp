// The IP of simulation.mlir. It doubles normal f16 numbers, which arrive as their bits.
void twice(hls::stream<uint16_t> &from, hls::stream<uint16_t> &to, int64_t count) {
  for (int64_t i = 0; i < count; i++) to.write(from.read() + 0x400);
}
