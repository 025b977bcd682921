//! Pictures for the terminal and as SVG.
