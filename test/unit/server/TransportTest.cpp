#include "server/Transport.h"

#include "report/Addressing.h"

#include <gmock/gmock.h>

namespace cudalint::lsp {
namespace {

using testing::ElementsAre;

std::vector<std::string> bodiesIn(llvm::StringRef stream, size_t bytesAtATime) {
  MessageReader reader;
  std::vector<std::string> bodies;
  for (; !stream.empty(); stream = stream.substr(bytesAtATime)) {
    reader.add(stream.take_front(bytesAtATime));
    while (std::optional<std::string> body = reader.next())
      bodies.push_back(*body);
  }
  return bodies;
}

TEST(MessageReader, FindsTheMessagesHoweverTheyArrive) {
  for (const size_t step : {1, 7, 1000})
    EXPECT_THAT(bodiesIn("Content-Length: 2\r\n\r\n{}content-length:3\r\nContent-Type: x\r\n\r\n[1]", step),
                ElementsAre("{}", "[1]"));
}

TEST(MessageReader, PassesOverWhatIsNoMessage) {
  for (const std::string junk : {"noise\r\n\r\n", "Content-Length: x\r\n\r\n", "Content-Length: -1\r\n\r\n",
                                 "Content-Length: 99999999999\r\n\r\n", "Content-Length: 5\r\n"})
    EXPECT_THAT(bodiesIn(junk + "Content-Length: 2\r\n\r\n{}", 1), ElementsAre("{}")) << junk;
}

TEST(MessageReader, AMessageThatIsCutShortDoesNotSwallowTheNext) {
  EXPECT_THAT(bodiesIn("Content-Length: 900\r\n\r\n{\"aContent-Length: 2\r\n\r\n{}", 1),
              ElementsAre("{\"a", "{}"));
  EXPECT_THAT(bodiesIn("Content-Length: 23\r\n\r\n\"Content-Length: 2\\r\\n\"", 1),
              ElementsAre("\"Content-Length: 2\\r\\n\""));
}

TEST(Addressing, AnyPathSurvivesAUri) {
  EXPECT_EQ(report::uriOf("/a b/c#%.cu"), "file:///a%20b/c%23%25.cu");
  for (const std::string path : {"/a b/c#%.cu", "/ü/\xff?", "/a/ "})
    EXPECT_EQ(report::pathOfUri(report::uriOf(path)), path);
  EXPECT_EQ(report::pathOfUri("file://localhost/a%zz"), "/a%zz");
  EXPECT_EQ(report::pathOfUri("untitled:Untitled-1"), std::nullopt);
}

TEST(Addressing, CountsUtf16Units) {
  const llvm::StringRef line = "aé😀b";
  EXPECT_EQ(report::utf16OffsetOf(line, line.find('b')), 4U);
  EXPECT_EQ(report::byteOffsetOf(line, 4), line.find('b'));
  EXPECT_EQ(report::byteOffsetOf(line, 99), line.size());
}

} // namespace
} // namespace cudalint::lsp
