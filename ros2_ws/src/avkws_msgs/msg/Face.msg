# From 1, for as long as the face stays in view.
uint32 face_id

# In radians from the camera's axis, positive to the left.
float64 bearing

# Left, top, right and bottom, in pixels.
int32[4] box
int32[4] mouth_box

# The distance between the eyes.
float64 eye_pixels

# As on the topic view_hint, for this face in this picture.
string hint
