// The keywords that MSVC adds to C++.
#pragma once
#pragma clang system_header

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define __forceinline __inline__
#define _inline __inline__
#define _cdecl
#define _stdcall
#define __pragma(...)
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
