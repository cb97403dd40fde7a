#include "server/Protocol.h"

#include "report/Addressing.h"

#include <gmock/gmock.h>

namespace cudalint::lsp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string framed(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

struct Exchange {
  std::vector<std::string> methods;
  std::string answers;
};

Exchange exchangeOf(std::string stream) {
  Exchange exchange;
  std::FILE* file = fmemopen(stream.data(), stream.size(), "r");
  llvm::raw_string_ostream out(exchange.answers);
  protocol::JSONTransportInputOverFile input(file);
  protocol::JSONTransport client(file, out);
  while (!input.isEndOfInput())
    if (const std::optional<Message> message = readMessage(input, client))
      exchange.methods.push_back(message->method);
  std::fclose(file);
  return exchange;
}

TEST(Messages, ResponsesArePassedOverInSilence) {
  const Exchange exchange = exchangeOf(framed(R"({"method": "a"})") + framed(R"({"id": 1, "result": null})") +
                                       "Content-Type: x\r\n" + framed(R"({"method": "b", "id": 2})"));
  EXPECT_THAT(exchange.methods, ElementsAre("a", "b"));
  EXPECT_THAT(exchange.answers, IsEmpty());
}

TEST(Messages, WhatIsNoMessageIsRefusedWithItsCauseAndTheNextIsRead) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"noise\r\n\r\n", "no valid Content-Length"},
      {"Content-Length: x\r\n\r\n", "no valid Content-Length"},
      {"Content-Length: -1\r\n\r\n", "no valid Content-Length"},
      {"Content-Length: 99999999999\r\n\r\n", "no valid Content-Length"},
      {framed("{"), "-32700"},
      {framed(std::string(100'000, '[')), "Nested too deeply"},
      {framed("[]"), "has no method"}};
  for (const auto& [junk, cause] : causes) {
    const Exchange exchange = exchangeOf(junk + framed(R"({"method": "next"})"));
    EXPECT_THAT(exchange.methods, ElementsAre("next")) << cause;
    EXPECT_THAT(exchange.answers, HasSubstr(cause));
  }
}

TEST(Messages, ALengthThatIsWrongIsRefused) {
  const std::string next = framed(R"({"method": "next"})");
  const Exchange exchange = exchangeOf("Content-Length: 9\r\n\r\n{" + next);
  EXPECT_THAT(exchange.methods, IsEmpty());
  EXPECT_THAT(exchange.answers, HasSubstr("no valid Content-Length"));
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
