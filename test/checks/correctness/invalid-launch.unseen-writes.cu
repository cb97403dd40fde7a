// A size that was set in a way that is not followed is unknown, and no longer what it was before.
#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

__global__ void work() {}

std::tuple<int, int> pickShape();
void parseOptions();

void tied() {
  int blocks = 0, threads = 0;
  std::tie(blocks, threads) = pickShape();
  work<<<blocks, threads>>>(); // quiet: invalid-launch
}

void setByAlgorithm(const std::vector<int>& sizes) {
  int threads = 0;
  std::for_each(sizes.begin(), sizes.end(), [&](int size) { threads = std::max(threads, size); });
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void repeat(const std::function<void()>& step);

void setByRepeatedLambda() {
  int threads = 4096;
  repeat([&] { threads /= 2; });
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void capturedBeforeChange() {
  int threads = 64;
  const auto launch = [=] { work<<<1, threads>>>(); }; // quiet: invalid-launch
  threads = 0;
  launch();
}

void changedInCopy() {
  int threads = 64;
  auto drain = [threads]() mutable { threads = 0; };
  drain();
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void setThroughChoice(bool isWide) {
  int wide = 0, narrow = 0;
  (isWide ? wide : narrow) = 64;
  work<<<1, wide + narrow>>>(); // quiet: invalid-launch
}

struct Option {
  const char* name;
  int* value;
};
void parse(const Option* options, int count);

void setThroughTable() {
  int threads = 4096;
  const Option options[] = {{"threads", &threads}};
  parse(options, 1);
  work<<<1, threads>>>(); // quiet: invalid-launch
}

int* gTarget;

void setThroughGlobal() {
  int threads = 0;
  gTarget = &threads;
  parseOptions();
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void setByAssembly() {
  int threads = 0;
  asm("" : "=r"(threads));
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void setByBuiltin() {
  int threads = 0;
  __atomic_fetch_add(&threads, 64, __ATOMIC_RELAXED);
  work<<<1, threads>>>(); // quiet: invalid-launch
}

struct Shape {
  int blocks, threads;
};

void setThroughMemberPointer() {
  Shape shape{1, 0};
  int Shape::* member = &Shape::threads;
  shape.*member = 64;
  work<<<1, shape.threads>>>(); // quiet: invalid-launch
}

void setByWiderStore() {
  union {
    Shape shape;
    long long both;
  } packed{{0, 0}};
  packed.both = 64LL << 32 | 1;
  work<<<1, packed.shape.threads>>>(); // quiet: invalid-launch
}

struct Restorer {
  int& place;
  int saved;
  ~Restorer() { place = saved; }
};

void setByDestructor() {
  int threads = 64;
  {
    const Restorer restorer{threads, threads};
    threads = 0;
  }
  work<<<1, threads>>>(); // quiet: invalid-launch
}

struct Plan {
  int threads;
  int sizes[40];
};
void measure(int* sizes);

void setInMemberArray() {
  Plan plan;
  plan.sizes[1] = 0;
  measure(plan.sizes);
  work<<<1, plan.sizes[1]>>>(); // quiet: invalid-launch
}

__global__ void refused() {} // status: partial

void onlyReadByLambda(std::vector<int>& sizes) {
  int threads = 2048;
  std::for_each(sizes.begin(), sizes.end(), [&](int& size) { size += threads; });
  refused<<<1, threads>>>(); // expect: error invalid-launch "2048 threads"
}

void capturedWhileWrong() {
  int threads = 2048;
  const auto launch = [=] { refused<<<1, threads>>>(); }; // expect: error invalid-launch "2048 threads"
  threads = 64;
  launch();
}

void besideMemberArray() {
  Plan plan;
  plan.threads = 2048;
  for (int i = 0; i < 40; ++i) plan.sizes[i] = i;
  measure(plan.sizes);
  refused<<<1, plan.threads>>>(); // expect: error invalid-launch "2048 threads"
}

void outOfReach() {
  int threads = 0;
  parseOptions();
  refused<<<1, threads>>>(); // expect: error invalid-launch
}

void readThroughChoice(bool isWide) {
  int wide = 4096, narrow = 2048;
  const int chosen = isWide ? wide : narrow;
  refused<<<chosen, narrow>>>(); // expect: error invalid-launch "2048 threads"
}

int gThreads = 0;
int gBlocks = -1;
int gDefaultThreads = 2048;

int main(int argc, char**) {
  parseOptions();
  work<<<gBlocks, gThreads>>>(); // quiet: invalid-launch
  refused<<<1, gDefaultThreads>>>(); // expect: error invalid-launch "2048 threads"
}
