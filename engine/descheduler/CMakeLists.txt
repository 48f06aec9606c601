plimsoll_folder(descheduler
  PUBLIC plimsoll_controllers
  PRIVATE $<BUILD_INTERFACE:Boost::headers> PkgConfig::re2)
