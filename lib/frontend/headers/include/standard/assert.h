// The headers of this folder stand in for the C and C++ libraries on a machine that has no compiler. They
// declare what kernels and their launchers mostly use, and are searched after everything else.
#undef assert
extern "C" [[noreturn]] void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;
#define assert(condition) ((condition) ? void(0) : __assert_fail(#condition, __FILE__, __LINE__, __func__))
