#include "HostSource.h"

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using RuntimeModel = HostSource;
using LibraryModel = HostSource;

TEST_F(RuntimeModel, AllocationsHaveTheirKindsSizesAndNames) {
  evaluateMain(R"(int *m, *h, *p; size_t pitch;
    cudaMallocManaged(&m, 8); cudaHostAlloc((void**)&h, 16, 0); cudaMallocPitch((void**)&p, &pitch, 100, 3);
    k<<<1, 1>>>(d, 0); k<<<1, 1>>>(m, 0); k<<<1, 1>>>(h, 0); k<<<1, 1>>>(p, pitch);)");
  std::vector<std::tuple<std::string, BufferKind, uint64_t>> buffers;
  buffers.reserve(host.buffers.size());
  for (const Buffer& buffer : host.buffers)
    buffers.emplace_back(buffer.name, buffer.kind, buffer.bytes.value().value_or(0));
  EXPECT_THAT(buffers,
              ElementsAre(std::tuple("d", BufferKind::Device, 1024),
                          std::tuple("e", BufferKind::Device, 1024), std::tuple("m", BufferKind::Managed, 8),
                          std::tuple("h", BufferKind::Pinned, 16),
                          std::tuple("p", BufferKind::Device, 1536)));
  EXPECT_EQ(numberAt(3).value(), 512);
}

TEST_F(RuntimeModel, ACopyTellsItsEndsItsSizeAndItsStream) {
  evaluateMain(R"(int h[8]; cudaStream_t s; cudaStreamCreate(&s);
    cudaMemcpyAsync(d + 2, h, 8 * sizeof(int), cudaMemcpyHostToDevice, s); cudaStreamSynchronize(s);)");
  const HostEvent copy = eventsOf(EventKind::Copy).at(0);
  EXPECT_EQ(bufferOf(copy.target).name, "d");
  EXPECT_EQ(copy.target.offset.value(), 8);
  EXPECT_EQ(bufferOf(copy.source).kind, BufferKind::Host);
  EXPECT_EQ(copy.bytes.value(), 32);
  EXPECT_EQ(copy.sizeOfValue, 4);
  EXPECT_EQ(copy.direction, CopyDirection::HostToDevice);
  EXPECT_TRUE(copy.isAsync);
  EXPECT_EQ(copy.stream.kind, StreamKind::Blocking);
  EXPECT_EQ(eventsOf(EventKind::Synchronize).at(0).stream, copy.stream);
}

TEST_F(RuntimeModel, ACopyFromHostToHostBlocks) {
  evaluateMain(R"(int *a, *b; cudaMallocHost(&a, 4); cudaMallocHost(&b, 4);
    cudaMemcpyAsync(a, b, 4, cudaMemcpyHostToHost); cudaMemcpyAsync(a, b, 4, cudaMemcpyDefault);
    cudaMemcpyAsync(a, d, 4, cudaMemcpyDefault);)");
  EXPECT_THAT(eventsOf(EventKind::Copy), ElementsAre(testing::Field(&HostEvent::isAsync, false),
                                                     testing::Field(&HostEvent::isAsync, false),
                                                     testing::Field(&HostEvent::isAsync, true)));
}

TEST_F(RuntimeModel, ARecordAndAWaitNameTheirEvent) {
  evaluateMain(R"(cudaEvent_t done; cudaEventCreate(&done);
    k<<<1, 1>>>(d, 0); cudaEventRecord(done); k<<<1, 1>>>(d, 1); cudaEventSynchronize(done);)");
  EXPECT_EQ(bufferOf(eventsOf(EventKind::Synchronize).at(0).target).name, "done");
  EXPECT_EQ(bufferOf(eventsOf(EventKind::RecordEvent).at(0).target).name, "done");
}

TEST_F(RuntimeModel, CallsSucceedWithOrWithoutARow) {
  evaluateMain("k<<<1, 1>>>(d, cudaDeviceSynchronize() + cudaDeviceDisablePeerAccess(1));");
  EXPECT_EQ(numberAt(0).value(), 0);
  EXPECT_EQ(eventsOf(EventKind::UnknownCall).size(), 1);
}

TEST_F(RuntimeModel, DevicePropertiesHaveUsualValues) {
  evaluateMain(
      "cudaDeviceProp all; cudaGetDeviceProperties(&all, 0); k<<<1, 1>>>(d, all.maxThreadsPerBlock);");
  EXPECT_EQ(host.symbols.at(numberAt(0).core().symbolId()).usual, 1024);
}

