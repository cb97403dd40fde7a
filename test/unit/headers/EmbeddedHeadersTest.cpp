#include "frontend/headers/EmbeddedHeaders.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

namespace cudalint {
namespace {

std::filesystem::path includeRoot() { return CUDALINT_SOURCE_DIR "/lib/frontend/headers/include"; }

TEST(EmbeddedHeaders, HoldEveryFileOnce) {
  std::multiset<std::string> onDisk;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(includeRoot()))
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      onDisk.insert(entry.path().lexically_relative(includeRoot()).generic_string());

  std::multiset<std::string> embedded;
  for (const EmbeddedHeader& header : embeddedHeaders())
    embedded.emplace(header.path);

  EXPECT_TRUE(embedded.contains("builtin/cudalint_prelude.h"));
  EXPECT_EQ(embedded, onDisk);
}

TEST(EmbeddedHeaders, KeepTheirTextByteForByte) {
  for (const EmbeddedHeader& header : embeddedHeaders()) {
    std::ifstream file(includeRoot() / header.path, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(header.text, text) << header.path;
  }
}

TEST(EmbeddedHeaders, AreFollowedByNul) {
  for (const EmbeddedHeader& header : embeddedHeaders())
    EXPECT_EQ(*(header.text.data() + header.text.size()), '\0') << header.path;
}

} // namespace
} // namespace cudalint
