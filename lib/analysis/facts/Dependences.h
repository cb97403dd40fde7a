#pragma once

#include "analysis/facts/Structure.h"

#include <bitset>

namespace cudalint {

/// A set of the things that a value can be computed from.
class Origins {
public:
  static Origins special(SpecialRegister first, unsigned axis) {
    return bit(static_cast<unsigned>(first) + axis);
  }
  static Origins data() { return bit(kData); }
  /// Data that may differ between the threads of a block, or change while the kernel runs.
  static Origins threadData() { return bit(kData) | bit(kThreadData); }
  /// `blockIdx * size + threadIdx` along that axis.
  static Origins globalIndex(unsigned axis) { return bit(kGlobalIndex + axis); }
  /// Slots past the last bit share it.
  static Origins slot(unsigned index) { return bit(std::min(kFirstSlot + index, kBits - 1)); }

  /// Bit `axis` of each result is set if that axis is in the set.
  unsigned axesOf(SpecialRegister first) const { return axesFrom(static_cast<unsigned>(first)); }
  unsigned threadAxes() const { return axesOf(SpecialRegister::ThreadIdx); }
  unsigned blockAxes() const { return axesOf(SpecialRegister::BlockIdx); }
  unsigned globalIndexAxes() const { return axesFrom(kGlobalIndex); }
  bool hasData() const { return bits_[kData]; }
  bool hasThreadData() const { return bits_[kThreadData]; }
  bool hasSlot(unsigned index) const { return !(*this & slot(index)).empty(); }
  bool variesByThread() const { return (threadAxes() | blockAxes()) != 0; }
  bool empty() const { return bits_.none(); }

  Origins slots() const { return Origins(bits_ >> kFirstSlot << kFirstSlot); }
  Origins withoutSlots() const { return Origins(bits_ ^ slots().bits_); }
  /// Without the thread, block and global indices of those axes.
  Origins withoutAxes(unsigned axes) const;

  Origins operator|(const Origins& other) const { return Origins(bits_ | other.bits_); }
  Origins operator&(const Origins& other) const { return Origins(bits_ & other.bits_); }
  Origins& operator|=(const Origins& other) { return *this = *this | other; }
  bool operator==(const Origins&) const = default;

  Origins() = default;

private:
  static constexpr unsigned kData = 12;
  static constexpr unsigned kGlobalIndex = 13;
  static constexpr unsigned kThreadData = 16;
  static constexpr unsigned kFirstSlot = 17;
  static constexpr unsigned kBits = 192;

  explicit Origins(std::bitset<kBits> bits) : bits_(bits) {}
  static Origins bit(unsigned index) { return Origins(std::bitset<kBits>().set(index)); }
  unsigned axesFrom(unsigned first) const {
    return (bits_[first] ? 1U : 0U) | (bits_[first + 1] ? 2U : 0U) | (bits_[first + 2] ? 4U : 0U);
  }

  std::bitset<kBits> bits_;
};

struct Dependence {
  /// All that can change the value, through arithmetic or by choosing between values.
  Origins all;
  /// What it grows with, unchecked by a clamp or a remainder. For a pointer, also where it comes from.
  /// For a condition, what it puts a bound on.
  Origins growth;
  /// What decides how far the loop counters in it run.
  Origins loopBounds;

  Dependence& operator|=(const Dependence& other);
  bool operator==(const Dependence&) const = default;
  bool isCompileTimeConstant() const { return all.empty() && loopBounds.empty(); }
};

/// What each value of a kernel depends on.
class Dependences {
public:
  explicit Dependences(const Structure& structure);

  Dependence of(const llvm::Value* value) const { return values_.lookup(value); }
  /// The union of the conditions that decide whether a block runs.
  Dependence controlOf(const llvm::BasicBlock* block) const { return controls_.lookup(block).conditions; }
  /// What those of them depend on that do not follow the block index, and so bound a place within the block.
  Origins localControlOf(const llvm::BasicBlock* block) const { return controls_.lookup(block).local; }

private:
  struct BlockControl {
    Dependence conditions;
    Origins local;

    bool operator==(const BlockControl&) const = default;
  };

  bool update(const llvm::BasicBlock& block);
  Dependence compute(const llvm::Instruction& instruction);
  Dependence ofLoaded(const llvm::Instruction& access) const;
  Dependence ofPhi(const llvm::PHINode& phi) const;
  Dependence ofPrimitive(Primitive primitive, const llvm::Instruction& call, Dependence operands) const;

  const Structure& structure_;
  llvm::DenseMap<const llvm::Value*, Dependence> values_;
  /// The variables and pointers that the kernel writes through.
  llvm::SmallPtrSet<const llvm::Value*, 8> written_;
  /// What is stored in each local array.
  llvm::DenseMap<const llvm::Value*, Dependence> stored_;
  llvm::DenseMap<const llvm::BasicBlock*, BlockControl> controls_;
};

} // namespace cudalint
