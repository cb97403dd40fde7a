#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;

extern "C" {
void* malloc(size_t) noexcept;
void* calloc(size_t, size_t) noexcept;
void* realloc(void*, size_t) noexcept;
void* aligned_alloc(size_t, size_t) noexcept;
void free(void*) noexcept;
[[noreturn]] void exit(int) noexcept;
[[noreturn]] void abort() noexcept;
int atoi(const char*);
long atol(const char*);
long long atoll(const char*);
double atof(const char*);
long strtol(const char*, char**, int);
long long strtoll(const char*, char**, int);
unsigned long strtoul(const char*, char**, int);
unsigned long long strtoull(const char*, char**, int);
double strtod(const char*, char**);
char* getenv(const char*);
int rand();
void srand(unsigned);
double drand48();
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}
