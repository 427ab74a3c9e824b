# A spoken keyword. The stamp is the time of publication.
std_msgs/Header header

string keyword

# "stop", "motion" or "other", as the vocabulary has it.
string kind

# When the word itself began and ended, as capture times.
builtin_interfaces/Time start
builtin_interfaces/Time end

# The estimated chance that the keyword was given, from 0 to 1.
float64 confidence

# The fused log-likelihood ratio that was compared with the threshold.
float64 score

# Each sense's own score and Diffmax reliability. NaN for a sense that took no part.
float64 audio_score
float64 audio_reliability
float64 visual_score
float64 visual_reliability

# The weight of sound in the score, from 0 to 1. The lips have the rest.
float64 audio_weight

# "audio" or "visual".
string proposed_by

# The face whose lips spoke it, as on the topic faces, or 0 if none was seen to.
uint32 face_id

# That face's direction, in radians from the camera's axis, positive to the left. NaN with no face.
float64 bearing
