// Comes last of the prelude where a file is read as the host pass reads it.
#pragma once

#undef __CUDA_ARCH__
#undef __CUDA_ARCH_SPECIFIC__
#undef __CUDA_ARCH_FAMILY_SPECIFIC__
#undef __CUDA_ARCH_FEAT_SM90_ALL
#undef __CUDA_ARCH_FEAT_SM100_ALL
#undef __CUDA_ARCH_FEAT_SM101_ALL
#undef __CUDA_ARCH_FEAT_SM103_ALL
#undef __CUDA_ARCH_FEAT_SM107_ALL
#undef __CUDA_ARCH_FEAT_SM110_ALL
#undef __CUDA_ARCH_FEAT_SM120_ALL
#undef __CUDA_ARCH_FEAT_SM121_ALL
