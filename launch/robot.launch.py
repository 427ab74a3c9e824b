"""ros2 launch avkws_ros robot.launch.py"""

from dataclasses import asdict
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import evaluate_condition_expression
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from avkws_ros.graph import OPTION_DESCRIPTIONS, RESPAWN_DELAY_S, GraphOptions, ends_graph, graph


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=text) for name, text in OPTION_DESCRIPTIONS.items()
    ]
    one_process = DeclareLaunchArgument(
        "one_process", default_value="false", description="run all nodes in one process"
    )
    return LaunchDescription([*arguments, one_process, OpaqueFunction(function=nodes)])


def nodes(context: LaunchContext) -> list[Node]:
    options = GraphOptions(**{name: LaunchConfiguration(name).perform(context) for name in OPTION_DESCRIPTIONS})
    if evaluate_condition_expression(context, [LaunchConfiguration("one_process")]):
        arguments = [f"--{name.replace('_', '-')}={value}" for name, value in asdict(options).items()]
        return [supervised("run", [spec.name for spec in graph(options)], arguments=arguments)]
    files = [options.params_file] if options.params_file else []
    return [
        supervised(
            spec.name,
            [spec.name],
            name=spec.name,
            parameters=[*files, {key: ParameterValue(value, value_type=str) for key, value in spec.parameters.items()}],
        )
        for spec in graph(options)
    ]


def supervised(executable: str, roles: list[str], **settings: Any) -> Node:
    """A process that is started again when it ends, unless that ends the graph."""

    def on_exit(event: ProcessExited, context: LaunchContext) -> Shutdown | None:
        return Shutdown() if any(ends_graph(role, event.returncode) for role in roles) else None

    return Node(
        package="avkws_ros",
        executable=executable,
        output="screen",
        on_exit=on_exit,
        respawn=True,
        respawn_delay=RESPAWN_DELAY_S,
        **settings,
    )
