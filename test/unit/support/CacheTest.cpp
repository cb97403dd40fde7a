#include "support/Cache.h"

#include "support/Json.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace cudalint {
namespace {

namespace fs = std::filesystem;

class CacheTest : public testing::Test {
protected:
  CacheTest() {
    llvm::SmallString<128> made;
    llvm::cantFail(llvm::errorCodeToError(llvm::sys::fs::createUniqueDirectory("cudalint-test", made)));
    directory = made.str();
  }
  ~CacheTest() override {
    std::error_code ignored;
    fs::remove_all(directory, ignored);
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory))
      if (entry.path().filename().string().starts_with("llvmcache-")) files.push_back(entry.path());
    return files;
  }

  std::string directory;
};

TEST_F(CacheTest, GivesBackWhatWasSavedUnderTheKey) {
  Cache(directory).save("key", "description", "payload");
  const std::optional<Cache::Entry> entry = Cache(directory).load("key");
  ASSERT_TRUE(entry);
  EXPECT_EQ(entry->description, "description");
  EXPECT_EQ(entry->payload, "payload");
  EXPECT_FALSE(Cache(directory).load("other"));
}

TEST_F(CacheTest, AnyDamageIsAMiss) {
  const Cache cache(directory);
  cache.save("key", "description", "payload");
  const fs::path file = entries().at(0);
  for (size_t at = 0, size = fs::file_size(file); at < size; ++at) {
    cache.save("key", "description", "payload");
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = stream.seekg(at).get();
    stream.seekp(at).put(static_cast<char>(~byte)).flush();
    EXPECT_FALSE(cache.load("key")) << "byte " << at;

    cache.save("key", "description", "payload");
    fs::resize_file(file, at);
    EXPECT_FALSE(cache.load("key")) << "length " << at;
  }
}

TEST_F(CacheTest, StaysWithinItsBoundAndRemovesOnlyItsOwnFiles) {
  std::ofstream(directory + "/notes.txt") << std::string(9000, 'x');
  const Cache cache(directory, /*mostBytes=*/5000);
  for (int key = 0; key < 20; ++key)
    cache.save(std::to_string(key), "", std::string(1000, 'x'));
  EXPECT_EQ(entries().size(), 4U);
  EXPECT_TRUE(fs::exists(directory + "/notes.txt"));
}

TEST_F(CacheTest, KeepsWhatWasUsedLast) {
  const Cache cache(directory, /*mostBytes=*/2500);
  const auto tick = [] { usleep(20'000); };
  for (const char* key : {"used", "idle"}) {
    cache.save(key, "", std::string(1000, 'x'));
    tick();
  }
  ASSERT_TRUE(cache.load("used"));
  tick();
  cache.save("new", "", std::string(1000, 'x'));
  EXPECT_TRUE(cache.load("used"));
  EXPECT_FALSE(cache.load("idle"));
}

TEST(Json, DeepNestingIsAnErrorButNotInAString) {
  const std::string brackets(1'000'000, '[');
  EXPECT_THAT(llvm::toString(parseJson(brackets).takeError()), testing::HasSubstr("Nested too deeply"));
  EXPECT_EQ(llvm::cantFail(parseJson("\"\\\"" + brackets + "\"")), "\"" + brackets);
}

} // namespace
} // namespace cudalint
