"""ros2 launch avkws_ros drive.launch.py: robot.launch.py, with the example behaviour on cmd_vel."""

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.substitutions import PathJoinSubstitution, ThisLaunchFileDir


def generate_launch_description() -> LaunchDescription:
    robot = PathJoinSubstitution([ThisLaunchFileDir(), "robot.launch.py"])
    return LaunchDescription([IncludeLaunchDescription(robot, launch_arguments=[("drive", "true")])])
