/**:
  ros__parameters:
    max_backlog_s: 30.0
    max_wait_s: 30.0
    max_age_s: 30.0
