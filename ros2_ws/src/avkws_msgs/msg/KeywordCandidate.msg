# A word that one sense proposed. The stamp is the capture time that its search had then reached.
std_msgs/Header header

string keyword
builtin_interfaces/Time start
builtin_interfaces/Time end

# "audio" or "visual".
string proposed_by

Evidence evidence

# A checksum of the list of words that the evidence is about.
uint32 words_id
