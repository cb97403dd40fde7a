// Windows' console input.
#pragma once
#pragma clang system_header

extern "C" {
int getch();
int _getch();
int kbhit();
int _kbhit();
}
