// Turns plain values into bytes that only the same binary can read: numbers, enums, strings, containers,
// optionals, variants, tuples, and structs of those. A struct's fields are found by counting its initialisers
// and binding them, so a new field travels with no edit. Padding is left out, so the bytes can serve as a
// key. What cannot travel, such as a pointer, fails to compile.
#pragma once

#include <llvm/Support/BinaryByteStream.h>
#include <llvm/Support/BinaryStreamReader.h>
#include <llvm/Support/BinaryStreamWriter.h>

#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <variant>

namespace cudalint {
namespace bytes {

template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept Variant = requires { std::variant_size<T>::value; };
/// Pairs and arrays too.
template <typename T>
concept Tuple = requires { std::tuple_size<T>::value; };
template <typename T>
concept Container = requires(const T& items) { items.begin() != items.end(); };
template <typename T>
concept Map = requires { typename T::mapped_type; };
/// Numbers, and the classes that wrap them, such as a time or a bit set.
template <typename T>
concept Scalar =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || (std::is_class_v<T> && std::is_trivially_copyable_v<T>);

struct AnyField {
  template <typename T>
  operator T() const {
    std::abort();
  }
};

template <typename T, typename... Fields>
constexpr size_t fieldCount() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; })
    return fieldCount<T, Fields..., AnyField>();
  else
    return sizeof...(Fields);
}

/// Calls `visit` with all the fields of `value`, which has no base class and no built-in array.
template <typename T>
void withFields(T& value, auto visit) {
  constexpr size_t kCount = fieldCount<std::remove_const_t<T>>();
  static_assert(kCount <= 24, "add a line below");
  static_assert(kCount > 0 || std::is_empty_v<T>, "its fields cannot be counted");
#define CUDALINT_VISIT_FIELDS(count, ...)                                                                    \
  if constexpr (kCount == (count)) {                                                                         \
    auto& [__VA_ARGS__] = value;                                                                             \
    visit(__VA_ARGS__);                                                                                      \
  }
  CUDALINT_VISIT_FIELDS(1, a)
  CUDALINT_VISIT_FIELDS(2, a, b)
  CUDALINT_VISIT_FIELDS(3, a, b, c)
  CUDALINT_VISIT_FIELDS(4, a, b, c, d)
  CUDALINT_VISIT_FIELDS(5, a, b, c, d, e)
  CUDALINT_VISIT_FIELDS(6, a, b, c, d, e, f)
  CUDALINT_VISIT_FIELDS(7, a, b, c, d, e, f, g)
  CUDALINT_VISIT_FIELDS(8, a, b, c, d, e, f, g, h)
  CUDALINT_VISIT_FIELDS(9, a, b, c, d, e, f, g, h, i)
  CUDALINT_VISIT_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  CUDALINT_VISIT_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  CUDALINT_VISIT_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  CUDALINT_VISIT_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  CUDALINT_VISIT_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  CUDALINT_VISIT_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  CUDALINT_VISIT_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  CUDALINT_VISIT_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  CUDALINT_VISIT_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  CUDALINT_VISIT_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  CUDALINT_VISIT_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  CUDALINT_VISIT_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  CUDALINT_VISIT_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  CUDALINT_VISIT_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  CUDALINT_VISIT_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef CUDALINT_VISIT_FIELDS
}

class Writer {
public:
  template <typename T>
  void write(const T& value) {
    const auto writeAll = [this](const auto&... parts) { (this->write(parts), ...); };
    if constexpr (std::is_same_v<T, std::string>) {
      writeCount(value.size());
      llvm::cantFail(out_.writeFixedString(value));
    } else if constexpr (Optional<T>) {
      writeCount(value.has_value());
      if (value) write(*value);
    } else if constexpr (Variant<T>) {
      writeCount(value.index());
      std::visit(writeAll, value);
    } else if constexpr (Tuple<T> && !Container<T>) {
      std::apply(writeAll, value);
    } else if constexpr (Container<T>) {
      if (!Tuple<T>) writeCount(value.size());
      for (const auto& item : value)
        write(item);
    } else if constexpr (std::is_aggregate_v<T>) {
      withFields(value, writeAll);
    } else {
      static_assert(Scalar<T>, "this type cannot travel");
      llvm::cantFail(out_.writeObject(value));
    }
  }

  std::string bytes() { return {stream_.data().begin(), stream_.data().end()}; }

private:
  void writeCount(uint64_t count) { llvm::cantFail(out_.writeULEB128(count)); }

  llvm::AppendingBinaryByteStream stream_;
  llvm::BinaryStreamWriter out_{stream_};
};

class Reader {
public:
  explicit Reader(llvm::StringRef bytes) : in_(bytes, llvm::endianness::native) {}

  template <typename T>
  void read(T& value) {
    const auto readAll = [this](auto&... parts) { (this->read(parts), ...); };
    if constexpr (std::is_same_v<T, std::string>) {
      llvm::StringRef text;
      if (succeeds(in_.readFixedString(text, readCount()))) value = text;
    } else if constexpr (Optional<T>) {
      value.reset();
      if (readCount() != 0) value.emplace(next<typename T::value_type>());
    } else if constexpr (Variant<T>) {
      readAlternative(value, readCount());
    } else if constexpr (Tuple<T> && !Container<T>) {
      std::apply(readAll, value);
    } else if constexpr (Tuple<T>) {
      for (auto& item : value)
        read(item);
    } else if constexpr (Container<T>) {
      readItems(value);
    } else if constexpr (std::is_aggregate_v<T>) {
      withFields(value, readAll);
    } else {
      static_assert(Scalar<T>, "this type cannot travel");
      llvm::ArrayRef<uint8_t> stored;
      if (succeeds(in_.readBytes(stored, sizeof value))) std::memcpy(&value, stored.data(), sizeof value);
    }
  }

  /// Whether the reads took all the bytes and needed no more.
  bool isWhole() const { return !hasFailed_ && in_.empty(); }

private:
  bool succeeds(llvm::Error error) {
    hasFailed_ |= llvm::errorToBool(std::move(error));
    return !hasFailed_;
  }

  uint64_t readCount() {
    uint64_t count = 0;
    return succeeds(in_.readULEB128(count)) ? count : 0;
  }

  template <size_t Index = 0, typename T>
  void readAlternative(T& value, uint64_t index) {
    if constexpr (Index == std::variant_size_v<T>)
      hasFailed_ = true;
    else if (index == Index)
      read(value.template emplace<Index>());
    else
      readAlternative<Index + 1>(value, index);
  }

  template <typename T>
  void readItems(T& items) {
    items.clear();
    for (uint64_t left = readCount(); left > 0 && !hasFailed_; --left) {
      if constexpr (Map<T>)
        items.insert(next<std::pair<typename T::key_type, typename T::mapped_type>>());
      else if constexpr (requires { typename T::key_type; })
        items.insert(next<typename T::value_type>());
      else
        items.push_back(next<typename T::value_type>());
    }
  }

  template <typename T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  llvm::BinaryStreamReader in_;
  bool hasFailed_ = false;
};

} // namespace bytes

std::string toBytes(const auto&... values) {
  bytes::Writer writer;
  (writer.write(values), ...);
  return writer.bytes();
}

/// Nothing unless `stored` is one whole value.
template <typename T>
std::optional<T> fromBytes(llvm::StringRef stored) {
  bytes::Reader reader(stored);
  T value{};
  reader.read(value);
  if (!reader.isWhole()) return std::nullopt;
  return value;
}

} // namespace cudalint
