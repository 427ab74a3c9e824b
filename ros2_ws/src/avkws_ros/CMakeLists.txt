cmake_minimum_required(VERSION 3.16)
project(avkws_ros NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(avkws_ros)

foreach(node microphone camera player endpoint_detector audio_spotter visual_spotter fusion printer
    monitor recorder audio_common live_speech drive)
  install(PROGRAMS scripts/node DESTINATION lib/avkws_ros RENAME ${node})
endforeach()
install(PROGRAMS scripts/run DESTINATION lib/avkws_ros)

get_filename_component(repository "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(repository "${repository}/../../.." ABSOLUTE)
install(DIRECTORY "${repository}/launch" "${repository}/config" DESTINATION share/avkws_ros)

ament_package()
