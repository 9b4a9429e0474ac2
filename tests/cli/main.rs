//! The binary, run as a user runs it. One test program, because each costs a link.

mod support;

mod items;
