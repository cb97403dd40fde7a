// args: --arch sm_90a
#include <cuda/atomic>

#define TX threadIdx.x

using DeviceRef = cuda::atomic_ref<int, cuda::thread_scope_device>;
using BlockRef = cuda::atomic_ref<int, cuda::thread_scope_block>;

__device__ int flag, second, mutex, ticket, serving;

// Hand-overs with fences

__global__ void fenced(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    __threadfence();
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // quiet: data-race
  }
}

__global__ void readerIsFirstBlock(int* data, int* out) {
  if (blockIdx.x == 1) {
    *data = 7;
    __threadfence();
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // quiet: data-race
  }
}

__global__ void unfenced(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // expect: warning data-race "no fence orders it between blocks"
  }
}

__global__ void fenceBeforeData(int* data, int* out) {
  if (blockIdx.x == 0) {
    __threadfence();
    *data = 7;
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // expect: warning data-race "before the flag is written"
  }
}

__global__ void fenceAfterFlag(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    atomicExch(&flag, 1);
    __threadfence();
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // expect: warning data-race "before the flag is written"
  }
}

__global__ void blockFence(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    __threadfence_block();
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = *data; // expect: warning data-race "call __threadfence()"
  }
}

__global__ void volatileFlag(volatile int* data, int* out) {
  volatile int* ready = &flag;
  if (blockIdx.x == 0) {
    *data = 7;
    __threadfence();
    *ready = 1; // quiet: data-race
  } else {
    while (*ready == 0) {}
    *out = *data; // quiet: data-race
  }
}

__global__ void volatileIsNoFence(volatile int* data, int* out) {
  volatile int* ready = &flag;
  if (blockIdx.x == 0) {
    *data = 7;
    *ready = 1;
  } else {
    while (*ready == 0) {}
    *out = *data; // expect: warning data-race "no fence orders it between blocks"
  }
}

__global__ void volatileIsNotAtomic(volatile int* total) {
  *total += 1; // expect: error data-race
}

__global__ void wholeBlock(int* data, int* out) {
  if (blockIdx.x == 0) {
    data[TX] = TX;
    __syncthreads();
    if (TX == 0) {
      __threadfence();
      atomicExch(&flag, 1);
    }
  } else {
    if (TX == 0) {
      while (atomicAdd(&flag, 0) == 0) {}
      __threadfence();
    }
    __syncthreads();
    out[TX] = data[127 - TX]; // quiet: data-race
  }
}

__global__ void flagBeforeOtherWarps(int* data, int* out) {
  if (blockIdx.x == 0) {
    data[TX] = TX;
    __threadfence();
    if (TX == 0) atomicExch(&flag, 1);
  } else {
    if (TX == 0) {
      while (atomicAdd(&flag, 0) == 0) {}
      __threadfence();
    }
    __syncthreads();
    out[TX] = data[127 - TX]; // expect: error data-race
  }
}

__global__ void betweenWarps(int* out) {
  __shared__ int data, ready;
  if (TX == 0) ready = 0;
  __syncthreads();
  if (TX == 32) {
    data = 7;
    __threadfence_block();
    atomicExch_block(&ready, 1);
  } else if (TX == 0) {
    while (atomicAdd_block(&ready, 0) == 0) {}
    __threadfence_block();
    *out = data; // quiet: data-race
  }
}

__global__ void betweenWarpsUnfenced(int* out) {
  __shared__ int data, ready;
  if (TX == 0) ready = 0;
  __syncthreads();
  if (TX == 32) {
    data = 7;
    atomicExch_block(&ready, 1);
  } else if (TX == 0) {
    while (atomicAdd_block(&ready, 0) == 0) {}
    __threadfence_block();
    *out = data; // expect: warning data-race "call __threadfence_block()"
  }
}

// Orders and scopes

__global__ void releaseAcquire(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    DeviceRef(flag).store(1, cuda::memory_order_release);
  } else {
    while (DeviceRef(flag).load(cuda::memory_order_acquire) == 0) {}
    *out = *data; // quiet: data-race
  }
}

__global__ void defaultOrder(cuda::atomic<int, cuda::thread_scope_device>* ready, int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    ready->store(1);
  } else {
    while (ready->load() != 1) {}
    *out = *data; // quiet: data-race
  }
}

