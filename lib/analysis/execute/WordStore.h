#pragma once

#include "analysis/execute/Lanes.h"

namespace cudalint {

inline constexpr unsigned kWordBytes = 4;

/// Dense within its store, so that an observer can keep a history of each word in a plain vector.
using WordId = uint32_t;

struct Word {
  uint32_t value = 0;
  /// Bit `i` is set for byte `i`.
  uint8_t written = 0;
  uint8_t tainted = 0;
  PoisonId poison = 0;
};

/// The words of global memory, or of one block's shared memory.
class WordStore {
public:
  /// The first `reserved` words are the caller's to lay out.
  explicit WordStore(WordId reserved = 0) : words_(reserved) {}

  /// For a pointer of Address.h. Makes the word at first sight.
  WordId idOf(uint64_t pointer) {
    const uint64_t page = pointer / kPageBytes;
    if (page != lastPage_) {
      const auto [known, isNew] = pages_.try_emplace(page, words_.size());
      if (isNew) words_.resize(words_.size() + kWordsPerPage);
      lastPage_ = page;
      lastStart_ = known->second;
    }
    return lastStart_ + pointer / kWordBytes % kWordsPerPage;
  }

  Word& operator[](WordId id) { return words_[id]; }
  size_t size() const { return words_.size(); }

  /// Calls `visit(pointer, word)` for each word that `idOf` has made, in no order.
  void forEach(llvm::function_ref<void(uint64_t, const Word&)> visit) const {
    for (const auto [page, start] : pages_)
      for (unsigned index = 0; index < kWordsPerPage; ++index)
        visit(page * kPageBytes + index * kWordBytes, words_[start + index]);
  }

private:
  static constexpr unsigned kWordsPerPage = 8;
  static constexpr unsigned kPageBytes = kWordsPerPage * kWordBytes;

  std::vector<Word> words_;
  llvm::DenseMap<uint64_t, WordId> pages_;
  uint64_t lastPage_ = ~uint64_t{0};
  WordId lastStart_ = 0;
};

} // namespace cudalint
