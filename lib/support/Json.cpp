#include "support/Json.h"

namespace cudalint {

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  constexpr int kMostDepth = 200;
  int depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '\\')
      ++at;
    else if (character == '"')
      isInString = !isInString;
    else if (!isInString && (character == ']' || character == '}'))
      --depth;
    else if (!isInString && (character == '[' || character == '{') && ++depth > kMostDepth)
      return llvm::make_error<llvm::json::ParseError>(
          "Nested too deeply", text.take_front(at).count('\n') + 1, at - text.rfind('\n', at), at);
  }
  return llvm::json::parse(text);
}

} // namespace cudalint
