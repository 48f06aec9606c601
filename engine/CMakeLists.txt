plimsoll_folder(engine
  PUBLIC plimsoll_processors
  PRIVATE $<BUILD_INTERFACE:Boost::headers> PkgConfig::cbc PkgConfig::re2 PkgConfig::xxhash)
