# A candidate that did not become a keyword. Never act on one.

# Its score was too low.
string BELOW_THRESHOLD=below_threshold
# Another word took the same stretch of time.
string OVERLAP=overlap
# The same word was published for that time, usually from the other sense.
string DUPLICATE=duplicate
# The word seems to have been said, but in conversation or before its request was over.
string IN_TALK=in_talk
# The lips saw it, but the sound is missing or rules it out.
string NOT_HEARD=not_heard
# A motion command, where those must come from a visible speaker.
string NOT_SEEN=not_seen
# It was said while the input was muted.
string MUTED=muted
# A motion command that was decided too long after it was said.
string LATE=late

Keyword candidate
string reason
