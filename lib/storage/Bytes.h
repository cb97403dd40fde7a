// Turns plain values into bytes that only the same binary can read. An aggregate's fields are found by
// counting its initialisers and binding them, so a new field or struct travels with no edit. What cannot
// travel fails to compile.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

namespace cudalint {
namespace bytes {

template <typename T>
concept Flat = std::is_trivially_copyable_v<T>;
template <typename T>
concept Sequence = requires(T sequence) { sequence.resize(0); };
template <typename T>
concept Optional = !Flat<T> && std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept Struct = !Flat<T> && std::is_aggregate_v<T>;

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

/// Calls `visit` with all the fields of `value`.
template <typename T>
void withFields(T& value, auto visit) {
  constexpr size_t kCount = fieldCount<std::remove_const_t<T>>();
  static_assert(kCount <= 16, "add a line below");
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
#undef CUDALINT_VISIT_FIELDS
}

struct Writer {
  std::string bytes;

  void write(const Flat auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }

  void write(const std::string& text) {
    write(text.size());
    bytes += text;
  }

  void write(const Sequence auto& items) {
    write(items.size());
    for (const auto& item : items)
      write(item);
  }

  void write(const Optional auto& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  void write(const Struct auto& value) {
    withFields(value, [this](const auto&... fields) { (this->write(fields), ...); });
  }
};

struct Reader {
  llvm::StringRef bytes;
  bool isCutShort = false;

  /// Whether that many bytes are left.
  bool has(size_t size) {
    isCutShort |= size > bytes.size();
    return !isCutShort;
  }

  void read(Flat auto& value) {
    if (!has(sizeof value)) return;
    std::memcpy(&value, bytes.begin(), sizeof value);
    bytes = bytes.drop_front(sizeof value);
  }

  void read(std::string& text) {
    size_t size = 0;
    read(size);
    if (!has(size)) return;
    text = bytes.take_front(size);
    bytes = bytes.drop_front(size);
  }

  void read(Sequence auto& items) {
    size_t size = 0;
    read(size);
    if (!has(size)) return;
    items.resize(size);
    for (auto& item : items)
      read(item);
  }

  void read(Optional auto& value) {
    bool isPresent = false;
    read(isPresent);
    if (isPresent) read(value.emplace());
  }

  void read(Struct auto& value) {
    withFields(value, [this](auto&... fields) { (this->read(fields), ...); });
  }
};

} // namespace bytes

std::string toBytes(const auto&... values) {
  bytes::Writer writer;
  (writer.write(values), ...);
  return std::move(writer.bytes);
}

/// Nothing unless `stored` is one whole value.
template <typename T>
std::optional<T> fromBytes(llvm::StringRef stored) {
  bytes::Reader reader{stored};
  T value;
  reader.read(value);
  if (reader.isCutShort || !reader.bytes.empty()) return std::nullopt;
  return value;
}

} // namespace cudalint
