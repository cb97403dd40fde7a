// Sharing buffers and images with OpenGL.
#pragma once

extern "C" {
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t*, unsigned buffer, unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t*, unsigned image, unsigned target,
                                        unsigned flags);
cudaError_t cudaGLSetGLDevice(int device);
}
