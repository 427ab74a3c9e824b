name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  jazzy:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container:
      image: ros:jazzy-ros-base
      options: --shm-size 1g
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - name: Lint, types and tests
        shell: bash
        run: |
          source /opt/ros/jazzy/setup.bash
          python3 -c 'import launch_ros'  # or the launch tests would be skipped
          .ci/run
