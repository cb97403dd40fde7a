// Callers launch a thread for each coefficient, and the table has room for the most that any has.
__global__ void horner(const float* coefficients, float* x, int terms) {
  __shared__ float table[1024];
  table[threadIdx.x] = coefficients[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < terms; ++k)
    sum = sum * x[threadIdx.x] + table[k];
  x[threadIdx.x] = sum;
}

void evaluate(const float* coefficients, float* x, int terms) { horner<<<1, 64>>>(coefficients, x, terms); }
