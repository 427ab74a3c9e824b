services:
  avkws:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: avkws
    init: true
    restart: unless-stopped
    stop_signal: SIGINT  # ros2 launch stops its nodes in good order on this one
    # Fast DDS needs both, or processes on the host find the nodes and get no data.
    network_mode: host
    ipc: host
    # All of /dev is shown, so that a device can be plugged in later. The rules let only sound and video be opened.
    volumes:
      - /dev:/dev
    device_cgroup_rules:
      - c 116:* rw
      - c 81:* rw
    group_add: [audio, video]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
      ROS_AUTOMATIC_DISCOVERY_RANGE: ${AVKWS_DISCOVERY_RANGE:-LOCALHOST}
