// One layer of a CNN accelerator: a 3 × 3 convolution from 16 channels to 16, without padding.
// Every port to memory is 512 bits wide, and a word carries sixteen f32, the first in its low bits.
//
//   %image    [h + 2, w + 2]    a word has the channels of one pixel
//   %weights  [3, 3, 16]        a word has one input channel's weight for each output channel
//   %config   [2]               the layer: whether to apply ReLU, and how many output channels it has
//   %features [h, w]            a word has the channels of one pixel; those past the layer's are 0
//
//   terrace-run examples/wide_bus.mlir --dim h=6,w=9 --check

func.func private @unpack(%word: i512, %lanes: !tir.buffer<[16], f32, scope = local>) {
  %values = hls.bitcast %word : i512 to vector<16xf32>
  tir.vstore %values, %lanes[0]
  return
}

func.func private @pack(%lanes: !tir.buffer<[16], f32, scope = local>) -> i512 {
  %values = tir.vload %lanes[0] : vector<16xf32>
  %word = hls.bitcast %values : vector<16xf32> to i512
  return %word : i512
}

// An input or weight that is NaN, or beyond the range of f16, counts as 0. So no sum overflows.
func.func private @screen(%value: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %limit = arith.constant 65504.0 : f32
  %size = math.absf %value : f32
  %is_sane = arith.cmpf ole, %size, %limit : f32
  %screened = arith.select %is_sane, %value, %zero : f32
  return %screened : f32
}

func.func @wide_bus(
    %image: !tir.buffer<[h + 2, w + 2], ui512> {hls.port = #hls.port<m_axi, bundle = "gmem0">},
    %weights: !tir.buffer<[3, 3, 16], ui512> {hls.port = #hls.port<m_axi, bundle = "gmem1">},
    %config: !tir.buffer<[2], ui8> {hls.port = #hls.port<s_axilite>},
    %features: !tir.buffer<[h, w], ui512> {hls.port = #hls.port<m_axi, bundle = "gmem2">}) {
  %fits = tir.holds [w + 2 <= 1024]
  tir.assert %fits, "a row must fit the line buffer of 1024 pixels"
  hls.dataflow {
    %pixels = hls.stream depth 32 : !hls.stream<ui512>
    %taps = hls.stream depth 16 : !hls.stream<ui512>
    %sums = hls.stream depth 32 : !hls.stream<ui512>

    hls.stage "load_input" {
      tir.for %y : h + 2 {
        tir.for %x : w + 2 pipeline 1 {
          %word = tir.load %image[%y, %x]
          hls.write %word, %pixels
        }
      }
    }

    hls.stage "load_weights" {
      tir.for %ky : 3 {
        tir.for %kx : 3 {
          tir.for %in : 16 pipeline 1 {
            %word = tir.load %weights[%ky, %kx, %in]
            hls.write %word, %taps
          }
        }
      }
    }

    hls.stage "convolve" {
      %zero = arith.constant 0.0 : f32
      %lanes = tir.alloc : !tir.buffer<[16], f32, scope = local>
      %kernel = tir.alloc : !tir.buffer<[3, 3, 16, 16], f32, scope = local>
      // The last three rows of the image: row y is at y mod 3.
      %lines = tir.alloc : !tir.buffer<[3, 1024, 16], f32, scope = local>
      hls.partition %lanes complete
      hls.partition %kernel complete axis 2
      hls.partition %kernel complete axis 3
      hls.partition %lines complete axis 2
      hls.memory %lines ram_s2p in bram

      tir.for %ky : 3 {
        tir.for %kx : 3 {
          tir.for %in : 16 pipeline 1 {
            %word = hls.read %taps
            tir.call @unpack(%word, %lanes)
            tir.for unroll %out : 16 {
              %given = tir.load %lanes[%out]
              %weight = tir.call @screen(%given) : f32
              tir.store %weight, %kernel[%ky, %kx, %in, %out]
            }
          }
        }
      }

      tir.for %y : h + 2 {
        tir.for %x : w + 2 pipeline 9 {
          %word = hls.read %pixels
          tir.call @unpack(%word, %lanes)
          tir.for %in : 16 unroll 16 {
            %given = tir.load %lanes[%in]
            %value = tir.call @screen(%given) : f32
            tir.store %value, %lines[%y mod 3, %x, %in]
          }
          tir.if [%y >= 2, %x >= 2] {
            %total = tir.alloc : !tir.buffer<[16], f32, scope = local>
            hls.partition %total complete
            tir.for vector %out : 16 {
              tir.store %zero, %total[%out]
            }
            tir.for %ky : 3 {
              tir.for %kx : 3 {
                tir.for %in : 16 {
                  %value = tir.load %lines[(%y - 2 + %ky) mod 3, %x - 2 + %kx, %in]
                  tir.for vector %out : 16 {
                    %weight = tir.load %kernel[%ky, %kx, %in, %out]
                    %product = arith.mulf %value, %weight : f32
                    %before = tir.load %total[%out]
                    %after = arith.addf %before, %product : f32
                    tir.store %after, %total[%out]
                  }
                }
              }
            }
            %packed = tir.call @pack(%total) : i512
            hls.write %packed, %sums
          }
        }
      }
    }

    hls.stage "write_out" {
      %zero = arith.constant 0.0 : f32
      %off = arith.constant 0 : i8
      %relu_flag = tir.load %config[0]
      %has_relu = arith.cmpi ne, %relu_flag, %off : i8
      %count = tir.load %config[1]
      %channels = arith.index_castui %count : i8 to index
      %lanes = tir.alloc : !tir.buffer<[16], f32, scope = local>
      hls.partition %lanes complete
      tir.for %y : h {
        tir.for %x : w pipeline 1 {
          %word = hls.read %sums
          tir.call @unpack(%word, %lanes)
          tir.for vector %out : 16 {
            %sum = tir.load %lanes[%out] if [%out < %channels] else %zero
            %is_negative = arith.cmpf olt, %sum, %zero : f32
            %is_cut = arith.andi %has_relu, %is_negative : i1
            %feature = arith.select %is_cut, %zero, %sum : f32
            tir.store %feature, %lanes[%out]
          }
          %packed = tir.call @pack(%lanes) : i512
          tir.store %packed, %features[%y, %x]
        }
      }
    }
  }
  return
}
