//! Joining vertices that are in the same place.
