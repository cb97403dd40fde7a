// A caller's rows are at least as far apart as a block is wide.
__global__ void numberSeats(int* seats, int pitch) {
  seats[blockIdx.x * pitch + threadIdx.x] = blockIdx.x * 1000 + threadIdx.x;
}

void number(int* seats, int pitch) { numberSeats<<<(pitch + 31) / 32, 512>>>(seats, pitch); }
