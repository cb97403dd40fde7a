// The runtime API: arrays, textures, surfaces and graphics resources.
#pragma once

#include "../texture_types.h"

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8

// clang-format off
enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly, cudaGraphicsRegisterFlagsWriteDiscard,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4, cudaGraphicsRegisterFlagsTextureGather = 8
};
enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard
};
// clang-format on

extern "C" {
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc*, cudaArray_const_t);
cudaError_t cudaMallocArray(cudaArray_t*, const cudaChannelFormatDesc*, size_t width, size_t height = 0,
                            unsigned flags = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t*, const cudaChannelFormatDesc*, cudaExtent, unsigned flags = 0);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc*, cudaExtent*, unsigned* flags, cudaArray_t);
cudaError_t cudaFreeArray(cudaArray_t);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent,
                                     unsigned levels, unsigned flags = 0);
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t*, const cudaMipmappedArray*, unsigned level);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t);

cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*,
                                    const cudaResourceViewDesc*);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc*, cudaTextureObject_t);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t*, const cudaResourceDesc*);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);

cudaError_t cudaBindTexture(size_t* offset, const textureReference*, const void*,
                            const cudaChannelFormatDesc*, size_t bytes = ~0u);
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference*, const void*,
                              const cudaChannelFormatDesc*, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference*, cudaArray_const_t, const cudaChannelFormatDesc*);
cudaError_t cudaUnbindTexture(const textureReference*);

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t*, cudaStream_t stream = 0);
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t*, cudaStream_t stream = 0);
cudaError_t cudaGraphicsResourceGetMappedPointer(void**, size_t* bytes, cudaGraphicsResource_t);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t*, cudaGraphicsResource_t, unsigned index,
                                                  unsigned level);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t, unsigned flags);
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t);
}

template <class Element>
cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDescHalf();
cudaChannelFormatDesc cudaCreateChannelDescHalf2();
cudaChannelFormatDesc cudaCreateChannelDescHalf4();

cudaError_t cudaBindTexture(size_t* offset, const textureReference&, const void*, size_t bytes = ~0u);
cudaError_t cudaBindTexture(size_t* offset, const textureReference&, const void*,
                            const cudaChannelFormatDesc&, size_t bytes = ~0u);
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference&, const void*, size_t width,
                              size_t height, size_t pitch);
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference&, const void*,
                              const cudaChannelFormatDesc&, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference&, cudaArray_const_t,
                                   const cudaChannelFormatDesc& = {});
cudaError_t cudaBindSurfaceToArray(const surfaceReference&, cudaArray_const_t,
                                   const cudaChannelFormatDesc& = {});
cudaError_t cudaUnbindTexture(const textureReference&);
