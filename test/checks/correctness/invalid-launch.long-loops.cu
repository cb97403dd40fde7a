// Only the first turns of a long loop are run, so what a later turn may set is not known after it.
__global__ void work() {}

void setInLaterTurn() {
  int best = 0;
  for (int threads = 1; threads <= 1024; ++threads)
    if (threads % 96 == 0) best = threads;
  work<<<1, best>>>(); // quiet: invalid-launch
}

void setAfterAnother() {
  int best = 0;
  bool isFound = false;
  for (int threads = 1; threads <= 1024; ++threads) {
    if (isFound) best = 64;
    isFound = isFound || threads == 100;
  }
  work<<<1, best>>>(); // quiet: invalid-launch
}

void setAfterContinue() {
  dim3 block(4096);
  for (int threads = 1; threads <= 1024; ++threads) {
    if (threads % 32 != 0) continue;
    block.x = threads;
  }
  work<<<1, block>>>(); // quiet: invalid-launch
}

void setWhole() {
  dim3 block(0, 0);
  for (int side = 1; side <= 32; ++side)
    if (side % 8 == 0) block = dim3(side, side);
  work<<<1, block>>>(); // quiet: invalid-launch
}

void keep(int& best, int threads) { best = threads; }

void setByHelper() {
  int best = 0;
  for (int threads = 1; threads <= 1024; ++threads)
    if (threads % 32 == 0) keep(best, threads);
  work<<<1, best>>>(); // quiet: invalid-launch
}

void keepWholeWarps(int& best, int threads) {
  if (threads % 32 == 0) best = threads;
}

void setByHelperThatTests() {
  int best = 0;
  for (int threads = 1; threads <= 1024; ++threads) keepWholeWarps(best, threads);
  work<<<1, best>>>(); // quiet: invalid-launch
}

struct Tuner {
  int best = 0;
  void tune() {
    for (int threads = 1; threads <= 1024; ++threads)
      if (threads % 32 == 0) best = threads;
  }
};

void setAsMember() {
  Tuner tuner;
  tuner.tune();
  work<<<1, tuner.best>>>(); // quiet: invalid-launch
}

int gBest;
void note(int threads) {
  if (threads % 32 == 0) gBest = threads;
}

void setAsGlobal() {
  gBest = 0;
  for (int threads = 1; threads <= 1024; ++threads) note(threads);
  work<<<1, gBest>>>(); // quiet: invalid-launch
}

void setThroughPointer() {
  int best[2] = {0, 0};
  int* second = best + 1;
  for (int threads = 1; threads <= 1024; ++threads)
    if (threads % 32 == 0) *second = threads;
  work<<<1, best[1]>>>(); // quiet: invalid-launch
}

void unchangedByFirstTurn() {
  int threads = 0;
  for (int row = 0; row < 1024; ++row) threads += row / 1000;
  work<<<1, threads>>>(); // quiet: invalid-launch
}

__global__ void refused() {} // status: partial

int larger(const int& a, const int& b) { return a > b ? a : b; }

void onlyRead(int* sizes) {
  int threads = 2048;
  for (int i = 0; i < 1000; ++i)
    if (i % 7 == 3) sizes[i] = larger(threads, i) + threads;
  refused<<<1, threads>>>(); // expect: error invalid-launch "2048 threads"
}

int area(dim3& block) { return block.x * block.y; }

void lentButOnlyRead(int* sizes) {
  dim3 block(64, 64);
  for (int i = 0; i < 1000; ++i) sizes[i] = area(block);
  refused<<<1, block>>>(); // expect: error invalid-launch "4096 threads"
}
