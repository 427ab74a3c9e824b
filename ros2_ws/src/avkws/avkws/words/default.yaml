# The 30 keywords of Wu et al., plus go, yes and no.
format: 1
keywords:
  stop: {kind: stop}
  go:
  yes:
  no:
  forward: {phrases: [forward, forwards]}
  backward: {phrases: [backward, backwards]}
  left:
  right:
  turn around:
  fast:
  slow:
  start:
  continue:
  pay attention:
  help:
  gender:
  age:
  identification:
  smile:
  expression:
  hands up: {kind: motion}
  action:
  tracking: {kind: motion}
  localization:
  photo:
  display:
  play:
  record:
  inquiry:
  selection:
  function:
  abstract:
  update:
pronunciations:
  pengpeng: [P EH NG P EH NG, P AH NG P AH NG]
