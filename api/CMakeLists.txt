plimsoll_folder(api PUBLIC plimsoll_engine plimsoll_formats PRIVATE Boost::headers TBB::tbb)
