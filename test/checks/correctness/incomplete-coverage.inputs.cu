#include <cstdlib>

int nextOption();
extern char* gOptionText;

__global__ void clear(float* data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = 0;
}

// Whichever turn of the parser read them, the options are inputs, for which a witness is an error.
void withOptions(float* data) {
  int count = 1000;
  int threads = 256;
  for (int option = nextOption(); option >= 0; option = nextOption()) {
    switch (option) {
    case 'n': count = atoi(gOptionText); break;
    case 't': threads = atoi(gOptionText); break;
    default: exit(1);
    }
  }
  clear<<<count / threads, threads>>>(data, count); // expect: error incomplete-coverage
}
