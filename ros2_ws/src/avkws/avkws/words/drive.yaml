# What the drive example obeys.
format: 1
keywords:
  robot: {phrases: [robot, pengpeng], anywhere: true}
  stop: {kind: stop, phrases: [stop, halt]}
  forward: {phrases: [forward, forwards]}
  backward: {phrases: [backward, backwards]}
  left:
  right:
  turn around:
  fast:
  slow:
pronunciations:
  pengpeng: [P EH NG P EH NG, P AH NG P AH NG]
