"""What Windows needs in place of the parts that only POSIX has."""