TEST_F(RuntimeModel, ALaunchThroughTheApiIsALaunch) {
  evaluateMain(
      "int n = 7; void* all[] = {&d, &n}; cudaLaunchKernel((void*)k, dim3(2, 3), dim3(64), all, 128, 0);");
  EXPECT_EQ(host.launches.at(0).grid[1].value(), 3);
  EXPECT_EQ(host.launches.at(0).sharedBytes.value(), 128);
  EXPECT_EQ(bufferOf(pointerAt(0).pointer).name, "d");
  EXPECT_EQ(numberAt(0).value(), 7);
}

TEST_F(RuntimeModel, AKernelMayChangeAManagedFlag) {
  evaluateMain(
      R"(int* flag; cudaMallocManaged(&flag, 4); *flag = 0; k<<<1, 1>>>(flag, 0); cudaDeviceSynchronize();
    if (*flag) peek<<<1, 1>>>(d);)");
  ASSERT_EQ(host.launches.size(), 2);
  EXPECT_FALSE(host.launches[1].isUncertain);
}

TEST_F(RuntimeModel, OnlyAPointerThatIsNullOnEveryPathIsNull) {
  evaluateMain(R"(k<<<1, 1>>>(nullptr, 0); k<<<1, 1>>>(argc > 1 ? d : nullptr, 0); k<<<1, 1>>>(find(), 0);
    k<<<1, 1>>>(global, 0); unknown(); k<<<1, 1>>>(global, 0);)",
               "int* global = nullptr; extern \"C\" int* find();");
  EXPECT_TRUE(pointerAt(0).isNullPointer());
  for (const size_t launch : {1, 2, 3, 4})
    EXPECT_FALSE(pointerAt(launch).isNullPointer()) << launch;
}

TEST_F(RuntimeModel, OfVeryManyConditionsALaunchKeepsThoseOnItsOwnValues) {
  std::string tests =
      "int n = argc; for (int i = 0; i < 8; ++i) n = (n * 3 + 1) / 2 - i; if (n % 32 != 0) return 1; ";
  for (int index = 0; index < 100; ++index)
    tests += "if (n * other(" + std::to_string(index) + ") > 5) return 1; if (n / other(" +
             std::to_string(index) + ") < 2) return 1; ";
  evaluateMain(tests + "k<<<1, 1>>>(d, n); k<<<1, 1>>>(d, 0);", "int other(int);");
  EXPECT_EQ(host.launches.at(0).facts.size(), 1);
  EXPECT_TRUE(host.launches.at(0).isUncertain);
  EXPECT_FALSE(host.launches.at(1).isUncertain);
}

TEST_F(LibraryModel, ArithmeticFolds) {
  evaluateMain(
      R"(k<<<1, 1>>>(d, std::min(3, 9)); k<<<1, 1>>>(d, ceilf(10 / 4.0f)); k<<<1, 1>>>(d, sqrt(49.0));
    k<<<1, 1>>>(d, pow(2.0, 5.0)); k<<<1, 1>>>(d, lround(2.5)); int a = 1, b = 2; std::swap(a, b); k<<<1, 1>>>(d, a);)",
      "\n#include <algorithm>\n#include <cmath>\n#include <utility>");
  for (const auto [launch, expected] : llvm::enumerate(std::array{3, 3, 7, 32, 3, 2}))
    EXPECT_EQ(numberAt(launch).value(), expected) << launch;
}

TEST_F(LibraryModel, AVectorHasASizeElementsAndABuffer) {
  evaluateMain(
      R"(std::vector<int> v{5, 6, 7}; k<<<1, 1>>>(v.data(), v[1]); v.push_back(1); k<<<1, 1>>>(&v[2], v.size());)",
      "\n#include <vector>");
  EXPECT_EQ(numberAt(0).value(), 6);
  EXPECT_EQ(bufferOf(pointerAt(0).pointer).bytes.value(), 12);
  EXPECT_EQ(numberAt(1).value(), 4);
  EXPECT_EQ(pointerAt(1).pointer.offset.value(), 8);
}

TEST_F(LibraryModel, MemcpyReadsAndWritesOnTheHost) {
  evaluateMain("int* h = (int*)calloc(4, sizeof(int)); memcpy(h, d, 16);",
               "\n#include <cstdlib>\n#include <cstring>");
  EXPECT_EQ(bufferOf(eventsOf(EventKind::HostRead).at(0).target).name, "d");
  EXPECT_EQ(bufferOf(eventsOf(EventKind::HostWrite).at(0).target).bytes.value(), 16);
}

