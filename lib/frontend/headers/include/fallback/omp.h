// OpenMP's queries, for machines that have only GCC's own copy of this header.
#pragma once
#pragma clang system_header

extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_max_threads();
int omp_get_num_procs();
int omp_in_parallel();
void omp_set_num_threads(int threads);
void omp_set_dynamic(int isDynamic);
double omp_get_wtime();
}
