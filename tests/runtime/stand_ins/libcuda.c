/* A CUDA driver for NVIDIA's real Python bindings to load. Its device memory is the host's. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define INVALID_CONTEXT 201
#define STREAM ((void *)7)
#define CONTEXT ((void *)9)
static __thread int depth;

int cuInit(unsigned flags) { return getenv("NO_DEVICE") ? 100 : 0; }
int cuDriverGetVersion(int *version) { *version = 13020; return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return 0; }
int cuDeviceGetName(char *name, int length, int device) { strcpy(name, "Stand-in"); return 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) { *value = attribute == 75 ? 8 : 7; return 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { *context = CONTEXT; return 0; }
int cuCtxPushCurrent(void *context) { depth++; return context != CONTEXT; }
int cuCtxPopCurrent(void **context) { depth--; return 0; }
int cuStreamCreate(void **stream, unsigned flags) { *stream = STREAM; return depth ? 0 : INVALID_CONTEXT; }
int cuStreamSynchronize(void *stream) { return stream != STREAM; }
int cuMemAlloc(void **address, size_t size) { *address = malloc(size); return depth ? 0 : INVALID_CONTEXT; }
int cuMemcpyHtoDAsync(void *to, void *from, size_t size, void *stream) { memcpy(to, from, size); return stream != STREAM; }
int cuMemcpyDtoHAsync(void *to, void *from, size_t size, void *stream) { memcpy(to, from, size); return stream != STREAM; }

int cuGetProcAddress_v2(const char *name, void **function, int version, unsigned long long flags, int *status) {
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    return 0;
}
