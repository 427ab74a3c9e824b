"""The largest sound and pictures that are accepted, from any source."""

from avkws.errors import AvkwsError

MIN_RATE_HZ, MAX_RATE_HZ = 4_000, 384_000
MAX_CHANNELS = 64
MAX_CHUNK_S = 60
MAX_PIXELS = 8192 * 4320


def check_sound(rate_hz: int, channels: int = 1) -> None:
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise AvkwsError(f"the sample rate is {rate_hz} Hz, not {MIN_RATE_HZ} to {MAX_RATE_HZ}")
    if not 1 <= channels <= MAX_CHANNELS:
        raise AvkwsError(f"the sound has {channels} channels, not 1 to {MAX_CHANNELS}")


def check_picture(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise AvkwsError(f"the picture is {width}x{height}, and may have 1 to {MAX_PIXELS:,} pixels")
