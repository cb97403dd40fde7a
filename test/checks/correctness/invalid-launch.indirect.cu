// Launches that a graph, a handler or a kernel makes.
__global__ void clear(float* v) { v[threadIdx.x] = 0; } // status: partial

void addNodes(cudaGraph_t graph, float* v) {
  void* arguments[] = {&v};
  cudaKernelNodeParams settings = {};
  settings.func = (void*)clear;
  settings.gridDim = 1;
  settings.blockDim = 1024;
  settings.kernelParams = arguments;
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &settings); // quiet: invalid-launch
  settings.blockDim = 2048;
  cudaGraphKernelNodeSetParams(node, &settings); // expect: error invalid-launch
}

void prepare();
void fallsBack(float* v) {
  try {
    prepare();
    clear<<<2, 1024>>>(v); // quiet: invalid-launch
  } catch (...) {
    clear<<<1, 2048>>>(v); // expect: error invalid-launch
  }
}

__global__ void parent(float* v) {
  if (threadIdx.x == 0) clear<<<1, 512>>>(v); // quiet: invalid-launch
  if (threadIdx.x == 1) clear<<<1, 4096>>>(v); // expect: warning invalid-launch
}
