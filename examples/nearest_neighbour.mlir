// For each query, the nearest of the known words by Hamming distance, and the first of them at a tie.
// A word has 1024 bits, and crosses the boundary as sixteen uint64.
//
//   terrace-run examples/nearest_neighbour.mlir --input '[0xff, 0xf0f]' --input '[0, 0xf00, 0x7f]'
//   terrace-run examples/nearest_neighbour.mlir --dim q=200,n=10000 --check --bench

func.func @nearest_neighbour(%queries: !te.tensor<[q], ui1024>, %known: !te.tensor<[n], ui1024>)
    -> (!te.tensor<[q], ui11>, !te.tensor<[q], i32>) {
  // With no known word, these are the results.
  %too_far = arith.constant 1025 : i11
  %nowhere = arith.constant -1 : i32
  %distances, %places = te.compute "nearest" [%i : q] reduce [%k : n] init(%too_far, %nowhere) : ui11, i32 {
    %query = te.read %queries[%i]
    %word = te.read %known[%k]
    %differences = arith.xori %query, %word : i1024
    %distance = hls.count %differences : i1024 to i11
    %place = arith.index_cast %k : index to i32
    te.yield %distance, %place
  } combine (%best, %best_place, %distance, %place) {
    %is_nearer = arith.cmpi ult, %distance, %best : i11
    %next = arith.select %is_nearer, %distance, %best : i11
    %next_place = arith.select %is_nearer, %place, %best_place : i32
    te.yield %next, %next_place
  }
  return %distances, %places : !te.tensor<[q], ui11>, !te.tensor<[q], i32>
}

// Eight queries wait in registers, and all meet each known word as it arrives, one in each cycle.
sched.sequence @batched for @nearest_neighbour target "hls" {
  %nearest = sched.block "nearest"
  %i, %k = sched.loops %nearest
  %batch, %lane = sched.split %i by [8]
  sched.reorder %k, %lane
  %fetch = sched.buffer_at %nearest, "queries" at %batch
  %write_back = sched.buffer_at %nearest, "distances" at %batch
  %next = sched.buffer_at %nearest, "known" at %k
  sched.partition %nearest, "queries_local" complete
  sched.partition %nearest, "distances_local" complete
  sched.partition %nearest, "places_local" complete
  sched.pipeline %k
}
