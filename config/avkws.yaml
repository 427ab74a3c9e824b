# Every node's defaults. To change some, put them in a file of the same form and pass it as params_file.
# docs/nodes.md describes them.

/**:
  ros__parameters:
    model: default
    keywords: ""
    vocabulary: ""
    image_topic: image_raw
    max_wait_s: 1.5
    autostart: true

/**/microphone:
  ros__parameters:
    device: ""
    channel: -1
    frame_id: microphone

/**/camera:
  ros__parameters:
    device: "0"
    frame_id: camera
    width: 640
    height: 480
    fps: 30.0

/**/player:
  ros__parameters:
    input: ""
    chunk_ms: 40
    wait_for: endpoint_detector,audio_spotter,visual_spotter,fusion

/**/endpoint_detector:
  ros__parameters:
    method: gmm
    hangover_s: 0.4

/**/audio_spotter:
  ros__parameters:
    pre_roll_s: 0.3

/**/visual_spotter:
  ros__parameters:
    field_of_view_deg: 60.0
    max_backlog_s: 0.3

/**/fusion:
  ros__parameters:
    threshold_offset: 0.0
    sensitivities: ""
    visible_speaker: false
    mute_timeout_s: 2.0
    max_age_s: 2.0

/**/recorder:
  ros__parameters:
    folder: ""

/**/audio_common:
  ros__parameters:
    source: /audio

/**/live_speech:
  ros__parameters:
    voice_id: anonymous_speaker

/**/drive:
  ros__parameters:
    topic: cmd_vel
    stamped: false
    frame_id: base_link
    speed: 0.2
    turn_rate: 0.8
    motion_s: 2.0
    max_age_s: 1.5
    obey_anyone: false
    forward: forward
    backward: backward
    left: left
    right: right
    turn_around: turn around
    fast: fast
    slow: slow
    address: robot,pengpeng,hey pengpeng
