"""A CUDA driver whose device memory is the host's. `$STAND_IN` holds words that make it misbehave."""

import ctypes
import enum
import os
import threading

CUresult = enum.IntEnum("CUresult", {"CUDA_SUCCESS": 0, "CUDA_ERROR_NO_DEVICE": 100, "CUDA_ERROR_LAUNCH_FAILED": 719})
CUdevice_attribute = enum.IntEnum(
    "CUdevice_attribute",
    {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": 75, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": 76},
)
OK = CUresult.CUDA_SUCCESS
allocations, thread = {}, threading.local()


def is_(word):
    return word in os.environ.get("STAND_IN", "").split()


def require_context():
    assert getattr(thread, "depth", 0), "no context is current on this thread"


def cuInit(flags):
    if is_("driverless"):
        raise RuntimeError("Failed to dlopen libcuda.so.1")
    return (CUresult.CUDA_ERROR_NO_DEVICE if is_("absent") else OK,)


def cuDeviceGet(ordinal):
    return OK, ordinal


def cuDeviceGetName(length, device):
    return OK, (b"Other\0" if is_("swapped") else b"Stand-in\0").ljust(length)


def cuDeviceGetAttribute(attribute, device):
    return OK, 8


def cuDriverGetVersion():
    return OK, 13020


def cuDevicePrimaryCtxRetain(device):
    return OK, "context"


def cuCtxPushCurrent(context):
    thread.depth = getattr(thread, "depth", 0) + 1
    return (OK,)


def cuCtxPopCurrent():
    thread.depth -= 1
    return OK, "context"


def cuStreamCreate(flags):
    require_context()
    return OK, 7


def cuMemAlloc(size):
    require_context()
    memory = ctypes.create_string_buffer(size)
    allocations[ctypes.addressof(memory)] = memory
    return OK, ctypes.addressof(memory)


def cuMemcpyHtoDAsync(device, host, size, stream):
    return _copy(device, host, size, allocations[device])


def cuMemcpyDtoHAsync(host, device, size, stream):
    return _copy(host, device, size, allocations[device])


def _copy(target, source, size, memory):
    require_context()
    assert size <= len(memory), "the copy runs past its buffer"
    ctypes.memmove(target, source, size)
    return (OK,)


def cuStreamSynchronize(stream):
    return (CUresult.CUDA_ERROR_LAUNCH_FAILED if is_("lost") else OK,)