__global__ void relaxedWithFences(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
    DeviceRef(flag).store(1, cuda::memory_order_relaxed);
  } else {
    while (DeviceRef(flag).load(cuda::memory_order_relaxed) == 0) {}
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    *out = *data; // quiet: data-race
  }
}

__global__ void relaxedStore(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    DeviceRef(flag).store(1, cuda::memory_order_relaxed);
  } else {
    while (DeviceRef(flag).load(cuda::memory_order_acquire) == 0) {}
    *out = *data; // expect: warning data-race "give that write release order"
  }
}

__global__ void relaxedLoad(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    DeviceRef(flag).store(1, cuda::memory_order_release);
  } else {
    while (DeviceRef(flag).load(cuda::memory_order_relaxed) == 0) {}
    *out = *data; // expect: warning data-race "give that read acquire order"
  }
}

__global__ void relay(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    DeviceRef(flag).store(1, cuda::memory_order_release);
  } else if (blockIdx.x == 1) {
    while (DeviceRef(flag).load(cuda::memory_order_acquire) == 0) {}
    DeviceRef(second).store(1, cuda::memory_order_release);
  } else {
    while (DeviceRef(second).load(cuda::memory_order_acquire) == 0) {}
    *out = *data; // quiet: data-race
  }
}

__global__ void blockAtomicAcrossBlocks(int* total) {
  atomicAdd_block(total, 1); // expect: error data-race "scope does not span both threads"
}

__global__ void blockRefAcrossBlocks(int* total) {
  BlockRef(*total).fetch_add(1); // expect: error data-race "scope does not span both threads"
}

__global__ void blockAtomicInItsBlock(int* totals) {
  atomicAdd_block(&totals[blockIdx.x], 1); // quiet: data-race
}

__global__ void systemBesideDevice(int* total) {
  if (blockIdx.x == 0) atomicAdd_system(total, 1); // quiet: data-race
  else atomicAdd(total, 1);                        // quiet: data-race
}

__global__ void plainResetBesideAtomic(int* total) {
  if (blockIdx.x == 0 && TX == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, 1); // expect: error data-race
}

// Locks and tickets

__global__ void locked(int* total) {
  while (atomicCAS(&mutex, 0, 1) != 0) {}
  __threadfence();
  *total += 1; // quiet: data-race
  __threadfence();
  atomicExch(&mutex, 0);
}

__global__ void lockedByEveryLane(int* total) {
  int open = 0;
  while (!DeviceRef(mutex).compare_exchange_strong(open, 1, cuda::memory_order_acquire)) open = 0;
  *total += 1; // quiet: data-race
  DeviceRef(mutex).store(0, cuda::memory_order_release);
}

__global__ void lockedWithOrders(int* total) {
  int open = 0;
  while (!DeviceRef(mutex).compare_exchange_strong(open, 1, cuda::memory_order_acquire)) open = 0;
  *total += 1; // quiet: data-race
  DeviceRef(mutex).store(0, cuda::memory_order_release);
}

__global__ void unlockedWithoutFence(int* total) {
  while (atomicCAS(&mutex, 0, 1) != 0) {}
  __threadfence();
  *total += 1; // expect: warning data-race "no fence orders it between blocks"
  atomicExch(&mutex, 0);
}

__global__ void lockedWithoutFence(int* total) {
  while (atomicCAS(&mutex, 0, 1) != 0) {}
  *total += 1; // expect: warning data-race "the lock is taken"
  __threadfence();
  atomicExch(&mutex, 0);
}

__global__ void lockOfEachBlock(int* locks, int* total) {
  while (atomicCAS(&locks[blockIdx.x], 0, 1) != 0) {}
  __threadfence();
  *total += 1; // expect: error data-race
  __threadfence();
  atomicExch(&locks[blockIdx.x], 0);
}

__global__ void ticketLock(int* total) {
  const int mine = DeviceRef(ticket).fetch_add(1, cuda::memory_order_relaxed);
  while (DeviceRef(serving).load(cuda::memory_order_acquire) != mine) {}
  *total += 1; // quiet: data-race
  DeviceRef(serving).store(mine + 1, cuda::memory_order_release);
}

__global__ void lastBlockSums(volatile int* parts, int* out) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicAdd(&ticket, 1) != gridDim.x - 1) return;
  for (int i = 0; i < gridDim.x; ++i) *out += parts[i]; // quiet: data-race
}

