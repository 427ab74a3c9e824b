# The faces in one picture, which has the same stamp.
std_msgs/Header header

Face[] faces

# As on the topic view_hint.
string hint