class InputModel : public HostSource {
protected:
  /// Whether the code leaves one number in `a` and `b`.
  bool readsOneNumber(const std::string& body) {
    evaluateMain("int a = 1, b = 2; " + body + " k<<<1, 1>>>(d, a); k<<<1, 1>>>(d, b);",
                 "\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <string>\nextern "
                 "char* optarg;");
    return numberAt(0).core().sameAs(numberAt(1).core());
  }
};

TEST_F(InputModel, TheSameTextIsTheSameNumber) {
  for (const char* body : {
           "a = atoi(argv[1]); unknown(); b = atoi(argv[1]);",
           "a = atol(argv[1]); b = strtol(argv[1], nullptr, 10);",
           "a = argc > 1 ? atoi(argv[1]) : 8; b = argc > 1 ? atoi(argv[1]) : 8;",
           "a = std::stoi(argv[1]); std::string s = argv[1]; b = atoi(s.c_str());",
           R"(a = atoi(getenv("N")); b = atoi(getenv("N"));)",
           R"(sscanf(argv[1], "%d", &a); b = atoi(argv[1]);)",
           "char line[9]; fgets(line, 9, stdin); a = atoi(line); b = atoi(line);",
       })
    EXPECT_TRUE(readsOneNumber(body)) << body;
}

TEST_F(InputModel, OtherTextIsAnotherNumber) {
  for (const char* body : {
           "a = atoi(argv[1]); b = atoi(argv[2]);",
           "a = atoi(argv[1]); b = strtol(argv[1], nullptr, 16);",
           "char* end; a = strtol(argv[1], &end, 10); b = strtol(end, &end, 10);",
           "a = atoi(optarg); unknown(); b = atoi(optarg);",
           "char line[9]; fgets(line, 9, stdin); a = atoi(line); fgets(line, 9, stdin); b = atoi(line);",
           "a = atoi(argv[1]); argv[1][0] = '7'; b = atoi(argv[1]);",
           R"(if (!strcmp(argv[1], "-a")) a = atoi(argv[2]); if (!strcmp(argv[1], "-b")) b = atoi(argv[2]);)",
           "std::string s = argv[1]; a = std::stoi(s); s += \"0\"; b = std::stoi(s);",
           R"(sscanf(argv[1], "%dx%d", &a, &b);)",
       })
    EXPECT_FALSE(readsOneNumber(body)) << body;
}

class KnownMemoryModel : public HostSource {
protected:
  /// Each entry of a launch as "place+offset:bytes=value".
  static std::vector<std::string> entriesOf(const Launch& launch, const HostModel& model) {
    const auto text = [](const Term& term) { return term.value() ? std::to_string(*term.value()) : "?"; };
    std::vector<std::string> entries;
    for (const KnownMemory& known : launch.memory) {
      const std::string value = known.isReal
                                    ? llvm::utostr(std::bit_cast<double>(known.value.value().value())) + ".0"
                                    : text(known.value);
      entries.push_back((known.buffer ? model.buffers[*known.buffer].name : known.variable) + "+" +
                        text(known.offset) + ":" + text(known.bytes) + (known.isFill ? "*" : "=") + value);
    }
    return entries;
  }

  /// At the last launch.
  std::vector<std::string> known(const std::string& body) {
    evaluateMain("int one = 1; " + body, R"(__constant__ int size; __device__ int count; void use(int*);
      struct Settings { bool on; float scale; int* data; short tail[2]; }; __constant__ Settings settings;)");
    return host.launches.empty() ? std::vector<std::string>{"no launch"}
                                 : entriesOf(host.launches.back(), host);
  }
};

TEST_F(KnownMemoryModel, FillsCopiesAndManagedStoresAreKnown) {
  EXPECT_THAT(known("cudaMemset(d, 255, argc); cudaMemset(e, 0, 4); k<<<1, 1>>>(d, 0);"),
              ElementsAre("d+0:?*255"));
  EXPECT_THAT(
      known("int h[3] = {4, 5, 6}; cudaMemcpy(d + 1, h + 1, 8, cudaMemcpyHostToDevice); k<<<1, 1>>>(d, 0);"),
      ElementsAre("d+4:4=5", "d+8:4=6"));
  EXPECT_THAT(
      known("Settings s{true, 2, d, {7, 8}}; cudaMemcpyToSymbol(settings, &s, sizeof s); k<<<1, 1>>>(e, 0);"),
      ElementsAre("settings+0:1=1", "settings+4:4=2.0", "settings+16:2=7", "settings+18:2=8"));
  EXPECT_THAT(known("int* m; cudaMallocManaged(&m, 8); m[1] = 3; m[0] = 2; m[1] += 1; k<<<1, 1>>>(m, 0);"),
              ElementsAre("m+0:4=2", "m+4:4=4"));
}

