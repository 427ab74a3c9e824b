<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>avkws</name>
  <version>0.1.0</version>
  <description>Audio-visual keyword spotting: the core, which does not use ROS</description>
  <maintainer email="maintainers@users.noreply.avkws.example">avkws maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>

  <!-- libdlib-dev brings the landmark model, libdlib-data. Some libraries come from pip: see docs/install.md. -->
  <exec_depend>libdlib-dev</exec_depend>
  <exec_depend>portaudio19-dev</exec_depend>
  <exec_depend>python-webrtcvad-pip</exec_depend>
  <exec_depend>python3-dlib-pip</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-rosbags-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-sounddevice-pip</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
