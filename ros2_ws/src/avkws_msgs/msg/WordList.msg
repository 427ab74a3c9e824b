# What fusion listens for, as in its parameters of the same names. The spotters follow it.
string[] keywords
string vocabulary
