// Texture and surface references, which CUDA 12 removed. Newer programs use the names `texture` and `surface`
// for their own ends, so this is read only for a file that needs it. A fetch yields an unknown value.
#pragma once

struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

template <class T, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  texture(int __normalized = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
};

template <class T, int Shape = 1>
struct __attribute__((device_builtin_surface_type)) surface {
  cudaChannelFormatDesc channelDesc;
};

namespace __cudalint {
// The float vector with as many components as a texel has.
template <class T>
__host__ __device__ auto normalized(T __texel, int) -> decltype(__texel.w, float4());
template <class T>
__host__ __device__ auto normalized(T __texel, long) -> decltype(__texel.y, float2());
__host__ __device__ float normalized(...);

template <class T, cudaTextureReadMode Mode>
using Texel =
    typename std::conditional<Mode == cudaReadModeElementType, T, decltype(normalized(T(), 0))>::type;
} // namespace __cudalint

#define __CUDALINT_FETCH(name)                                                                               \
  template <class T, int Shape, cudaTextureReadMode Mode, class... Coordinates>                              \
  __device__ __attribute__((const)) __cudalint::Texel<T, Mode> name(const texture<T, Shape, Mode>&,          \
                                                                    Coordinates...);
__CUDALINT_FETCH(tex1Dfetch)
__CUDALINT_FETCH(tex1D)
__CUDALINT_FETCH(tex2D)
__CUDALINT_FETCH(tex3D)
__CUDALINT_FETCH(tex1DLayered)
__CUDALINT_FETCH(tex2DLayered)
__CUDALINT_FETCH(tex1DLod)
__CUDALINT_FETCH(tex2DLod)
__CUDALINT_FETCH(tex3DLod)
__CUDALINT_FETCH(texCubemap)
__CUDALINT_FETCH(texCubemapLayered)
#undef __CUDALINT_FETCH

#define __CUDALINT_SURFACE(name)                                                                             \
  template <class T, int Shape, class... Coordinates>                                                        \
  __device__ __attribute__((const)) T name##read(const surface<void, Shape>&, Coordinates...);               \
  template <class T, int Shape, class... Coordinates>                                                        \
  __device__ void name##read(T* __texel, const surface<void, Shape>& __surface, Coordinates... __at) {       \
    *__texel = name##read<T>(__surface, __at...);                                                            \
  }                                                                                                          \
  template <class T, int Shape, class... Coordinates>                                                        \
  __device__ void name##write(T, const surface<void, Shape>&, Coordinates...) {}
__CUDALINT_SURFACE(surf1D)
__CUDALINT_SURFACE(surf2D)
__CUDALINT_SURFACE(surf3D)
__CUDALINT_SURFACE(surf1DLayered)
__CUDALINT_SURFACE(surf2DLayered)
#undef __CUDALINT_SURFACE

#define __CUDALINT_BINDING(name)                                                                             \
  template <class... Arguments>                                                                              \
  cudaError_t name(const Arguments&...);
__CUDALINT_BINDING(cudaBindTexture)
__CUDALINT_BINDING(cudaBindTexture2D)
__CUDALINT_BINDING(cudaBindTextureToArray)
__CUDALINT_BINDING(cudaBindTextureToMipmappedArray)
__CUDALINT_BINDING(cudaBindSurfaceToArray)
__CUDALINT_BINDING(cudaGetTextureReference)
__CUDALINT_BINDING(cudaUnbindTexture)
#undef __CUDALINT_BINDING
