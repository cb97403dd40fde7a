// Which thread has heard from which through a flag, whatever the fences. That orders only the flag
// itself, but tells a hand-over that lacks its fence from two threads that know nothing of each other.
#pragma once

#include "analysis/ordering/HappensBefore.h"

namespace cudalint {

class Signals {
public:
  explicit Signals(const HappensBefore& order) : order_(order) {}

  /// `site` is the caller's name for the access.
  void write(HappensBefore::Location location, Epoch writer, unsigned site);
  void read(HappensBefore::Location location, Epoch reader, unsigned site);

  struct Signal {
    unsigned writeSite = 0;
    unsigned readSite = 0;
  };
  /// A flag that was written after `earlier`, and read before `later`.
  std::optional<Signal> between(Epoch earlier, Epoch later) const;
  std::optional<unsigned> lastReadSiteBefore(Epoch later) const;
  /// Whether a write to the flag itself was read before `later`, which takes no fence to order the two.
  bool hasObserved(HappensBefore::Location location, Epoch write, Epoch later) const;

private:
  struct Write {
    Lanes writers;
    uint32_t time = 0;
    uint32_t blockMetAt = 0;
    unsigned site = 0;
  };

  struct Read {
    HappensBefore::Location location = 0;
    Lanes readers;
    uint32_t time = 0;
    unsigned site = 0;
  };

  /// The latest first, back to `since`.
  llvm::SmallVector<Read> readsBefore(Epoch later, uint32_t since) const;

  const HappensBefore& order_;
  /// By location and by block, in the order of time.
  llvm::DenseMap<HappensBefore::Location, std::vector<Write>> writes_;
  std::vector<std::vector<Read>> reads_;
};

} // namespace cudalint
