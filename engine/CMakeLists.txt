plimsoll_folder(engine PUBLIC plimsoll_processors PRIVATE Boost::headers PkgConfig::re2 PkgConfig::xxhash)
