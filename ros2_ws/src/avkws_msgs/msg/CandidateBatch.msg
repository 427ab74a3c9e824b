# A sense's new candidates, often none. It will propose no more with a stamp up to this one.
std_msgs/Header header

# "audio" or "visual".
string sense

KeywordCandidate[] candidates

# What this sense observed since its last batch: the capture time of each frame, and the frames end to end. For typed
# words, sound gives the chance of each viseme. For three-stream fusion, sound gives its power and 11 cepstra, and the
# lips give height, width and area.
int64[] observation_stamps_ns
float32[] observations

# The microphone has given nothing but one value for a second.
bool is_dead
