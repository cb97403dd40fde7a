// What CUDA programs take from Windows: its types, at their widths there, and its clocks.
#pragma once
#pragma clang system_header

#include "../compat/cudalint_msvc.h"

#include <stdint.h>
#include <string.h>

#define WINAPI
#define WINAPIV
#define APIENTRY
#define CALLBACK
#define FORCEINLINE __inline__
#define CONST const
#define VOID void
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define MAX_PATH 260
#define INFINITE 0xffffffff
#define S_OK 0
#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define FAILED(result) ((HRESULT)(result) < 0)
#define UNREFERENCED_PARAMETER(name) ((void)(name))
#define ZeroMemory(to, bytes) memset(to, 0, bytes)
#define CopyMemory(to, from, bytes) memcpy(to, from, bytes)

typedef char CHAR, TCHAR, *LPSTR, *PSTR, *LPTSTR;
typedef const char *LPCSTR, *PCSTR, *LPCTSTR;
typedef wchar_t WCHAR, *LPWSTR, *PWSTR;
typedef const wchar_t *LPCWSTR, *PCWSTR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, UINT8, BOOLEAN, *PBYTE, *LPBYTE;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, UINT16, *LPWORD;
typedef int BOOL, INT, INT32, LONG, LONG32, HRESULT, *LPINT, *LPLONG;
typedef unsigned UINT, UINT32, ULONG, ULONG32, DWORD, DWORD32, *PDWORD, *LPDWORD;
typedef long long LONGLONG, INT64, LONG64;
typedef unsigned long long ULONGLONG, UINT64, ULONG64, DWORD64, DWORDLONG;
typedef intptr_t INT_PTR, LONG_PTR, SSIZE_T, LPARAM, LRESULT;
typedef uintptr_t UINT_PTR, ULONG_PTR, DWORD_PTR, SIZE_T, WPARAM;
typedef float FLOAT;
typedef double DOUBLE;
typedef void *PVOID, *LPVOID, *HANDLE, *HINSTANCE, *HMODULE, *HWND, *HDC;
typedef const void* LPCVOID;

typedef union {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER, *PLARGE_INTEGER;

extern "C" {
BOOL QueryPerformanceCounter(LARGE_INTEGER* count);
BOOL QueryPerformanceFrequency(LARGE_INTEGER* perSecond);
DWORD GetTickCount();
ULONGLONG GetTickCount64();
DWORD timeGetTime();
DWORD GetLastError();
void Sleep(DWORD milliseconds);
void OutputDebugStringA(LPCSTR text);
BOOL CloseHandle(HANDLE object);
}
