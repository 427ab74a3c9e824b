<?xml version="1.0" encoding="UTF-8"?>
<!--
  A process that starts often misses the first answer of one that is already there, and then waits up to 3 s for its
  next announcement. So each of ours announces itself often for its first 8 s.
-->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="avkws" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements>
            <count>40</count>
            <period>
              <sec>0</sec>
              <nanosec>200000000</nanosec>
            </period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
