plimsoll_folder(engine PUBLIC plimsoll_processors PRIVATE PkgConfig::re2 PkgConfig::xxhash)
