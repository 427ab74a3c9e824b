# Voice behind a velocity multiplexer: see docs/robot.md. Pass this file both to twist_mux and as params_file.

/**/drive:
  ros__parameters:
    topic: cmd_vel_voice

/**/twist_mux:
  ros__parameters:
    use_stamped: false
    topics:
      navigation: {topic: cmd_vel_nav, timeout: 0.5, priority: 10}
      voice: {topic: cmd_vel_voice, timeout: 0.25, priority: 50}
      joystick: {topic: cmd_vel_joy, timeout: 0.5, priority: 100}
    locks:
      emergency_stop: {topic: emergency_stop, timeout: 0.0, priority: 255}