TEST_F(KnownMemoryModel, AValueIsTheTermThatTheArgumentsUse) {
  known("cudaMemcpyToSymbol(size, &argc, 4); k<<<1, 1>>>(d, argc);");
  EXPECT_TRUE(host.launches.at(0).memory.at(0).value.sameAs(numberAt(0)));
}

TEST_F(KnownMemoryModel, AVariableHasItsNameInTheIr) {
  evaluateMain("cudaMemcpyToSymbol(inner::size, &argc, 4); reads<<<1, 1>>>(d);",
               "namespace inner { static __constant__ int size; } __global__ void reads(int* p) { *p = "
               "inner::size; }");
  EXPECT_NE(code.module->getNamedGlobal(host.launches.at(0).memory.at(0).variable), nullptr) << ir();
}

TEST_F(KnownMemoryModel, WhatMayOverwriteAnEntryDropsIt) {
  for (const std::string between : {
           "cudaMemcpy(d, e, 4, cudaMemcpyDeviceToDevice);",
           "cudaMemcpy(d + argc, e, 4, cudaMemcpyDeviceToDevice);",
           "cudaMemcpy(argc > 1 ? d : e, e, 4, cudaMemcpyDeviceToDevice);",
           "if (argc > 1) cudaMemset(d, 1, 8);",
           "use(d);",
           "k<<<1, 1>>>(d, 0);",
           "k<<<1, 1>>>((int*)((size_t)d + 4), 0);",
           "cudaMemcpy(e, &d, 8, cudaMemcpyHostToDevice); peek<<<1, 1>>>(e);",
           "for (int i = 0; i < 100; ++i) if (i == 50) k<<<1, 1>>>(d, 0);",
       })
    EXPECT_THAT(known("cudaMemset(d, 0, 8); " + between + " peek<<<1, 1>>>(d);"), IsEmpty()) << between;
  EXPECT_THAT(known("if (argc > 1) cudaMemset(d, 0, 8); peek<<<1, 1>>>(d);"), IsEmpty());
  EXPECT_THAT(
      known(R"(int* m; cudaMallocManaged(&m, 8); *m = 1; for (int i = 0; i < 100; ++i) if (i == 50) *m = 2;
                       peek<<<1, 1>>>(m);)"),
      IsEmpty());
}

TEST_F(KnownMemoryModel, WhatCannotOverwriteAnEntryKeepsIt) {
  for (const std::string between : {
           "cudaMemcpy(d + 2, e, 4, cudaMemcpyDeviceToDevice);",
           "peek<<<1, 1>>>(d); k<<<1, 1>>>(e, 0); unknown();",
           "if (argc > 1) { k<<<1, 1>>>(d, 0); return 0; }",
       })
    EXPECT_THAT(known("cudaMemset(d, 0, 8); " + between + " peek<<<1, 1>>>(d);"), ElementsAre("d+0:8*0"))
        << between;
}

TEST_F(KnownMemoryModel, OnlyConstantMemorySurvivesALaunch) {
  const std::string set = "cudaMemcpyToSymbol(size, &one, 4); cudaMemcpyToSymbol(count, &one, 4); ";
  EXPECT_THAT(known(set + "peek<<<1, 1>>>(d);"), ElementsAre("size+0:4=1", "count+0:4=1"));
  EXPECT_THAT(known(set + "for (int i = 0; i < argc; ++i) peek<<<1, 1>>>(d);"), ElementsAre("size+0:4=1"));
  EXPECT_THAT(known(set + "unknown(); peek<<<1, 1>>>(d);"), IsEmpty());
}

TEST_F(KnownMemoryModel, ALaterTurnOverwritesForTheLaunchBeforeIt) {
  known(R"(cudaMemcpyToSymbol(size, &one, 4);
    for (int i = 0; i < 100; ++i) { peek<<<1, 1>>>(d); if (i == 50) cudaMemcpyToSymbol(size, &i, 4); })");
  ASSERT_EQ(host.launches.size(), 3);
  EXPECT_THAT(entriesOf(host.launches[1], host), ElementsAre("size+0:4=1"));
  EXPECT_THAT(entriesOf(host.launches[2], host), IsEmpty());
}

TEST_F(KnownMemoryModel, ALaunchHasBoundedMemory) {
  std::string stores = "int* m; cudaMallocManaged(&m, 4000); ";
  for (int index = 0; index < 1000; ++index)
    stores += "m[" + std::to_string(index) + "] = 1; ";
  EXPECT_EQ(known(stores + "peek<<<1, 1>>>(m);").size(), 128);
}

} // namespace
} // namespace cudalint
