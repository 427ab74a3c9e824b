cmake_minimum_required(VERSION 3.16)
project(avkws_msgs)

find_package(ament_cmake REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(avkws_msgs
  msg/AudioChunk.msg
  msg/CandidateBatch.msg
  msg/Evidence.msg
  msg/Face.msg
  msg/Faces.msg
  msg/InputEnd.msg
  msg/Keyword.msg
  msg/KeywordCandidate.msg
  msg/RejectedCandidate.msg
  msg/Rescore.msg
  msg/SpeechActivity.msg
  msg/WordList.msg
  DEPENDENCIES builtin_interfaces std_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
