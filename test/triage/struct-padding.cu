// Padding follows `index`, and a copy into a variable takes it along.
struct Candidate {
  double score;
  int index;
};

__global__ void reverseCandidates(const double* scores, Candidate* out, int first) {
  __shared__ Candidate all[64];
  all[threadIdx.x].score = scores[threadIdx.x];
  all[threadIdx.x].index = threadIdx.x;
  __syncthreads();
  Candidate mine = all[63 - threadIdx.x];
  mine.index += first;
  out[threadIdx.x] = mine;
}

void run(const double* scores, Candidate* out, int first) { reverseCandidates<<<1, 64>>>(scores, out, first); }
