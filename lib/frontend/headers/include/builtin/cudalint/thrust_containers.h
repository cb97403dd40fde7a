// Thrust's pointers and vectors: enough to see what a kernel is given.
#pragma once

#include <iterator>
#include <vector>

#define THRUST_VERSION 200802

namespace thrust {

template <class Element>
class device_ptr {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename std::remove_const<Element>::type;
  using difference_type = ptrdiff_t;
  using pointer = Element*;
  using reference = typename std::add_lvalue_reference<Element>::type;

  CUDALINT_BOTH device_ptr(decltype(nullptr) = nullptr) : raw_(nullptr) {}
  explicit CUDALINT_BOTH device_ptr(Element* raw) : raw_(raw) {}
  template <class Other>
  CUDALINT_BOTH device_ptr(device_ptr<Other> other) : raw_((Element*)other.get()) {}

  CUDALINT_BOTH Element* get() const { return raw_; }
  // Declarations alone, since on the host these stand for a copy and not for a dereference.
  __host__ reference operator*() const;
  __host__ reference operator[](ptrdiff_t) const;
  CUDALINT_DEVICE reference operator*() const { return *raw_; }
  CUDALINT_DEVICE reference operator[](ptrdiff_t index) const { return raw_[index]; }

  CUDALINT_BOTH device_ptr operator+(ptrdiff_t count) const { return device_ptr(raw_ + count); }
  CUDALINT_BOTH device_ptr operator-(ptrdiff_t count) const { return device_ptr(raw_ - count); }
  CUDALINT_BOTH ptrdiff_t operator-(device_ptr other) const { return raw_ - other.raw_; }
  CUDALINT_BOTH device_ptr& operator+=(ptrdiff_t count) { return *this = *this + count; }
  CUDALINT_BOTH device_ptr& operator++() { return *this += 1; }
  CUDALINT_BOTH bool operator==(device_ptr other) const { return raw_ == other.raw_; }
  CUDALINT_BOTH bool operator!=(device_ptr other) const { return raw_ != other.raw_; }
  CUDALINT_BOTH bool operator<(device_ptr other) const { return raw_ < other.raw_; }

private:
  Element* raw_;
};

template <class Element>
CUDALINT_BOTH Element* raw_pointer_cast(device_ptr<Element> pointer) {
  return pointer.get();
}
template <class Element>
CUDALINT_BOTH Element* raw_pointer_cast(Element* pointer) {
  return pointer;
}
template <class Element>
CUDALINT_BOTH device_ptr<Element> device_pointer_cast(Element* pointer) {
  return device_ptr<Element>(pointer);
}
template <class Element = void>
device_ptr<Element> device_malloc(size_t count);
void device_free(device_ptr<void>);

template <class Element, class Allocator = void>
class device_vector {
public:
  using value_type = Element;
  using size_type = size_t;
  using pointer = device_ptr<Element>;
  using iterator = device_ptr<Element>;
  using const_iterator = device_ptr<const Element>;

  device_vector();
  explicit device_vector(size_t count);
  device_vector(size_t count, const Element& value);
  device_vector(std::initializer_list<Element>);
  template <class Other, class OtherAllocator>
  device_vector(const std::vector<Other, OtherAllocator>&);
  template <class Iterator, class = typename std::iterator_traits<Iterator>::value_type>
  device_vector(Iterator first, Iterator last);
  ~device_vector();

  size_t size() const;
  size_t capacity() const;
  bool empty() const;
  iterator data(), begin(), end();
  const_iterator data() const, begin() const, end() const, cbegin() const, cend() const;
  Element& operator[](size_t), &front(), &back();
  const Element& operator[](size_t) const, &front() const, &back() const;

  void resize(size_t count);
  void resize(size_t count, const Element& value);
  void reserve(size_t count);
  void clear(), shrink_to_fit(), pop_back();
  void push_back(const Element&);
  void swap(device_vector&);
  template <class... Arguments>
  void assign(Arguments&&...);
  template <class... Arguments>
  iterator insert(Arguments&&...);
  template <class... Arguments>
  iterator erase(Arguments&&...);
};

template <class Element, class Allocator = std::allocator<Element>>
struct host_vector : std::vector<Element, Allocator> {
  using std::vector<Element, Allocator>::vector;
  host_vector() = default;
  host_vector(const std::vector<Element, Allocator>&);
  template <class Other, class OtherAllocator>
  host_vector(const device_vector<Other, OtherAllocator>&);
};

} // namespace thrust