__global__ void lastBlockSumsUnfenced(volatile int* parts, int* out) {
  parts[blockIdx.x] = blockIdx.x;
  if (atomicAdd(&ticket, 1) != gridDim.x - 1) return;
  for (int i = 0; i < gridDim.x; ++i) *out += parts[i]; // expect: warning data-race "no fence orders it between blocks"
}

// Inline PTX

#define SPIN(LOAD, address)                                                                                  \
  asm volatile("{\n.reg .pred p;\n.reg .b32 v;\nAGAIN:\n" LOAD " v, [%0];\n"                                 \
               "setp.eq.s32 p, v, 0;\n@p bra AGAIN;\n}" ::"l"(address)                                       \
               : "memory")

__global__ void ptxAcquire(int* data, int* out) {
  if (blockIdx.x == 1) {
    *data = 7;
    asm volatile("st.release.gpu.s32 [%0], 1;" ::"l"(&flag) : "memory");
  } else {
    SPIN("ld.acquire.gpu.s32", &flag);
    *out = *data; // quiet: data-race
  }
}

__global__ void ptxFences(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    asm volatile("fence.acq_rel.gpu;\nred.relaxed.gpu.add.s32 [%0], 1;" ::"l"(&flag) : "memory");
  } else {
    SPIN("ld.relaxed.gpu.s32", &flag);
    asm volatile("membar.gl;" ::: "memory");
    *out = *data; // quiet: data-race
  }
}

__global__ void ptxRelaxedLoad(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    asm volatile("st.release.gpu.s32 [%0], 1;" ::"l"(&flag) : "memory");
  } else {
    SPIN("ld.relaxed.gpu.s32", &flag);
    *out = *data; // expect: warning data-race "no fence orders it after the flag"
  }
}

__global__ void ptxNarrowFence(int* data, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    asm volatile("fence.acq_rel.cta;\nst.relaxed.gpu.s32 [%0], 1;" ::"l"(&flag) : "memory");
  } else {
    SPIN("ld.acquire.gpu.s32", &flag);
    *out = *data; // expect: warning data-race "no fence orders it between blocks"
  }
}

void launch(int* data, int* out, int* total, cuda::atomic<int, cuda::thread_scope_device>* ready, int* totals,
            int* locks, int* parts) {
  fenced<<<2, 1>>>(data, out);
  readerIsFirstBlock<<<2, 1>>>(data, out);
  unfenced<<<2, 1>>>(data, out);
  fenceBeforeData<<<2, 1>>>(data, out);
  fenceAfterFlag<<<2, 1>>>(data, out);
  blockFence<<<2, 1>>>(data, out);
  volatileFlag<<<2, 1>>>(data, out);
  volatileIsNoFence<<<2, 1>>>(data, out);
  volatileIsNotAtomic<<<2, 1>>>(total);
  wholeBlock<<<2, 128>>>(data, out);
  flagBeforeOtherWarps<<<2, 128>>>(data, out);
  betweenWarps<<<1, 64>>>(out);
  betweenWarpsUnfenced<<<1, 64>>>(out);
  releaseAcquire<<<2, 1>>>(data, out);
  defaultOrder<<<2, 1>>>(ready, data, out);
  relaxedWithFences<<<2, 1>>>(data, out);
  relaxedStore<<<2, 1>>>(data, out);
  relaxedLoad<<<2, 1>>>(data, out);
  relay<<<3, 1>>>(data, out);
  blockAtomicAcrossBlocks<<<2, 32>>>(total);
  blockRefAcrossBlocks<<<2, 32>>>(total);
  blockAtomicInItsBlock<<<2, 32>>>(totals);
  systemBesideDevice<<<2, 32>>>(total);
  plainResetBesideAtomic<<<2, 32>>>(total);
  locked<<<4, 1>>>(total);
  lockedByEveryLane<<<2, 32>>>(total);
  lockedWithOrders<<<4, 1>>>(total);
  unlockedWithoutFence<<<2, 1>>>(total);
  lockedWithoutFence<<<2, 1>>>(total);
  lockOfEachBlock<<<2, 1>>>(locks, total);
  ticketLock<<<4, 1>>>(total);
  lastBlockSums<<<4, 1>>>(parts, out);
  lastBlockSumsUnfenced<<<4, 1>>>(parts, out);
  ptxAcquire<<<2, 1>>>(data, out);
  ptxFences<<<2, 1>>>(data, out);
  ptxRelaxedLoad<<<2, 1>>>(data, out);
  ptxNarrowFence<<<2, 1>>>(data, out);
}
