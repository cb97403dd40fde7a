// What Debian 12's LLVM and libstdc++ ask of a glibc that is newer than 2.28.
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

// With zero, libstdc++ always counts its references atomically.
char __libc_single_threaded = 0;

// It keeps no state, so forked workers never draw the same temporary names.
uint32_t arc4random(void) {
  uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) abort();
  return value;
}

// LLVM's timers read this field alone.
struct mallinfo2 mallinfo2(void) { return (struct mallinfo2){.uordblks = (unsigned)mallinfo().uordblks}; }
