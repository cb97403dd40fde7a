#include "Fuzzer.h"
#include "server/Transport.h"
#include "storage/Json.h"

void cudalint::fuzz(const std::string& input) {
  lsp::MessageReader reader;
  const llvm::StringRef bytes = input;
  for (const llvm::StringRef half :
       {bytes.take_front(bytes.size() / 2), bytes.drop_front(bytes.size() / 2)}) {
    reader.add(half);
    while (const std::optional<std::string> body = reader.next()) {
      require(bytes.contains(*body));
      llvm::consumeError(parseJson(*body).takeError());
    }
  }
}
