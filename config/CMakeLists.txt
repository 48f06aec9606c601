plimsoll_folder(config PUBLIC plimsoll_base)
