//! Finding the schemas of made-up tables, in the shapes that people bring.

mod corrections;
mod guesses;
mod made;
mod shapes;
