FROM ros:jazzy-ros-base

SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/avkws
COPY . .

# The same set-up as on any other machine. The user "ubuntu" comes with the image.
# hadolint ignore=SC1091
RUN source /opt/ros/jazzy/setup.bash \
    && PIP_NO_CACHE_DIR=1 ./avkws exec true \
    && rm -rf /var/lib/apt/lists/* \
    && chown -R ubuntu:ubuntu .

USER 1000:1000
ENV HOME=/home/ubuntu ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
ENTRYPOINT ["/ros_entrypoint.sh", "/opt/avkws/avkws"]
CMD ["exec", "ros2", "launch", "avkws_ros", "robot.launch.py"]
