// Windows' generic text, as narrow characters.
#pragma once
#pragma clang system_header

typedef char TCHAR, _TCHAR;
#define _T(text) text
#define _tmain main
#define _tprintf printf
