plimsoll_folder(api PUBLIC plimsoll_engine plimsoll_formats PRIVATE TBB::tbb)
