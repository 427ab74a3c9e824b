"""The parts of a face among its 68 landmarks."""

RIGHT_EYE = slice(36, 42)
LEFT_EYE = slice(42, 48)
EYES_AND_NOSE = slice(27, 48)
NOSE_TIP = 30
LIPS = slice(48, 68)
