//! One vector per node of an attributed network: library and command line.
