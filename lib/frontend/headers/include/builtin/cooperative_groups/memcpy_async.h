// Copies that a group shares out among its threads.
#pragma once

#include "../cooperative_groups.h"
#include "../cudalint/group_copy.h"

namespace cooperative_groups {

template <class Group, class Element, class Size>
CUDALINT_DEVICE void memcpy_async(const Group& group, Element* to, const void* from, Size bytes) {
  __cudalint::copyShare(group.thread_rank(), group.size(), to, from, bytes);
  __cudalint::commitCopies();
}

template <class Group, class Element>
CUDALINT_DEVICE void memcpy_async(const Group& group, Element* to, size_t room, const Element* from,
                                  size_t count) {
  memcpy_async(group, to, from, min(room, count) * sizeof(Element));
}

template <class Group>
CUDALINT_DEVICE void wait(const Group& group) {
  __cudalint::awaitCopies(0);
  group.sync();
}
template <unsigned Pending, class Group>
CUDALINT_DEVICE void wait_prior(const Group& group) {
  __cudalint::awaitCopies(Pending);
  group.sync();
}

} // namespace cooperative_groups
