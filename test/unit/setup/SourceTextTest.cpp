#include "frontend/setup/SourceText.h"

#include "ScratchProject.h"

namespace cudalint {
namespace {

using namespace std::string_literals;

std::string widened(std::u16string_view text, bool isBigEndian) {
  std::string bytes;
  for (char16_t unit : text) {
    bytes += static_cast<char>(isBigEndian ? unit >> 8 : unit);
    bytes += static_cast<char>(isBigEndian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(SourceText, CleanTextIsUntouched) {
  EXPECT_EQ(decodeSource(""), "");
  EXPECT_EQ(decodeSource("int a; // größe 表\n\n"), "int a; // größe 表\n\n");
}

TEST(SourceText, DropsAByteOrderMark) { EXPECT_EQ(decodeSource("\xef\xbb\xbfint a;\n"), "int a;\n"); }

TEST(SourceText, EveryLineEndBecomesOneLineFeed) {
  EXPECT_EQ(decodeSource("a\r\nb\rc\n\r\nd\r\r\ne\r\rf"), "a\nb\nc\n\nd\ne\n\nf");
}

TEST(SourceText, ReadsUtf16WithAMark) {
  for (bool isBigEndian : {false, true})
    EXPECT_EQ(decodeSource(widened(u"\ufeffint a; // 表😀\r\n", isBigEndian)), "int a; // 表😀\n");
}

TEST(SourceText, OtherEncodingsStayAsSaved) {
  for (const char* text : {"// \xd6\xd0\xce\xc4\nint a;", "f(\"caf\xe9\");"})
    EXPECT_EQ(decodeSource(text), text);
}

class ReadSource : public ScratchProject {
protected:
  std::string refusalOf(const std::string& bytes) const {
    write("a.cu", bytes);
    return shorten(llvm::toString(readSource(root + "/a.cu").takeError()));
  }
};

TEST_F(ReadSource, NamesTheFileAndTheCause) {
  const std::string notText =
      "$/a.cu: is a binary file, or text in UTF-32 or in UTF-16 without a byte order mark; save it as UTF-8";
  EXPECT_EQ(refusalOf("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"s), notText);
  EXPECT_EQ(refusalOf(widened(u"int a;\n", false)), notText);
  EXPECT_EQ(refusalOf("\xff\xfe\0\0x\0\0\0\n\0\0\0"s), notText);
  EXPECT_EQ(refusalOf(widened(u"\ufeffint a;\n", false) + "x"),
            "$/a.cu: starts as UTF-16, but is cut short or damaged");
  EXPECT_EQ(shorten(llvm::toString(readSource(root + "/b.cu").takeError())),
            "$/b.cu: cannot be read: No such file or directory");
}

TEST_F(ReadSource, Utf16IsNotBinary) {
  write("a.cu", widened(u"\ufeffint a;\n", false));
  EXPECT_EQ(llvm::cantFail(readSource(root + "/a.cu")), "int a;\n");
}

} // namespace
} // namespace cudalint
