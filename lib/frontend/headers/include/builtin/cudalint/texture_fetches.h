// Texture and surface access from device code. No pointer reaches that memory, so a read yields an unknown
// value and a write changes nothing that the analysis follows.
#pragma once

#include "../texture_types.h"

namespace __cudalint {

template <int Channels>
struct FloatChannels;
template <>
struct FloatChannels<1> {
  using type = float;
};
template <>
struct FloatChannels<2> {
  using type = float2;
};
template <>
struct FloatChannels<4> {
  using type = float4;
};

/// What a fetch through a texture reference returns.
template <class Element, cudaTextureReadMode Mode>
struct Texel {
  using type = Element;
};
template <class Element>
struct Texel<Element, cudaReadModeNormalizedFloat> {
  template <class Vector>
  static char (&channels(decltype(Vector::x)*))[sizeof(Vector) / sizeof(Vector::x)];
  template <class Scalar>
  static char (&channels(...))[1];
  using type = typename FloatChannels<sizeof(channels<Element>(nullptr))>::type;
};

} // namespace __cudalint

#define CUDALINT_FETCH(name)                                                                                 \
  template <class Value, class... Coordinates>                                                               \
  CUDALINT_PURE Value name(cudaTextureObject_t, Coordinates...);                                             \
  template <class Value, class... Coordinates>                                                               \
  CUDALINT_DEVICE void name(Value* result, cudaTextureObject_t object, Coordinates... at) {                  \
    *result = name<Value>(object, at...);                                                                    \
  }                                                                                                          \
  template <class Element, int Shape, cudaTextureReadMode Mode, class... Coordinates>                        \
  CUDALINT_PURE typename __cudalint::Texel<Element, Mode>::type name(texture<Element, Shape, Mode>,          \
                                                                     Coordinates...);

extern "C" __attribute__((device)) void __cudalint_surface_write();

#define CUDALINT_SURFACE(name)                                                                               \
  template <class Value, class... Coordinates>                                                               \
  CUDALINT_PURE Value name##read(cudaSurfaceObject_t, Coordinates...);                                       \
  template <class Value, int Shape, class... Coordinates>                                                    \
  CUDALINT_PURE Value name##read(surface<void, Shape>, Coordinates...);                                      \
  template <class Value, class Surface, class... Coordinates>                                                \
  CUDALINT_DEVICE void name##read(Value* result, Surface source, Coordinates... at) {                        \
    *result = name##read<Value>(source, at...);                                                              \
  }                                                                                                          \
  template <class Value, class Surface, class... Coordinates>                                                \
  CUDALINT_DEVICE void name##write(Value, Surface, Coordinates...) { __cudalint_surface_write(); }

#define CUDALINT_SHAPE(shape)                                                                                \
  CUDALINT_FETCH(tex##shape)                                                                                 \
  CUDALINT_FETCH(tex##shape##Lod)                                                                            \
  CUDALINT_FETCH(tex##shape##Grad)                                                                           \
  CUDALINT_SURFACE(surf##shape)

CUDALINT_SHAPE(1D)
CUDALINT_SHAPE(2D)
CUDALINT_SHAPE(3D)
CUDALINT_SHAPE(1DLayered)
CUDALINT_SHAPE(2DLayered)
CUDALINT_SHAPE(Cubemap)
CUDALINT_SHAPE(CubemapLayered)
CUDALINT_FETCH(tex1Dfetch)
CUDALINT_FETCH(tex2Dgather)

#undef CUDALINT_SHAPE
#undef CUDALINT_SURFACE
#undef CUDALINT_FETCH
