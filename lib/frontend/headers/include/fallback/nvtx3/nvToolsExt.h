// A stand-in for NVTX's marks and ranges.
#pragma once

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)

typedef uint64_t nvtxRangeId_t;
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
};

extern "C" {
void nvtxMark(const char*), nvtxMarkA(const char*), nvtxMarkEx(const nvtxEventAttributes_t*);
int nvtxRangePush(const char*), nvtxRangePushA(const char*), nvtxRangePushEx(const nvtxEventAttributes_t*),
    nvtxRangePop();
nvtxRangeId_t nvtxRangeStart(const char*), nvtxRangeStartA(const char*),
    nvtxRangeStartEx(const nvtxEventAttributes_t*);
void nvtxRangeEnd(nvtxRangeId_t);
void nvtxNameCudaStreamA(cudaStream_t, const char*), nvtxNameCudaEventA(cudaEvent_t, const char*);
}
