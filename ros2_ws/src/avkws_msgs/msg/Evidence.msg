# One sense's view of a stretch of time, on the scale that both senses share.

# Each of the model's words against the filler, in the model's order. Empty if the sense missed that time.
float64[] log_likelihood_ratios

# Diffmax: how far the best HMM leads the others, per second. For typed words, how sure the network is, from 0 to 1.
float64 reliability

# For typed words. Sound gives the log-odds that the proposed word was said at all, the SNR in dB, and the noise in dBFS.
# The lips give the eyes' distance in pixels, the head's turn, the landmarks' shake, the stillness before the word,
# and how familiar its phones are to them.
float64[] cues

# For typed words: how open the mouth seems to this sense, every 40 ms of the last second.
float64[] rhythm

# From the lips, as in Keyword.
uint32 face_id
float64 bearing
