"""The first NVIDIA GPU, through the CUDA driver: its name, its memory and a stream of work."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from inkpad.errors import BackendError
from inkpad.ink.ink import Array

LONGEST_NAME = 256


class Device:
    """Memory that is allocated here stays until the process ends."""

    def __init__(self) -> None:
        from cuda.bindings import driver

        self._driver = driver
        try:
            self._call("cuInit", 0)
        except RuntimeError as error:  # The bindings raise only when they cannot load the driver.
            raise BackendError("no NVIDIA driver is installed") from error
        device, attributes = self._call("cuDeviceGet", 0), driver.CUdevice_attribute
        name = self._call("cuDeviceGetName", LONGEST_NAME, device).split(b"\0")[0].decode()
        major = self._call("cuDeviceGetAttribute", attributes.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)
        minor = self._call("cuDeviceGetAttribute", attributes.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)
        cuda = self._call("cuDriverGetVersion")
        self.description = f"{name} (compute {major}.{minor}, driver for CUDA {cuda // 1000}.{cuda % 1000 // 10})"
        # TensorRT works in the primary context, so its buffers must be there too.
        self._context = self._call("cuDevicePrimaryCtxRetain", device)
        with self.current():
            self._stream = self._call("cuStreamCreate", 0)
        self.stream = int(self._stream)

    @contextmanager
    def current(self) -> Iterator[None]:
        """A context belongs to a thread. All other calls, and TensorRT's, must be made inside this."""
        self._call("cuCtxPushCurrent", self._context)
        try:
            yield
        finally:
            self._driver.cuCtxPopCurrent()

    def allocate(self, size: int) -> int:
        return int(self._call("cuMemAlloc", size))

    def upload(self, address: int, array: Array) -> None:
        """The array must be contiguous, and live until `finish`."""
        self._call("cuMemcpyHtoDAsync", address, array.ctypes.data, array.nbytes, self._stream)

    def download(self, array: Array, address: int) -> None:
        self._call("cuMemcpyDtoHAsync", array.ctypes.data, address, array.nbytes, self._stream)

    def finish(self) -> None:
        self._call("cuStreamSynchronize", self._stream)

    def _call(self, function: str, *arguments: object) -> Any:
        status, *results = getattr(self._driver, function)(*arguments)
        if status != self._driver.CUresult.CUDA_SUCCESS:
            raise BackendError(f"the NVIDIA driver answered {function} with {status.name}")
        return results[0] if results else None
