# It links no particular node autoscaler, and so neither it nor analysis/ can include one.
plimsoll_folder(simulation COLD . changes settle upgrade PUBLIC plimsoll_autoscaling plimsoll_descheduler plimsoll_scheduler)
