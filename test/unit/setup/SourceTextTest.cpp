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

TEST(SourceText, DropsWhatStandsAroundTheText) {
  EXPECT_EQ(decodeSource("\xef\xbb\xbfint a;\n"), "int a;\n");
  EXPECT_EQ(decodeSource("int a;\r\n\x1a"), "int a;\n");
  EXPECT_EQ(decodeSource("int a;\n\0\0\0"s), "int a;\n");
}

TEST(SourceText, EveryLineEndBecomesOneLineFeed) {
  EXPECT_EQ(decodeSource("a\r\nb\rc\n\r\nd\r\r\ne\r\rf"), "a\nb\nc\n\nd\ne\n\nf");
}

TEST(SourceText, ReadsUtf16WithAndWithoutAMark) {
  for (bool isBigEndian : {false, true}) {
    EXPECT_EQ(decodeSource(widened(u"\ufeffint a; // 表😀\r\n", isBigEndian)), "int a; // 表😀\n");
    EXPECT_EQ(decodeSource(widened(u"int a; // 一表\r\n", isBigEndian)), "int a; // 一表\n");
  }
}

TEST(SourceText, ReadsUtf32) { EXPECT_EQ(decodeSource("\xff\xfe\0\0x\0\0\0\n\0\0\0"s), "x\n"); }

TEST(SourceText, ASecondByteIsNoBackslash) {
  EXPECT_EQ(decodeSource("// \x95\x5c\r\nint a;"), "// 表\nint a;");
  EXPECT_EQ(decodeSource("f(\"\x8b\x40\x94\x5c\");"), "f(\"機能\");");
  EXPECT_EQ(decodeSource("// \xd6\xd0\xce\xc4\xd5\x5c\nint a;"), "// 中文誠\nint a;");
}

TEST(SourceText, ReadsLatin1) {
  EXPECT_EQ(decodeSource("/* Gr\xf6\xdf"
                         "e f\xfcr */ int a;"),
            "/* Größe für */ int a;");
  EXPECT_EQ(decodeSource("f(\"caf\xe9\\\"\");"), "f(\"café\\\"\");");
  EXPECT_EQ(decodeSource("// \x93quoted\x94 \xa9 2009"), "// “quoted” © 2009");
}

TEST(SourceText, LinesMayDifferInEncoding) {
  EXPECT_EQ(decodeSource("// 中文\n// \xd6\xd0\xce\xc4\n"), "// 中文\n// 中文\n");
}

TEST(SourceText, NoBreakSpacesInCodeBecomeSpaces) {
  EXPECT_EQ(decodeSource("\u00a0int\u00a0a\u3000=\u00a01\u00a0;"), " int a = 1 ;");
  EXPECT_EQ(decodeSource("#include\xa0<a.h>"), "#include <a.h>");
  EXPECT_EQ(decodeSource("f(\"\u00a0\"); /*\u00a0*/\u00a0"), "f(\"\u00a0\"); /*\u00a0*/ ");
}

using ReadSource = ScratchProject;

TEST_F(ReadSource, NamesTheFileAndTheCause) {
  write("a.cu", "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"s);
  EXPECT_EQ(shorten(llvm::toString(readSource(root + "/a.cu").takeError())),
            "$/a.cu: is a binary file, not text");
  EXPECT_EQ(shorten(llvm::toString(readSource(root + "/b.cu").takeError())),
            "$/b.cu: cannot be read: No such file or directory");
}

TEST_F(ReadSource, Utf16IsNotBinary) {
  write("a.cu", widened(u"int a;\n", false));
  EXPECT_EQ(llvm::cantFail(readSource(root + "/a.cu")), "int a;\n");
}

} // namespace
} // namespace cudalint
